"""A value with the place where it was written, taken as the type that its place calls for."""

from typing import NamedTuple

from rulerun import limits
from rulerun.core import build, ir
from rulerun.core.facts import facts
from rulerun.diagnostics import Code, RuleError, Span, past_limit
from rulerun.lower.values import (
    Cell,
    Cells,
    Members,
    MemberSort,
    Number,
    Numbers,
    Pieces,
    Table,
    Truth,
    Value,
    type_of,
)
from rulerun.resolve import types

NOT_CONSTANT = Code(
    "not-constant",
    "This value shapes the game itself, so it must be known before play. It may use options and "
    "the number of players, but not the position.",
)


class Operand(NamedTuple):
    """The types have been checked already, except where they depend on the player."""

    value: Value
    span: Span

    @property
    def text(self) -> str:
        return types.brief(self.span)

    def mismatch(self, wanted: str, hint: str | None = None) -> RuleError:
        return types.mismatch(self.span, type_of(self.value), wanted, hint)

    def number(self) -> ir.Expr:
        if isinstance(self.value, Number):
            return self.value.expr
        raise self._unsuited(types.NUMBER)

    def truth(self) -> ir.Expr:
        if isinstance(self.value, Truth):
            return self.value.expr
        raise self._unsuited(types.TRUTH)

    def cells(self) -> ir.Expr:
        if isinstance(self.value, Cell):
            return build.single(self.value.expr)
        if isinstance(self.value, Cells | Pieces):
            return self.value.expr
        raise self._unsuited(types.CELLS)

    def cell(self) -> ir.Expr:
        """A set stands for its one cell, and for `nowhere` if it has none or several."""
        if isinstance(self.value, Cell):
            return self.value.expr
        if not isinstance(self.value, Cells | Pieces):
            raise self._unsuited(types.CELL)
        cells = self.value.expr
        if facts(cells).most <= 1:
            return build.lowest(cells)
        alone = build.compare("==", build.count(cells), build.ONE)
        return build.select(alone, build.lowest(cells), build.NOWHERE)

    def pieces(self) -> Pieces:
        if isinstance(self.value, Pieces):
            return self.value
        raise self._unsuited(types.PIECES)

    def members(self, sort: MemberSort) -> Members:
        if isinstance(self.value, Members) and self.value.sort == sort:
            return self.value
        raise self.mismatch(f"a {sort}")

    def table(self) -> dict[int, int]:
        if isinstance(self.value, Table):
            return self.value.entries
        raise self._unsuited(types.TABLE)

    def domain(self) -> ir.Domain:
        """The numbers or cells that a loop or a choice runs over."""
        return self.value.hull if isinstance(self.value, Numbers) else self.cells()

    def fixed_range(self) -> range:
        if not isinstance(self.value, Numbers) or not self.value.is_range:
            raise self.mismatch("a range", "write it like `0..10`")
        low, high = map(self.fixed, self.value.runs[0])
        return range(low, high + 1)

    def fixed(self, expr: ir.Expr) -> int:
        """The number or mask that a part of this operand folds to."""
        match expr:
            case ir.Const(value) | ir.Cells(value):
                return value
        if facts(expr).is_fixed:
            raise past_limit(self.span, limits.WORK, "this must be worked out before play")
        raise NOT_CONSTANT.error(
            self.span,
            f"`{self.text}` can change during play, but a fixed value is needed here",
            "it may use options and `count(players)`, but no pieces, variables or choices",
        )

    def constant(self) -> int:
        return self.fixed(self.number())

    def _unsuited(self, wanted: types.Type) -> RuleError:
        return types.unsuited(self.span, type_of(self.value), wanted)


def within_limits(expr: ir.Expr, span: Span) -> ir.Expr:
    known = facts(expr)
    if known.depth > limits.RULE_DEPTH.value:
        raise past_limit(span, limits.RULE_DEPTH)
    if not known.is_set and max(-known.low, known.high) > limits.INTERMEDIATE.value:
        raise past_limit(span, limits.INTERMEDIATE)
    return expr
