"""Whose view of a game is on a screen."""

from collections.abc import Sequence

from rulerun.play import internal
from rulerun.play.game import Game
from rulerun.play.move import Move
from rulerun.play.narration import Remark, glimpses, public_remarks, remarks
from rulerun.play.state import State


class Audience:
    """`seat` is the person who is looking, or None while it may be any of the `people`.

    With nobody playing, all is shown, as it is in a game without secrets.
    """

    def __init__(self, game: Game, people: Sequence[int] = ()) -> None:
        self._game = game
        self.sees_all = not (people and internal.has_secrets(game))
        self.is_shared = not self.sees_all and len(people) > 1
        self.seat = people[0] if len(people) == 1 else None

    def view(self, state: State) -> State:
        if self.sees_all:
            return state
        return state.view(None if self.seat is None else self._game.players[self.seat])

    def move(self, state: State, move: Move) -> str:
        return str(move) if self.sees_all else internal.seen_move(state, move, self.seat)

    def remarks(self, state: State, move: Move, following: State) -> list[Remark]:
        if self.sees_all:
            return remarks(state, move)
        return [
            *glimpses(state, move, following, self.seat),
            *public_remarks(state, move, following),
        ]
