"""Takes a value as the type that its place calls for, or says why it cannot be."""

from dataclasses import dataclass
from typing import Literal

from rulerun.check.values import (
    Cell,
    Cells,
    Members,
    Number,
    Numbers,
    Pieces,
    Table,
    Throw,
    Truth,
    Value,
    Word,
    describe,
)
from rulerun.core import build, ir
from rulerun.core.facts import facts
from rulerun.diagnostics import Code, RuleError, Span

WRONG_TYPE = Code(
    "wrong-type",
    "A value is not of the kind that its place needs: a number where cells belong, say, or "
    "cells where a condition does.",
)
NOT_CONSTANT = Code(
    "not-constant",
    "This value shapes the game itself, so it must be known before play. It may use options and "
    "the number of players, but not the position.",
)


@dataclass(frozen=True)
class Operand:
    """A value, and where it was written."""

    value: Value
    span: Span

    @property
    def text(self) -> str:
        words = " ".join(self.span.text.split())
        return words if len(words) <= 40 else f"{words[:37]}..."

    def mismatch(self, wanted: str, hint: str | None = None) -> RuleError:
        message = f"`{self.text}` is {describe(self.value)}, but {wanted} is needed here"
        return WRONG_TYPE.error(self.span, message, hint)

    def number(self) -> ir.Expr:
        match self.value:
            case Number(expr):
                return expr
            case Cell():
                hint = f"`row of {self.text}` or `number of {self.text}` is a number"
            case Members("direction"):
                hint = "several directions are joined with `or`, as in `forward or left`"
            case Cells() | Pieces() | Members():
                hint = f"`count({self.text})` says how many there are"
            case Truth():
                hint = f"`1 if {self.text} else 0` is a number"
            case Table():
                hint = f"`{self.text}(1)` reads an entry"
            case Throw():
                hint = f"throw them in a phase of their own, with `roll: score from {self.text}`"
            case _:
                raise self.mismatch("a number")
        raise self.mismatch("a number", hint)

    def truth(self) -> ir.Expr:
        match self.value:
            case Truth(expr):
                return expr
            case Cells() | Pieces() | Members():
                hint = f"`some ({self.text})` tests whether there are any"
            case Cell():
                hint = f"test it with `in` or `is`, as in `{self.text} in empty`"
            case Number():
                hint = f"compare it, as in `{self.text} > 0`"
            case Word(_, choices):
                hint = f"compare it, as in `{self.text} is {choices[0]}`"
            case _:
                raise self.mismatch("a condition")
        raise self.mismatch("a condition", hint)

    def cells(self) -> ir.Expr:
        match self.value:
            case Cell(expr):
                return build.single(expr)
            case Cells() | Pieces():
                return self.value.expr
        raise self.mismatch("a set of cells", self._cell_hint())

    def cell(self) -> ir.Expr:
        """A set stands for its one cell, and for `nowhere` if it has none or several."""
        if isinstance(self.value, Cell):
            return self.value.expr
        if not isinstance(self.value, Cells | Pieces):
            raise self.mismatch("a cell", self._cell_hint())
        cells = self.value.expr
        if facts(cells).most <= 1:
            return build.lowest(cells)
        alone = build.compare("==", build.count(cells), build.ONE)
        return build.select(alone, build.lowest(cells), build.NOWHERE)

    def _cell_hint(self) -> str | None:
        if isinstance(self.value, Number):
            return "`field(n)`, `along(n)` and `at(column, row)` turn numbers into a cell"
        return None

    def pieces(self) -> Pieces:
        if not isinstance(self.value, Pieces):
            raise self.mismatch("a piece")
        return self.value

    def members(self, sort: Literal["player", "direction"]) -> Members:
        if not isinstance(self.value, Members) or self.value.sort != sort:
            raise self.mismatch(f"a {sort}")
        return self.value

    def fixed_range(self) -> range:
        if not isinstance(self.value, Numbers) or len(self.value.runs) > 1:
            raise self.mismatch("a range", "write it like `0..10`")
        low, high = map(self.fixed, self.value.runs[0])
        return range(low, high + 1)

    def fixed(self, expr: ir.Expr) -> int:
        """The number or mask that a part of this operand folds to."""
        match expr:
            case ir.Const(value) | ir.Cells(value):
                return value
        raise NOT_CONSTANT.error(
            self.span,
            f"`{self.text}` can change during play, but a fixed value is needed here",
            "it may use options and `count(players)`, but no pieces, variables or choices",
        )

    def constant(self) -> int:
        return self.fixed(self.number())
