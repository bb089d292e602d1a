"""The table of built-ins, and what each is given when a rule uses it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from rulerun.check.board.geometry import Geometry
from rulerun.check.coercion import WRONG_TYPE, Operand
from rulerun.check.context import Context, Lower, Scope, Want
from rulerun.check.pieces import layers_of
from rulerun.check.values import Members, Value
from rulerun.core import ir
from rulerun.core.program import Layer
from rulerun.diagnostics import Code, Span
from rulerun.syntax import tree

WRONG_ARGUMENTS = Code(
    "wrong-arguments", "A built-in, term or table is given too many arguments, or too few."
)
WRONG_BOARD = Code(
    "wrong-board",
    "A built-in needs something that this board lacks: directions and rows need a grid, fields "
    "need a track, and `ahead` needs a path.",
)


@dataclass(frozen=True)
class Builtin:
    """In `signature`, a `?` marks an argument that may be left out.

    `example` is a condition that holds in one of the reference page's example games.
    """

    name: str
    signature: str
    about: str
    example: str
    topic: str
    belongs_to: Literal["player", "cell"] | None
    lower: Callable[["Site"], Value]

    @property
    def parameters(self) -> list[str]:
        return self.signature.partition("(")[2].partition(")")[0].replace(",", " ").split()

    @property
    def required(self) -> int:
        return sum(not parameter.endswith("?") for parameter in self.parameters)

    def apply(self, site: "Site") -> Value:
        if not self.required <= len(site.arguments) <= len(self.parameters):
            given = len(site.arguments)
            raise WRONG_ARGUMENTS.error(
                site.span,
                f"`{self.name}` is given {given or 'no'} argument{'s' * (given != 1)}",
                f"it is written `{self.signature}`, as in `{self.example}`"
                + "; an argument with `?` may be left out" * ("?" in self.signature),
            )
        return self.lower(site)


BUILTINS: dict[str, Builtin] = {}
Implementation = Callable[["Site"], Value]


def builtin(
    topic: str,
    signature: str,
    about: str,
    example: str,
    belongs_to: Literal["player", "cell"] | None = None,
) -> Callable[[Implementation], Implementation]:
    def register(lower: Implementation) -> Implementation:
        name = signature.replace("(", " ").split()[0]
        BUILTINS[name] = Builtin(name, signature, about, example, topic, belongs_to, lower)
        return lower

    return register


@dataclass(frozen=True)
class Site:
    """One use of a built-in. `owner` and `owner_cell` come from `my`, `of` or `where`."""

    builtin: Builtin
    span: Span
    arguments: tuple[tree.Expression, ...]
    scope: Scope
    lower: Lower
    owner: int | None
    owner_cell: ir.Expr | None

    @property
    def context(self) -> Context:
        return self.scope.context

    @property
    def geometry(self) -> Geometry:
        return self.context.game.geometry()

    def require_grid(self) -> None:
        if self.geometry.board.kind not in ("square", "hex"):
            message = f"`{self.builtin.name}` needs a board that is a grid"
            raise WRONG_BOARD.error(self.span, message)

    @property
    def grid(self) -> Geometry:
        self.require_grid()
        return self.geometry

    @property
    def seat(self) -> int:
        return self.scope.mover(self.span) if self.owner is None else self.owner

    @property
    def cell(self) -> ir.Expr:
        if self.owner_cell is None:
            name = self.builtin.name
            raise WRONG_TYPE.error(
                self.span, f"`{name}` needs a cell", f"write `{name} of` and a cell"
            )
        return self.owner_cell

    def layers(self) -> list[Layer]:
        """Those of every kind of piece, which count towards the size of the rules."""
        layers = [
            layer
            for declared in self.context.declared.values()
            if declared.definition.kind == "piece"
            for layer in layers_of(declared, self.context, self.lower)
        ]
        self.context.spend(self.span, len(layers) // 4)
        return layers

    def given(self, index: int) -> bool:
        return index < len(self.arguments)

    def argument(self, index: int, want: Want = None) -> Operand:
        return self.lower(self.arguments[index], self.scope, want)

    def number(self, index: int) -> ir.Expr:
        return self.argument(index, "number").number()

    def cells(self, index: int) -> ir.Expr:
        return self.argument(index, "cell").cells()

    def directions(self, index: int) -> Members:
        return self.argument(index, "direction").members("direction")
