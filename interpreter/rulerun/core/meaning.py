"""What each expression means, as a closure over a frame.

Constants are folded with these and the reference engine plays with them, so there is one
definition. Every operand is worked out once, but for those that `And`, `Or`, `Select`, `Exists`
and `Max` have no need of, and the end of a range that is also its start. That fixes the steps
that a move takes (`core.steps`).
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import reduce
from operator import add, itemgetter, or_
from typing import Any, TypeAlias, assert_never

from rulerun import limits
from rulerun.core import ir
from rulerun.core.bits import backwards, bits, shifted
from rulerun.core.facts import bounds, steps_per_cell
from rulerun.core.hashing import mix
from rulerun.core.steps import OutOfSteps, round_steps

# Each slot at its index, each local at its `place`, the depth in routines, and the steps taken.
# It is a list in play and a dict when folding. Its items are ints, or tuples of them for counters.
Frame: TypeAlias = Any
Closure: TypeAlias = Callable[[Frame], int]

DEPTH, STEPS = -2, -1


def place(local: ir.Local) -> int:
    return -3 - local.index


def charge(frame: Frame, steps: int) -> None:
    frame[STEPS] += steps
    if frame[STEPS] > limits.WORK.value:
        raise OutOfSteps


def constant_value(expr: ir.Expr) -> int:
    """Of an expression that reads no slot and no local, and whose work is within the limit."""
    return Evaluator().closure(expr)(defaultdict(int))


def tabulate(expr: ir.Expr, local: ir.Local, values: Iterable[int]) -> list[int]:
    """The results for each value of the one local that the expression reads."""
    run, frame, results = Evaluator().closure(expr), defaultdict[int, int](int), []
    for frame[place(local)] in values:
        frame[STEPS] = 0
        results.append(run(frame))
    return results


class Evaluator:
    """Makes one closure for each node. A subclass may wrap them, to see what play works out."""

    joins_loads = True  # a union of slots is one closure, since "any piece" is so often asked for

    def __init__(self) -> None:
        self._closures: dict[ir.Expr, Closure] = {}

    def closure(self, expr: ir.Expr) -> Closure:
        if expr not in self._closures:
            self._closures[expr] = self.make(expr)
        return self._closures[expr]

    def members(self, loop: ir.Loop | ir.For) -> Callable[[Frame], Iterable[int]]:
        """What a loop runs over. Its rounds are all paid for before the first."""
        steps = round_steps(loop)
        if isinstance(loop.domain, ir.Range):
            low, high = self.closure(loop.domain.low), self.closure(loop.domain.high)

            def numbers(f: Frame) -> Iterable[int]:
                first = low(f)
                last = first if high is low else high(f)
                charge(f, steps * max(0, last - first + 1))
                return range(first, last + 1)

            return numbers
        domain = self.closure(loop.domain)

        def cells(f: Frame) -> Iterable[int]:
            mask = domain(f)
            charge(f, steps * mask.bit_count())
            return bits(mask)

        return cells

    def make(self, expr: ir.Expr) -> Closure:
        closure = self.closure
        match expr:
            case ir.Const(value) | ir.Cells(value):
                return lambda f: value
            case ir.Load() | ir.Local():
                return itemgetter(expr.slot.index if isinstance(expr, ir.Load) else place(expr))
            case ir.LoadAt(slots, index, default):
                a = closure(index)
                return lambda f: f[slots[i].index] if (i := a(f)) >= 0 else default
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
                return lambda f: a(f) << 1 >> b(f) + 1 & 1  # `NOWHERE` finds the 0 shifted in
            case ir.Some(cells):
                a = closure(cells)
                return lambda f: 1 if a(f) else 0
            case ir.Count(cells):
                a = closure(cells)
                return lambda f: a(f).bit_count()
            case ir.Lowest(cells):
                a = closure(cells)
                return lambda f: ((mask := a(f)) & -mask).bit_length() - 1
            case ir.Union(left, right):
                if self.joins_loads and (indexes := _loaded(expr)):
                    loads = itemgetter(*indexes)
                    return lambda f: reduce(or_, loads(f))
                a, b = closure(left), closure(right)
                return lambda f: a(f) | b(f)
            case ir.Intersection(left, right):
                a, b = closure(left), closure(right)
                return lambda f: a(f) & b(f)
            case ir.Difference(left, right):
                a, b = closure(left), closure(right)
                return lambda f: a(f) & ~b(f)
            case ir.Spread(cells, steps):
                return _spread(closure(cells), steps)
            case ir.Ray(cells, steps, through):
                a, b = closure(cells), closure(through)
                return lambda f: _rays(a(f), steps, b(f), False)
            case ir.Beyond(cells, steps, through):
                a, b = closure(cells), closure(through)
                return lambda f: _rays(a(f), steps, b(f), True)
            case ir.Enclosed(cell, steps, through, ends):
                a, b, c = closure(ir.Single(cell)), closure(through), closure(ends)
                return lambda f: _enclosed(a(f), steps, b(f), c(f))
            case ir.Flood():
                return self._flood(expr)
            case ir.Line(cells, steps, length):
                a, both_ways = closure(cells), tuple(zip(steps, backwards(steps), strict=True))
                return lambda f: _line(a(f), both_ways, length)
            case ir.Gather() | ir.Sum() | ir.Exists() | ir.Max():
                return self._loop(expr)
            case ir.Reach():
                return self._reach(expr)
            case ir.Mix(seed, hashed):
                a, b = closure(seed), closure(hashed)
                return lambda f: mix(a(f), b(f))
            case ir.Call():
                return self.call(expr)
            case ir.Let():
                return self._let(expr)
            case ir.Watch():
                return closure(expr.value)
            case _:
                assert_never(expr)

    def call(self, call: ir.Call) -> Closure:
        raise NotImplementedError("only an engine has the routines, and a call is never folded")

    def _loop(self, loop: ir.Loop) -> Closure:
        at, each, body = place(loop.local), self.members(loop), self.closure(loop.body)
        join = add if isinstance(loop, ir.Sum) else max if isinstance(loop, ir.Max) else or_
        enough = bounds(loop)[1] if isinstance(loop, ir.Exists | ir.Max) else None

        def run(f: Frame) -> int:
            found, hidden = 0, f[at]
            try:
                for member in each(f):
                    f[at] = member
                    if (found := join(found, body(f))) == enough:
                        break
            except OutOfSteps as error:
                error.loops.append(loop.local)
                raise
            f[at] = hidden
            return found

        return run

    def _reach(self, reach: ir.Reach) -> Closure:
        assert not isinstance(reach.domain, ir.Range)
        at, start, body = place(reach.local), self.closure(reach.domain), self.closure(reach.body)
        steps = round_steps(reach)

        def run(f: Frame) -> int:
            found, done, hidden = start(f), 0, f[at]
            while waiting := found & ~done:
                charge(f, steps)
                f[at] = waiting if reach.local.is_set else next(bits(waiting))
                done |= waiting if reach.local.is_set else 1 << f[at]
                found |= body(f)
            f[at] = hidden
            return found

        return run

    def _let(self, let: ir.Let) -> Closure:
        values = list(zip(map(place, let.locals), map(self.closure, let.values), strict=True))
        body = self.closure(let.body)

        def run(f: Frame) -> int:
            for at, value in values:
                f[at] = value(f)
            return body(f)

        return run

    def _flood(self, flood: ir.Flood) -> Closure:
        cells, through = self.closure(flood.cells), self.closure(flood.through)
        step, cost = _spread(lambda fresh: fresh, flood.steps), steps_per_cell(flood)

        def run(f: Frame) -> int:
            within = through(f)
            reached = fresh = cells(f) & within
            while fresh := step(fresh) & within & ~reached:
                reached |= fresh
            charge(f, cost * reached.bit_count())
            return reached

        return run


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


def _loaded(expr: ir.Expr, depth: int = 8) -> tuple[int, ...]:
    """The slots that a union is made of; none if there is anything else in it."""
    if isinstance(expr, ir.Load):
        return (expr.slot.index,)
    if depth and isinstance(expr, ir.Union) and (left := _loaded(expr.left, depth - 1)):
        return (right := _loaded(expr.right, depth - 1)) and left + right
    return ()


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
    if offset > 0:
        while cells := (cells & sources) << offset & through:
            reached |= cells
    else:
        while cells := (cells & sources) >> -offset & through:
            reached |= cells
    return reached


def _rays(cells: int, steps: ir.Steps, through: int, onward: bool) -> int:
    reached = 0
    for step in steps if cells else ():
        if ray := _ray(cells, step, through):
            reached |= shifted(ray & step.sources, step.offset) if onward else ray
    return reached


def _enclosed(cell: int, steps: ir.Steps, through: int, ends: int) -> int:
    found = 0
    for step in steps:
        ray = _ray(cell, step, through)
        if shifted(ray & step.sources, step.offset) & ~ray & ends:
            found |= ray
    return found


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
