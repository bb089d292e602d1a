"""`sum`, `max` and `min` over a set."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from rulerun.core import build, ir
from rulerun.core.facts import bounds


def of_cases(operator: str, cases: Sequence[tuple[ir.Expr, ir.Expr]]) -> ir.Expr:
    """Each case is whether a member is in the set, and its number."""
    if operator == "sum" or not cases:
        return build.sum_of(build.provided(*case) for case in cases)
    shift = _Shift(operator, [number for _, number in cases])
    raised = (build.provided(counts, shift.raised(number)) for counts, number in cases)
    return shift.lowered(reduce(partial(build.arithmetic, "max"), raised))


def of_loop(
    operator: str,
    each: ir.Local,
    domain: ir.Domain,
    counts: ir.Expr,
    number: ir.Expr,
    folded: Callable[[ir.Expr], ir.Expr],
) -> ir.Expr:
    if operator == "sum":
        return folded(ir.Sum(each, domain, build.provided(counts, number)))
    shift = _Shift(operator, [number])
    return shift.lowered(folded(ir.Max(each, domain, build.provided(counts, shift.raised(number)))))


class _Shift:
    """Turns numbers into ones from 1 up, the greatest being the one sought. 0 then means none."""

    def __init__(self, operator: str, numbers: Sequence[ir.Expr]) -> None:
        self._is_max = operator == "max"
        lows, highs = zip(*map(bounds, numbers), strict=True)
        self._base = ir.Const(min(lows) - 1 if self._is_max else max(highs) + 1)

    def raised(self, number: ir.Expr) -> ir.Expr:
        left, right = (number, self._base) if self._is_max else (self._base, number)
        return build.arithmetic("-", left, right)

    def lowered(self, greatest: ir.Expr) -> ir.Expr:
        some = build.arithmetic("max", greatest, build.ONE)
        number = build.arithmetic("+" if self._is_max else "-", self._base, some)
        return build.provided(build.compare("<", build.ZERO, greatest), number)
