"""The types of the rule language. A value is a type together with the IR that computes it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Literal, TypeAlias, assert_never

from rulerun.core import build, ir
from rulerun.core.program import Layer


@dataclass(frozen=True)
class Number:
    expr: ir.Expr


@dataclass(frozen=True)
class Truth:
    expr: ir.Expr


@dataclass(frozen=True)
class Cell:
    expr: ir.Expr


@dataclass(frozen=True)
class Cells:
    expr: ir.Expr


@dataclass(frozen=True)
class Part:
    """One layer's pieces on the cells `within`. It is `claimed` once its owner has been named."""

    layer: Layer
    within: ir.Expr
    claimed: bool = False

    @property
    def cells(self) -> ir.Expr:
        occupied = ir.Load(self.layer.planes[0])
        return occupied if self._is_anywhere else build.intersection(occupied, self.within)

    @property
    def _is_anywhere(self) -> bool:
        return self.within == ir.Cells(self.layer.planes[0].high)

    def among(self, cells: ir.Expr) -> ir.Expr:
        """Those of the cells that are `within`."""
        return cells if self._is_anywhere else build.intersection(self.within, cells)

    def on(self, cells: ir.Expr) -> "Part":
        return replace(self, within=self.among(cells))


@dataclass(frozen=True)
class Pieces:
    """Pieces, which stand for their cells wherever cells are wanted."""

    parts: tuple[Part, ...]

    @property
    def expr(self) -> ir.Expr:
        return build.union_of(part.cells for part in self.parts)


@dataclass(frozen=True)
class Members:
    """Players or directions: each that may be meant, with the condition under which it is.

    Writing them out like this is what keeps them out of the IR. If `is_single`, at most one of
    the conditions holds.
    """

    sort: Literal["player", "direction"]
    when: dict[int, ir.Expr]
    is_single: bool

    def __post_init__(self) -> None:
        kept = {key: self.when[key] for key in sorted(self.when) if self.when[key] != build.FALSE}
        object.__setattr__(self, "when", kept)

    def includes(self, member: int) -> ir.Expr:
        return self.when.get(member, build.FALSE)

    @property
    def index(self) -> ir.Expr:
        """The number of the first member, or `NOBODY`."""
        index: ir.Expr = ir.Const(ir.NOBODY)
        for member, condition in reversed(self.when.items()):
            index = build.select(condition, ir.Const(member), index)
        return index


@dataclass(frozen=True)
class Numbers:
    """The numbers in any of some runs, each a lowest and a highest number."""

    runs: tuple[tuple[ir.Expr, ir.Expr], ...]

    @property
    def hull(self) -> ir.Range:
        """One range that holds them all."""
        lows, highs = zip(*self.runs, strict=True)
        low = reduce(partial(build.arithmetic, "min"), lows)
        return ir.Range(low, reduce(partial(build.arithmetic, "max"), highs))

    def includes(self, number: ir.Expr) -> ir.Expr:
        return build.any_of(build.between(low, number, high) for low, high in self.runs)

    def keeps(self, number: ir.Expr) -> ir.Expr:
        """Whether a number of the hull is one of them."""
        return self.includes(number) if len(self.runs) > 1 else build.TRUE


@dataclass(frozen=True)
class Word:
    """The value of an option whose choices are words."""

    text: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    entries: dict[int, int] = field(repr=False)
    is_list: bool


@dataclass(frozen=True)
class Throw:
    """A set of dice: the weight of each score."""

    name: str
    weights: dict[int, int]


Value: TypeAlias = Number | Truth | Cell | Cells | Pieces | Members | Numbers | Word | Table | Throw


def exactly(sort: Literal["player", "direction"], members: Iterable[int]) -> Members:
    when: dict[int, ir.Expr] = dict.fromkeys(members, build.TRUE)
    return Members(sort, when, is_single=False)


def only(sort: Literal["player", "direction"], member: int) -> Members:
    return Members(sort, {member: build.TRUE}, is_single=True)


def of_sort(sort: ir.Sort, expr: ir.Expr, members: Iterable[int] = ()) -> Value:
    """A stored number or set as a value. `members` are the players or directions it may name."""
    match sort:
        case "player" | "direction":
            when = {member: build.compare("==", expr, ir.Const(member)) for member in members}
            return Members(sort, when, is_single=True)
        case "number":
            return Number(expr)
        case "truth":
            return Truth(expr)
        case "cell":
            return Cell(expr)
        case "cells":
            return Cells(expr)
        case _:
            assert_never(sort)


def expressions_in(value: Value) -> list[ir.Expr]:
    match value:
        case Number() | Truth() | Cell() | Cells():
            return [value.expr]
        case Pieces(parts):
            return [part.within for part in parts]
        case Members():
            return list(value.when.values())
        case Numbers(runs):
            return [end for run in runs for end in run]
        case Word() | Table() | Throw():
            return []
        case _:
            assert_never(value)


TYPE_NAMES = {
    Number: "number",
    Truth: "condition",
    Cell: "cell",
    Cells: "set of cells",
    Pieces: "set of pieces",
    Numbers: "set of numbers",
    Word: "one of an option's words",
    Table: "table",
    Throw: "set of dice",
}


def describe(value: Value) -> str:
    if isinstance(value, Members):
        return f"a {value.sort}" if value.is_single else f"a set of {value.sort}s"
    return "a " * (not isinstance(value, Word)) + TYPE_NAMES[type(value)]
