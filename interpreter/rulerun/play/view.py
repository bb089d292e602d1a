"""A state as one player sees it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from rulerun.core.program import RawMove
from rulerun.core.secrets import supposed
from rulerun.play.knowledge import Knowledge
from rulerun.play.move import IllegalMove, Move
from rulerun.play.state import State

if TYPE_CHECKING:
    from rulerun.play.game import Game


class View(State):
    """Holds nothing that its player cannot see, so it has moves only when they are to choose one.

    With no `viewer` it is what all the players see. One that a match gave also has its past.
    """

    __slots__ = ("_known", "_viewer")

    def __init__(self, game: "Game", known: Knowledge, legal: Sequence[RawMove]) -> None:
        super().__init__(game, known.views[-1])
        self._known, self._viewer, self._legal = known, known.seat, list(legal)

    @classmethod
    def _of(cls, state: State, known: Knowledge) -> "View":
        is_theirs = known.seat is not None and known.seat == state._seat and not state.is_chance
        return cls(state.game, known, state._raw_moves() if is_theirs else ())

    @property
    def knowledge(self) -> str:
        """All that its player has seen, as `Match.knowledge` gives it."""
        return self._known.text(self._game._program)

    def view(self, player: str | None) -> State:
        if self._game._seat_of(player) != self._viewer:
            raise ValueError("a view does not tell what another player sees")
        return self

    @property
    def position(self) -> str:
        raise ValueError("a view is only a part of a position, so it has no text")

    @property
    def declared_position(self) -> None:
        return None

    def chances(self) -> dict[Move, Fraction]:
        return {}

    def _turn(self, move: Move | str) -> list[Move]:
        if not self._legal and not self.is_over:
            raise IllegalMove(str(move), "it is not this player's move")
        # With the hidden piles empty, a refusal could blame a rule that only counts them.
        state = State(self._game, supposed(self._game._program, self._position))
        state._legal = self._legal
        return state._turn(move)

    def _after(self, raw: RawMove) -> State:
        raise ValueError("a view lacks what a move would lead to; play the move in the match")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._viewer == other._viewer and super().__eq__(other)

    def __hash__(self) -> int:
        return super().__hash__()

    def __reduce__(self) -> tuple[Any, ...]:
        return View, (self._game, self._known, self._legal)
