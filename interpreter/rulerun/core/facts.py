"""What is known of an expression without running it.

The bounds of a chosen number decide how a game's actions are numbered for learning programs, which
users rely on. So they must not change, not even for the better: a closer estimate belongs in
`rulerun.cost`.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, assert_never, get_args

from rulerun.core import ir
from rulerun.core.bits import mask_of, spread
from rulerun.core.hashing import HASH_BITS

# For each kind of node, the fields that hold an expression or a domain.
OPERAND_FIELDS: dict[type, tuple[str, ...]] = {
    kind: tuple(name for name, held in kind.__annotations__.items() if held in ("Expr", "Domain"))
    for kind in get_args(ir.Expr)
}


class Facts(NamedTuple):
    """A number lies in `low..high`. A set holds at most `most` cells, all within the mask `high`.

    `locals` are the free ones. The measures are those of the expression written out as a tree:
    `work` bounds the steps of evaluating it, and `steps` leaves out what loops, floods and calls
    count as they run. `has_loop` says whether there are any of those.
    """

    is_set: bool
    low: int
    high: int
    most: int
    locals: frozenset[int]
    slots: frozenset[int]
    size: int
    depth: int
    work: int
    steps: int
    has_loop: bool

    @property
    def is_fixed(self) -> bool:
        """Whether it has one value throughout every game."""
        return not self.locals and not self.slots


def facts(expr: ir.Expr) -> Facts:
    known: Facts | None = expr.__dict__.get("_facts")
    if known is None:
        known = expr.__dict__["_facts"] = _derive(expr)
    return known


def is_set(expr: ir.Expr) -> bool:
    return facts(expr).is_set


def bounds(expr: ir.Expr) -> tuple[int, int]:
    known = facts(expr)
    return known.low, known.high


def possible(cells: ir.Expr) -> int:
    """A mask of every cell that the set could hold."""
    return facts(cells).high


def locals_in(expr: ir.Expr) -> frozenset[int]:
    """The indexes of the free locals."""
    return facts(expr).locals


def slots_in(expr: ir.Expr) -> frozenset[int]:
    """The indexes of the slots read."""
    return facts(expr).slots


def children(node: ir.Expr) -> list[ir.Expr]:
    """The operands. A loop's own local is not one, and the two ends of its range are."""
    found: list[ir.Expr] = []
    if type(node) is ir.Let or type(node) is ir.Call:
        found += node.values if isinstance(node, ir.Let) else node.arguments
    for name in OPERAND_FIELDS[type(node)]:
        part = getattr(node, name)
        if isinstance(part, ir.Range):
            found += part.low, part.high
        else:
            found.append(part)
    return found


def subexpressions(roots: Iterable[ir.Expr]) -> Iterator[ir.Expr]:
    """Every node of the shared graph once, from the left, each before its operands' first use."""
    waiting, seen = [*roots][::-1], set()
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            yield node
            waiting += children(node)[::-1]


def domain_size(domain: ir.Domain) -> int:
    """The most times that a loop over it can run."""
    if isinstance(domain, ir.Range):
        if domain.low == domain.high:
            return 1
        return max(0, facts(domain.high).high - facts(domain.low).low + 1)
    return facts(domain).most


def domain_bounds(domain: ir.Domain) -> tuple[int, int]:
    """Bounds for a local that runs over it."""
    if isinstance(domain, ir.Range):
        low = facts(domain.low).low
        return low, max(low, facts(domain.high).high)
    mask = possible(domain)
    return max(0, (mask & -mask).bit_length() - 1), max(0, mask.bit_length() - 1)


def domain_parts(domain: ir.Domain) -> list[ir.Expr]:
    return [domain.low, domain.high] if isinstance(domain, ir.Range) else [domain]


def most_rounds(loop: ir.Loop) -> int:
    if isinstance(loop, ir.Reach):
        return domain_size(loop.domain) + possible(loop.body).bit_count()
    return domain_size(loop.domain)


def own_steps(expr: ir.Expr) -> int:
    """What the operation itself costs, apart from its operands and any rounds of a loop."""
    if isinstance(expr, ir.Spread):
        return 1 + len(expr.steps)
    if isinstance(expr, ir.Line):
        return 1 + len(expr.steps) * expr.length
    if isinstance(expr, _RAYS):
        return 1 + len(expr.steps) + facts(expr.through).most // 4
    return 1


