"""The moves that a stage could offer in some position, as far as its rules show without playing.

Each choice is tried in turn, with nothing known of the position. A move is dropped only if a guard
then fails for certain: say, because its target is on no diagonal through its origin.

What is kept decides the compact action numbers, which users rely on. So it must not change, not
even for the better.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from rulerun.core import ir
from rulerun.core.bits import bits, shifted, spread
from rulerun.core.facts import bounds, is_set, locals_in
from rulerun.core.program import Action

# The least and the most that a number can be, or the cells that a set must hold and may hold.
_Bounds: TypeAlias = tuple[int, int]
_Known: TypeAlias = dict[int, _Bounds]  # by the index of a local


def possible_choices(action: Action, values: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """`values` has those to try for each choice."""
    estimate = _Estimator()

    def extend(chosen: tuple[int, ...], known: _Known) -> Iterator[tuple[int, ...]]:
        made = len(chosen)
        if any(
            estimate(each.test, known) == (0, 0) for each in action.guards if each.needs == made
        ):
            return
        if made == len(values):
            yield chosen
            return
        local = action.choices[made].local
        for value in values[made]:
            if local.low <= value <= local.high:
                yield from extend((*chosen, value), known | {local.index: (value, value)})

    return extend((), {})


class _Estimator:
    """Works out each expression once for each value of the locals that it reads."""

    def __init__(self) -> None:
        self._found: dict[tuple[object, ...], _Bounds] = {}

    def __call__(self, expr: ir.Expr, known: _Known) -> _Bounds:
        key = (expr, *map(known.get, locals_in(expr)))
        if key not in self._found:
            estimate = self._cells if is_set(expr) else self._number
            self._found[key] = self._either(expr, known) or estimate(expr, known) or bounds(expr)
        return self._found[key]

    def _either(self, expr: ir.Expr, known: _Known) -> _Bounds | None:
        match expr:
            case ir.Local():
                return known.get(expr.index)
            case ir.Watch():
                return self(expr.value, known)
            case ir.Let():
                for local, value in zip(expr.locals, expr.values, strict=True):
                    known = known | {local.index: self(value, known)}
                return self(expr.body, known)
            case ir.Lookup() | ir.CellsLookup():
                low, high = self(expr.index, known)
                return (expr.table[low],) * 2 if 0 <= low == high < len(expr.table) else None
            case ir.Select():
                surely, maybe = self(expr.condition, known)
                (a, b), (c, d) = self(expr.chosen, known), self(expr.otherwise, known)
                if surely == maybe:
                    return (a, b) if surely else (c, d)
                return (a & c, b | d) if is_set(expr) else (min(a, c), max(b, d))
        return None

    def _number(self, expr: ir.Expr, known: _Known) -> _Bounds | None:
        match expr:
            case ir.Not():
                surely, maybe = self(expr.operand, known)
                return int(surely == maybe == 0), int(surely <= 0)
            case ir.And() | ir.Or():
                (a, b), (c, d) = self(expr.left, known), self(expr.right, known)
                return (a and c, b and d) if isinstance(expr, ir.And) else (a or c, b or d)
            case ir.Compare():
                return _compared(expr.operator, *self(expr.left, known), *self(expr.right, known))
            case ir.Some():
                surely, maybe = self(expr.cells, known)
                return int(surely != 0), int(maybe != 0)
            case ir.Has():
                (surely, maybe), (low, high) = self(expr.cells, known), self(expr.cell, known)
                return (surely >> low & 1, maybe >> low & 1) if 0 <= low == high else None
        return None

    def _cells(self, expr: ir.Expr, known: _Known) -> _Bounds | None:
        match expr:
            case ir.Cells():
                return expr.mask, expr.mask
            case ir.Single():
                low, high = self(expr.cell, known)
                return (1 << low if low >= 0 else 0,) * 2 if low == high else None
            case ir.Union() | ir.Intersection() | ir.Difference():
                (a, b), (c, d) = self(expr.left, known), self(expr.right, known)
                if isinstance(expr, ir.Difference):
                    return a & ~d, b & ~c
                return (a | c, b | d) if isinstance(expr, ir.Union) else (a & c, b & d)
            case ir.Spread():
                surely, maybe = self(expr.cells, known)
                return spread(surely, expr.steps), spread(maybe, expr.steps)
            case ir.Ray() | ir.Beyond():
                cells, through, reached = (
                    self(expr.cells, known)[1],
                    self(expr.through, known)[1],
                    0,
                )
                for step in expr.steps:
                    front = cells
                    while front := shifted(front & step.sources, step.offset) & through:
                        reached |= spread(front, (step,)) if isinstance(expr, ir.Beyond) else front
                return 0, reached
            case ir.Gather() if not isinstance(expr.domain, ir.Range):
                reached = 0
                for cell in bits(self(expr.domain, known)[1]):
                    reached |= self(expr.body, known | {expr.local.index: (cell, cell)})[1]
                return 0, reached
        return None


def _compared(operator: ir.CompareOperator, a: int, b: int, c: int, d: int) -> _Bounds:
    """Whether `a..b` must, and whether it may, stand so to `c..d`."""
    if operator in ("<", "<="):
        margin = operator == "<"
        return int(b + margin <= c), int(a + margin <= d)
    surely, maybe = int(a == b == c == d), int(a <= d and c <= b)
    return (surely, maybe) if operator == "==" else (1 - maybe, 1 - surely)
