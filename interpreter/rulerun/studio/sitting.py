"""From what the page sends (text, settings and moves) to a game in progress."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from time import monotonic
from typing import Any

from rulerun import limits
from rulerun.check import configure, declare
from rulerun.diagnostics import Diagnostic, RuleError
from rulerun.drawing.look import Look, read_look
from rulerun.play import Game, IllegalMove
from rulerun.play.match import Match
from rulerun.source import Document
from rulerun.studio.refusal import too_much
from rulerun.studio.rulefile import RuleFile


@dataclass(frozen=True)
class Settings:
    """What differs from the file's defaults. Options are written as for `--set`."""

    players: int | None = None
    options: tuple[tuple[str, str], ...] = ()
    first: str | None = None

    @classmethod
    def from_json(cls, sent: dict[str, Any]) -> "Settings":
        players = None if sent["players"] is None else int(sent["players"])
        return cls(players, tuple(sent["options"].items()), sent["first"])

    def to_json(self) -> dict[str, object]:
        return {"players": self.players, "options": dict(self.options), "first": self.first}


@dataclass(frozen=True)
class Sitting:
    """`stop` says why the match holds fewer moves than were sent; `faults` if the rules failed."""

    match: Match
    look: Look
    settings: Settings
    stop: str | None = None
    faults: tuple[Diagnostic, ...] = ()


def fitted(document: Document, wanted: Settings) -> tuple[Game, Settings]:
    """The game with as many of the settings as the rules, which may have been edited, allow."""
    rules = declare(document.root)

    def fits(players: int | None, options: dict[str, str], first: str | None) -> bool:
        try:
            configure(rules, players, options, first)
        except RuleError:
            return False
        return True

    players = wanted.players if fits(wanted.players, {}, None) else None
    options = {name: text for name, text in wanted.options if fits(players, {name: text}, None)}
    first = wanted.first if fits(players, options, wanted.first) else None
    return Game(document, players, options, first), Settings(players, (*options.items(),), first)


class Sittings:
    """Keeps the last few games compiled, and the last match played."""

    def __init__(self, file: RuleFile) -> None:
        self._file = file
        self._compiled = lru_cache(maxsize=8)(self._compile)
        self._last: Match | None = None

    def _compile(self, text: str, wanted: Settings, _parents: str) -> tuple[Game, Look, Settings]:
        game, settings = fitted(self._file.parse(text), wanted)
        return game, read_look(game._document.root, game._program), settings

    def game(self, text: str, wanted: Settings) -> Game:
        return self._compiled(text, wanted, self._file.parents_version())[0]

    def resume(self, text: str, wanted: Settings, seed: int, moves: Sequence[str]) -> Sitting:
        """Plays as many of the moves as are legal. Raises `RuleError` if there is no game."""
        game, look, settings = self._compiled(text, wanted, self._file.parents_version())
        match = self._shared_opening(game, seed, moves)
        deadline = monotonic() + limits.STUDIO_REPLAY.value
        stop, faults = None, []
        try:
            for move in moves[len(match.moves) :]:
                if monotonic() > deadline:
                    raise too_much(limits.STUDIO_REPLAY)
                match.play(move)
        except IllegalMove as refusal:
            refusal.number = len(match.moves) + 1
            stop = str(refusal)
        except RuleError as error:
            faults = error.diagnostics
            stop = f"the rules fail at move {len(match.moves) + 1}: {faults[0].message}"
        self._last = match
        return Sitting(match, look, settings, stop, tuple(faults))

    def _shared_opening(self, game: Game, seed: int, moves: Sequence[str]) -> Match:
        """A match of its own, so that requests never wait for one another."""
        last = self._last
        if last is None or last.game is not game or last.seed != seed:
            return Match(game, seed, min(game._program.move_limit, limits.STUDIO_MOVES.value))
        pairs = zip(last.moves, moves, strict=False)
        same = next((n for n, (a, b) in enumerate(pairs) if str(a) != b), len(moves))
        match = copy.copy(last)
        match.undo(max(len(match.moves) - same, 0))
        return match