def steps_per_cell(flood: ir.Flood) -> int:
    return max(1, len(flood.steps) // 4)


_RAYS = ir.Ray | ir.Enclosed | ir.Beyond
_CALL_WORK = 100  # a guess, which is enough to have a call shared
_NONE: frozenset[int] = frozenset()
_STAGE = frozenset([0])


def _derive(expr: ir.Expr) -> Facts:
    free = slots = _NONE
    size, depth, has_loop = 1, 0, False
    work = steps = own_steps(expr)
    for child in children(expr):
        known = facts(child)
        # Sharing a child's sets, where that will do, saves much of the compiler's time.
        free = free | known.locals if free else known.locals
        slots = slots | known.slots if slots else known.slots
        size, depth = size + known.size, max(depth, known.depth)
        work, steps, has_loop = work + known.work, steps + known.steps, has_loop or known.has_loop
    match expr:
        case ir.Local():
            free = frozenset([expr.index])
        case ir.Load(slot) | ir.Counter(slot, _):
            slots |= {slot.index}
        case ir.LoadAt():
            slots |= {slot.index for slot in expr.slots}
        case ir.Gather() | ir.Sum() | ir.Exists() | ir.Max() | ir.Reach():
            body, outside = facts(expr.body), map(locals_in, domain_parts(expr.domain))
            free = (body.locals - {expr.local.index}).union(*outside)
            work, steps, has_loop = work + most_rounds(expr) * body.work, steps - body.steps, True
        case ir.Call():
            slots, work, has_loop = slots | expr.reads | _STAGE, work + _CALL_WORK, True
        case ir.Flood():
            work, has_loop = work + steps_per_cell(expr) * facts(expr.through).most, True
        case ir.Let():
            free -= {local.index for local in expr.locals}
        case ir.Watch():
            slots |= _STAGE  # so that it is worked out in play, and never beforehand
    low, high, most = _extent(expr)
    measures = free, slots, size, depth + 1, work, steps, has_loop
    if most is None:
        return Facts(False, low, high, 0, *measures)
    return Facts(True, 0, high, min(most, high.bit_count()), *measures)


def _set(mask: int, most: int | None = None) -> tuple[int, int, int]:
    return 0, mask, mask.bit_count() if most is None else most


def _extent(expr: ir.Expr) -> tuple[int, int, int | None]:
    """`low`, `high` and, only for a set, `most`."""
    match expr:
        case ir.Const(value):
            return value, value, None
        case ir.Cells(mask):
            return _set(mask)
        case ir.Load(slot):
            return _set(slot.high) if slot.shape == "set" else (slot.low, slot.high, None)
        case ir.LoadAt(slots, _, default):
            if slots[0].shape == "set":
                return _set(slots[0].high)
            lows, highs = (slot.low for slot in slots), (slot.high for slot in slots)
            return min(default, *lows), max(default, *highs), None
        case ir.Let(body=inner) | ir.Watch(inner):
            same = facts(inner)
            return same.low, same.high, same.most if same.is_set else None
        case ir.Local():
            return _set(expr.high, expr.most) if expr.is_set else (expr.low, expr.high, None)
        case ir.Counter(slot, _):
            return min(slot.low, 0), max(slot.high, 0), None
        case ir.Lookup(table, index, default):
            values = _entries(table, index, default)
            return min(values), max(values), None
        case ir.CellsLookup(table, index):
            mask, sets = 0, _entries(table, index, 0)
            for entry in sets:
                mask |= entry
            return _set(mask, max(entry.bit_count() for entry in sets))
        case ir.Arithmetic(operator, left, right):
            return *_arithmetic(operator, *bounds(left), *bounds(right)), None
        case ir.Compare() | ir.Not() | ir.And() | ir.Or() | ir.Has() | ir.Some() | ir.Exists():
            return 0, 1, None
        case ir.Select(_, chosen, otherwise):
            a, b = facts(chosen), facts(otherwise)
            if a.is_set:
                return _set(a.high | b.high, max(a.most, b.most))
            return min(a.low, b.low), max(a.high, b.high), None
        case ir.Single(cell):
            low, high = bounds(cell)
            if isinstance(cell, ir.Lookup):
                reached = _entries(cell.table, cell.index, cell.default)
                return _set(mask_of(bit for bit in reached if bit >= 0), 1)
            return _set((1 << max(0, high + 1)) - (1 << max(0, min(low, high + 1))), 1)
        case ir.Count(cells):
            return 0, facts(cells).most, None
        case ir.Lowest(cells):
            return ir.NOWHERE, possible(cells).bit_length() - 1, None
        case ir.Union(left, right):
            return _set(possible(left) | possible(right), facts(left).most + facts(right).most)
        case ir.Intersection(left, right):
            return _set(possible(left) & possible(right), min(facts(left).most, facts(right).most))
        case ir.Difference(left, right):
            gone = right.mask if isinstance(right, ir.Cells) else 0
            return _set(possible(left) & ~gone, facts(left).most)
        case ir.Spread(cells, steps):
            return _set(spread(possible(cells), steps), facts(cells).most * len(steps))
        case ir.Ray() | ir.Enclosed() | ir.Flood():
            return _set(possible(expr.through), facts(expr.through).most)
        case ir.Beyond(_, steps, through):
            return _set(spread(possible(through), steps))
        case ir.Line(cells, _, _):
            return _set(possible(cells), facts(cells).most)
        case ir.Gather(_, domain, body):
            return _set(possible(body), domain_size(domain) * facts(body).most)
        case ir.Max(_, _, body):
            return 0, max(0, bounds(body)[1]), None
        case ir.Reach(_, start, body):
            return _set(possible(body) | possible(domain_parts(start)[0]))
        case ir.Mix():
            return 0, (1 << HASH_BITS) - 1, None
        case ir.Call():
            return expr.low, expr.high, None
        case ir.Sum(_, domain, body):
            low, high = bounds(body)
            return min(0, low) * domain_size(domain), max(0, high) * domain_size(domain), None
        case _:
            assert_never(expr)


def _entries(table: tuple[int, ...], index: ir.Expr, default: int) -> tuple[int, ...]:
    low, high = bounds(index)
    inside = table[max(0, low) : max(0, high + 1)]
    return inside if low >= 0 and high < len(table) else (*inside, default)


def _arithmetic(operator: ir.ArithmeticOperator, a: int, b: int, c: int, d: int) -> tuple[int, int]:
    """Bounds on `a..b` combined with `c..d`."""
    match operator:
        case "+":
            return a + c, b + d
        case "-":
            return a - d, b - c
        case "*":
            corners = [a * c, a * d, b * c, b * d]
        case "/":
            corners = [a // c, a // d, b // c, b // d]
        case "mod":
            return (0, d - 1 if a < 0 else min(b, d - 1)) if c > 0 else (c + 1, 0)
        case "min":
            return min(a, c), min(b, d)
        case "max":
            return max(a, c), max(b, d)
        case _:
            assert_never(operator)
    return min(corners), max(corners)
