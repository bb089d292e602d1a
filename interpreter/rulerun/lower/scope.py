"""What a rule can see where it stands."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from rulerun.core import ir
from rulerun.diagnostics import Code, Span
from rulerun.lower.lookahead import Trying
from rulerun.lower.values import Cell, MemberSort, Value, only

NO_PLAYER = Code(
    "no-player",
    "This belongs to a player, but nothing says which. In `setup` and under `board` it is "
    "nobody's turn, so `my` and `me` mean nothing there.",
)


class Scope(NamedTuple):
    """`subject` is the player that a `where` or `highest` is asking about.

    A name's value is None if its definition had an error.
    """

    me: int | None = None
    phase: str | None = None
    choices: Mapping[str, Value | None] = MappingProxyType({})
    names: Mapping[str, Value | None] = MappingProxyType({})
    it: Value | None = None
    subject: int | None = None
    term: str | None = None
    trying: Trying | None = None

    def naming(self, name: str, value: Value | None) -> "Scope":
        return self._replace(names={**self.names, name: value})

    def choosing(self, name: str, value: Value | None) -> "Scope":
        return self._replace(choices={**self.choices, name: value})

    def about(self, sort: MemberSort, member: int) -> "Scope":
        """With `it` standing for one player or direction."""
        subject = member if sort == "player" else self.subject
        return self._replace(it=only(sort, member), subject=subject)

    def owner(self, kind: str | None) -> int | ir.Expr | None:
        """The seat or the cell that something belongs to here, if no owner is written."""
        if kind == "cell":
            return self.it.expr if isinstance(self.it, Cell) else None
        return self.subject

    def mover(self, span: Span) -> int:
        if self.me is None:
            raise NO_PLAYER.error(
                span,
                f"`{span.text}` needs a player, but it is nobody's turn here",
                "say whose with `of` and a player, or go through them with `for p in players`",
            )
        return self.me
