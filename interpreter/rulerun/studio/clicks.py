"""Moves as runs of clicks: the cells that each one clicks, and why a cell is refused.

Each choice of a move is one click, on a cell if it stands for one and on a button otherwise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rulerun import limits
from rulerun.core.program import RawMove, stage_of
from rulerun.diagnostics import Span
from rulerun.play import Move, State, internal
from rulerun.play.narration import reason
from rulerun.table import objections
from rulerun.table.catalogue import UNUSED_CELL, UP_TO_CHANCE, catalogue, dead_end
from rulerun.table.objections import ITSELF, NONE


@dataclass(frozen=True)
class Objection:
    reason: str
    rule: Span | None


@dataclass(frozen=True)
class Route:
    """`cells` has the one that each choice stands for, if any."""

    move: Move
    cells: tuple[str | None, ...]

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """What the table calls each click: a cell's name, or else the move's words so far."""
        return tuple(cell or self.words(n) for n, cell in enumerate(self.cells, 1))

    def words(self, choices: int) -> str:
        return " ".join((self.move.action, *self.move.choices[:choices]))


class Clicks:
    """The clicks of one state that is not over."""

    def __init__(self, state: State) -> None:
        stage = internal.stage(state)
        assert stage is not None
        self.state = state
        self._stage = stage
        self._board = internal.program(state.game).board
        self._position = internal.visible_position(state)
        self._catalogue = catalogue(internal.program(state.game))
        self._first = self._catalogue.firsts[stage_of(self._position)]

    def cells(self, raw: RawMove) -> list[str | None]:
        """The cell that each choice of a move stands for."""
        rules, values = self._catalogue.rules, raw[1:]
        pointers = rules.pointers[rules.choices[self._first + raw[0]] :]
        bits = (
            value
            if pointer == ITSELF
            else NONE
            if pointer == NONE
            else self._probe(pointer, values)
            for value, pointer in zip(values, pointers, strict=False)
        )
        return [cell.name if (cell := self._board.by_bit.get(bit)) else None for bit in bits]

    @cached_property
    def routes(self) -> list[Route]:
        """One for each legal move; none if there are too many to click."""
        if len(internal.raw_moves(self.state)) > limits.STUDIO_CLICKS.value:
            return []
        # What chance will choose is not marked on the board, as if it were the player's to.
        if self._stage.is_chance:
            return [Route(move, (None,) * len(move.choices)) for move in self.state.moves()]
        return [Route(m, tuple(self.cells(internal.raw_move(m)))) for m in self.state.moves()]

    def objection(self, picked: Sequence[str], cell: str) -> Objection:
        """Why a cell is not on offer."""
        if not self.routes:
            return Objection("there are too many moves here to click: type one", None)
        if self._stage.is_chance:
            return Objection(UP_TO_CHANCE, self._stage.span)
        if cell not in self._board.by_name:
            return Objection(UNUSED_CELL, self._stage.span)
        rows = [word for route in self.routes for word in self._row(route, tuple(picked))]
        asked = objections.question([], rows, [self._bit(key) for key in (*picked, cell)])
        rules = self._catalogue.rules._replace(probe=lambda _, n, values: self._probe(n, values))
        stop = self._first + len(self._stage.actions)
        objections.find(rules, asked, self._first, stop, len(self.routes), len(picked) + 1)
        finding, action, guard = asked.found
        if finding == objections.UNUSED:
            return Objection(UNUSED_CELL, self._stage.span)
        ended = self._catalogue.actions[action]
        if guard == NONE:
            return Objection(dead_end(ended), ended.span)
        broken = self._catalogue.guards[guard]
        lead = f"{dead_end(ended)}: " if finding == objections.DEAD_END else ""
        return Objection(lead + reason(self.state.game, broken), broken.span)

    def _row(self, route: Route, picked: tuple[str, ...]) -> list[int]:
        action, *values = internal.raw_move(route.move)
        coming = route.cells[len(picked)] if route.cells[len(picked) :] else None
        row = [
            self._first + action,
            route.keys[: len(picked)] == picked,
            self._bit(coming),
            *values,
        ]
        return row + [0] * (objections.ROW - len(row))

    def _bit(self, name: str | None) -> int:
        return cell.bit if (cell := self._board.by_name.get(name or "")) else NONE

    def _probe(self, number: int, values: Sequence[int]) -> int:
        probe, engine = self._catalogue.probes[number], internal.engine(self.state.game)
        given = dict(zip(probe.choices, values, strict=False))
        return int(engine.evaluate(probe.value, self._position, self._stage.span, given))
