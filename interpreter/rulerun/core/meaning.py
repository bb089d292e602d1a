"""What each expression means, as a closure over a frame.

The checker folds constants with these and the reference engine plays with them, so there is one
definition. A frame holds each slot at its index and each local at `-1 - index`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, assert_never

from rulerun.core import ir
from rulerun.core.bits import backwards, bits, shifted, spread

# A list in play, a dict when folding. Its items are ints, or sequences of them for counters.
Frame: TypeAlias = Any
Closure: TypeAlias = Callable[[Frame], int]


def tabulate(expr: ir.Expr, local: ir.Local, values: Iterable[int]) -> list[int]:
    """The results for each value of the one local that the expression reads."""
    run, frame, results = closure(expr), defaultdict[int, int](int), []
    for frame[-1 - local.index] in values:
        results.append(run(frame))
    return results


def members(domain: ir.Domain) -> Callable[[Frame], Iterable[int]]:
    if isinstance(domain, ir.Range):
        low, high = closure(domain.low), closure(domain.high)
        return lambda f: range(low(f), high(f) + 1)
    cells = closure(domain)
    return lambda f: bits(cells(f))


def closure(expr: ir.Expr) -> Closure:
    match expr:
        case ir.Const(value) | ir.Cells(value):
            return lambda f: value
        case ir.Load() | ir.Local():
            at = expr.slot.index if isinstance(expr, ir.Load) else -1 - expr.index
            return lambda f: f[at]
        case ir.Counter(slot, cell):
            at, a = slot.index, closure(cell)
            return lambda f: f[at][bit] if (bit := a(f)) >= 0 else 0
        case ir.Lookup(table, index) | ir.CellsLookup(table, index):
            a, size = closure(index), len(table)
            default = expr.default if isinstance(expr, ir.Lookup) else 0
            return lambda f: table[i] if 0 <= (i := a(f)) < size else default
        case ir.Arithmetic(operator, left, right) | ir.Compare(operator, left, right):
            return _OPERATORS[operator](closure(left), closure(right))
        case ir.Not(operand):
            a = closure(operand)
            return lambda f: 0 if a(f) else 1
        case ir.And(left, right):
            a, b = closure(left), closure(right)
            return lambda f: a(f) and b(f)
        case ir.Or(left, right):
            a, b = closure(left), closure(right)
            return lambda f: a(f) or b(f)
        case ir.Select(condition, chosen, otherwise):
            c, a, b = closure(condition), closure(chosen), closure(otherwise)
            return lambda f: a(f) if c(f) else b(f)
        case ir.Single(cell):
            a = closure(cell)
            return lambda f: 1 << bit if (bit := a(f)) >= 0 else 0
        case ir.Has(cells, cell):
            a, b = closure(cells), closure(cell)
            return lambda f: a(f) >> bit & 1 if (bit := b(f)) >= 0 else 0
        case ir.Some(cells):
            a = closure(cells)
            return lambda f: 1 if a(f) else 0
        case ir.Count(cells):
            a = closure(cells)
            return lambda f: a(f).bit_count()
        case ir.Lowest(cells):
            a = closure(cells)
            return lambda f: ((mask := a(f)) & -mask).bit_length() - 1
        case ir.Union(ir.Load(one), ir.Load(other)):
            at, other_at = one.index, other.index
            return lambda f: f[at] | f[other_at]
        case ir.Union(left, right):
            a, b = closure(left), closure(right)
            return lambda f: a(f) | b(f)
        case ir.Intersection(left, right):
            a, b = closure(left), closure(right)
            return lambda f: (mask := a(f)) and mask & b(f)
        case ir.Difference(left, right):
            a, b = closure(left), closure(right)
            return lambda f: (mask := a(f)) and mask & ~b(f)
        case ir.Spread(cells, steps):
            return _spread(closure(cells), steps)
        case ir.Ray(cells, steps, through):
            a, b = closure(cells), closure(through)
            return lambda f: _rays(a(f), steps, b(f), onward=False)
        case ir.Beyond(cells, steps, through):
            a, b = closure(cells), closure(through)
            return lambda f: _rays(a(f), steps, b(f), onward=True)
        case ir.Enclosed(cell, steps, through, ends):
            a, b, c = closure(ir.Single(cell)), closure(through), closure(ends)
            return lambda f: _enclosed(a(f), steps, b(f), c(f))
        case ir.Flood(cells, steps, through):
            a, b = closure(cells), closure(through)
            return lambda f: _flood(a(f), steps, b(f))
        case ir.Line(cells, steps, length):
            a, both_ways = closure(cells), tuple(zip(steps, backwards(steps), strict=True))
            return lambda f: _line(a(f), both_ways, length)
        case ir.Gather() | ir.Sum() | ir.Exists():
            return _loop(expr)
        case _:
            assert_never(expr)


_OPERATORS: dict[str, Callable[[Closure, Closure], Closure]] = {
    "+": lambda a, b: lambda f: a(f) + b(f),
    "-": lambda a, b: lambda f: a(f) - b(f),
    "*": lambda a, b: lambda f: a(f) * b(f),
    "/": lambda a, b: lambda f: a(f) // b(f),
    "mod": lambda a, b: lambda f: a(f) % b(f),
    "min": lambda a, b: lambda f: min(a(f), b(f)),
    "max": lambda a, b: lambda f: max(a(f), b(f)),
    "==": lambda a, b: lambda f: 1 if a(f) == b(f) else 0,
    "!=": lambda a, b: lambda f: 1 if a(f) != b(f) else 0,
    "<": lambda a, b: lambda f: 1 if a(f) < b(f) else 0,
    "<=": lambda a, b: lambda f: 1 if a(f) <= b(f) else 0,
}


def _loop(loop: ir.Gather | ir.Sum | ir.Exists) -> Closure:
    at, each, body = -1 - loop.local.index, members(loop.domain), closure(loop.body)

    def gather(f: Frame) -> int:
        found = 0
        for member in each(f):
            f[at] = member
            found |= body(f)
        return found

    def total(f: Frame) -> int:
        found = 0
        for member in each(f):
            f[at] = member
            found += body(f)
        return found

    def exists(f: Frame) -> int:
        for member in each(f):
            f[at] = member
            if body(f):
                return 1
        return 0

    return {ir.Gather: gather, ir.Sum: total, ir.Exists: exists}[type(loop)]


def _spread(cells: Closure, steps: ir.Steps) -> Closure:
    up = [(step.sources, step.offset) for step in steps if step.offset > 0]
    down = [(step.sources, -step.offset) for step in steps if step.offset < 0]

    def run(f: Frame) -> int:
        mask, reached = cells(f), 0
        if mask:
            for sources, offset in up:
                reached |= (mask & sources) << offset
            for sources, offset in down:
                reached |= (mask & sources) >> offset
        return reached

    return run


def _ray(cells: int, step: ir.Step, through: int) -> int:
    reached, offset, sources = 0, step.offset, step.sources
    while cells := shifted(cells & sources, offset) & through:
        reached |= cells
    return reached


def _rays(cells: int, steps: ir.Steps, through: int, *, onward: bool) -> int:
    reached = 0
    for step in steps:
        ray = _ray(cells, step, through)
        reached |= shifted(ray & step.sources, step.offset) if onward else ray
    return reached


def _enclosed(cell: int, steps: ir.Steps, through: int, ends: int) -> int:
    found = 0
    for step in steps:
        ray = _ray(cell, step, through)
        if shifted(ray & step.sources, step.offset) & ~ray & ends:
            found |= ray
    return found


def _flood(cells: int, steps: ir.Steps, through: int) -> int:
    reached = fresh = cells & through
    while fresh := spread(fresh, steps) & through & ~reached:
        reached |= fresh
    return reached


def _line(cells: int, both_ways: tuple[tuple[ir.Step, ir.Step], ...], length: int) -> int:
    found = 0
    for forth, back in both_ways:
        ends, left = cells, length - 1
        while ends and left:
            ends, left = shifted(ends & forth.sources, forth.offset) & cells, left - 1
        if ends:
            for _ in range(length):
                found |= ends
                ends = shifted(ends & back.sources, back.offset)
    return found
