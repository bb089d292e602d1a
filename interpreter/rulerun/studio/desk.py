"""What the page can ask for. Each method in `CALLS` takes the fields that its parameters name."""

import threading
from typing import Any

from rulerun import limits
from rulerun.check import configure, declare
from rulerun.diagnostics import RuleError
from rulerun.play import IllegalMove, records
from rulerun.play.match import Match
from rulerun.play.settings import option_text
from rulerun.rulebook import rulebook
from rulerun.search import agents
from rulerun.studio.clicks import Clicks
from rulerun.studio.editing import Assistant, place, problem
from rulerun.studio.pinning import with_test
from rulerun.studio.refusal import Refusal, too_much
from rulerun.studio.rulefile import RuleFile
from rulerun.studio.sitting import Settings, Sittings
from rulerun.studio.trial import Trial
from rulerun.studio.view import Json, choices, game_view, history, position_view
from rulerun.syntax import KEYWORDS

Sent = dict[str, Any]

CALLS = (
    "file", "save", "check", "complete", "hover", "allows", "view", "pick", "click", "read", "bot",
    "hint", "pin", "record", "open", "rulebook", "playtest", "progress", "cancel",
)  # fmt: skip


class Desk:
    """Its methods run on worker threads, several at once."""

    def __init__(self, file: RuleFile, start: Settings, seed: int) -> None:
        self._file = file
        self._start = {"settings": start.to_json(), "seed": str(seed), "keywords": sorted(KEYWORDS)}
        self._assistant = Assistant(file)
        self._sittings = Sittings(file)
        self._trial: Trial | None = None
        self._trial_lock = threading.Lock()

    def file(self) -> Json:
        saved, path = self._file.read(), self._file.path
        return self._start | {
            "name": path.name,
            "path": str(path),
            "text": saved.text,
            "version": saved.version,
            "parents": self._file.parents_version(),
        }

    def save(self, text: str, version: str | None) -> Json:
        return {"version": self._file.save(text, version).version}

    def check(self, text: str) -> Json:
        return {"problems": self._assistant.check(text)}

    def complete(self, text: str, offset: int) -> Json:
        return self._assistant.complete(text, offset)

    def hover(self, text: str, offset: int) -> Json | None:
        return self._assistant.hover(text, offset)

    def allows(self, text: str, settings: Sent) -> None:
        """Raises `RuleError` for a setting that `view` would pass over."""
        wanted = Settings.from_json(settings)
        configure(declare(self._file.parse(text).root), wanted.players, dict(wanted.options), None)

    def view(self, text: str, settings: Sent, seed: str, moves: list[str], shown: int) -> Json:
        sitting = self._sittings.resume(text, Settings.from_json(settings), int(seed), moves)
        shown = min(shown, len(sitting.match.moves))
        return {
            "settings": sitting.settings.to_json(),
            "game": game_view(sitting),
            "history": history(sitting.match),
            "shown": shown,
            "position": position_view(sitting, shown),
            "stop": sitting.stop,
            "problems": [problem(fault) for fault in sitting.faults],
        }

    def _match(self, text: str, settings: Sent, seed: str, moves: list[str]) -> Match:
        sitting = self._sittings.resume(text, Settings.from_json(settings), int(seed), moves)
        if sitting.stop:
            raise Refusal(sitting.stop)
        return sitting.match

    def _open_match(self, text: str, settings: Sent, seed: str, moves: list[str]) -> Match:
        match = self._match(text, settings, seed, moves)
        if match.is_over:
            raise Refusal("The game is over.")
        return match

    def pick(
        self, text: str, settings: Sent, seed: str, moves: list[str], picked: list[str]
    ) -> Json:
        """What can be clicked after the first clicks of a move."""
        return choices(self._open_match(text, settings, seed, moves).state, picked)

    def click(
        self, text: str, settings: Sent, seed: str, moves: list[str], picked: list[str], cell: str
    ) -> Json:
        """Why a cell is not on offer."""
        objection = Clicks(self._open_match(text, settings, seed, moves).state).objection(
            picked, cell
        )
        return {
            "reason": objection.reason,
            "rule": place(objection.rule) if objection.rule else None,
        }

    def read(self, text: str, settings: Sent, seed: str, moves: list[str], move: str) -> Json:
        """A typed move in full, or why it is not one."""
        try:
            return {"move": str(self._open_match(text, settings, seed, moves).state.move(move))}
        except IllegalMove as refusal:
            return {"reason": str(refusal), "rule": place(refusal.span) if refusal.span else None}

    def bot(self, text: str, settings: Sent, seed: str, moves: list[str], bot: str) -> Json:
        """The next move, by chance if it is chance's."""
        match = self._open_match(text, settings, seed, moves)
        if bot == "random" or match.state.is_chance or len(match.state._raw_moves()) == 1:
            return {"move": str(match.random_move())}
        return {"move": str(agents.make_agent(bot, match.game, match.seed)(match.state))}

    def hint(self, text: str, settings: Sent, seed: str, moves: list[str]) -> Json:
        match = self._open_match(text, settings, seed, moves)
        if match.state.is_chance:
            raise Refusal("The next move is up to chance.")
        hint = agents.hint(match.state, match.seed)
        cells = Clicks(match.state).cells(hint.move._raw)
        return {"text": str(hint), "move": str(hint.move), "cells": cells}

    def pin(self, text: str, settings: Sent, seed: str, moves: list[str]) -> Json:
        edited, name = with_test(self._file, text, self._match(text, settings, seed, moves))
        return {"text": edited, "name": name}

    def record(self, text: str, settings: Sent, seed: str, moves: list[str]) -> Json:
        return {"record": records.dumps(self._match(text, settings, seed, moves))}

    def open(self, text: str, record: str) -> Json:
        """A record's settings and moves, with its rules if they are not those of `text`."""
        match = records.loads(record, "The record")
        if len(match.moves) > limits.STUDIO_MOVES.value:
            raise too_much(limits.STUDIO_MOVES)
        rules, players, options, first = match.game._identity
        settings = Settings(players, tuple((n, option_text(v)) for n, v in options), first)
        is_same = self._sittings.game(text, settings)._identity[0] == rules
        return {
            "settings": settings.to_json(),
            "seed": str(match.seed % 2**64),  # the same games, in a form that a request may hold
            "moves": [str(move) for move in match.moves],
            "rules": None if is_same else rules,
        }

    def rulebook(self, text: str, settings: Sent) -> Json:
        return {"page": rulebook(self._sittings.game(text, Settings.from_json(settings)))}

    def playtest(self, text: str, settings: Sent, seed: str, games: int, playtester: str) -> Json:
        wanted, saved = Settings.from_json(settings), self._file.read().text
        versions = {"edited": self._sittings.game(text, wanted)} if text != saved else {}
        try:
            versions = {"saved": self._sittings.game(saved, wanted)} | versions
        except RuleError:
            if not versions:
                raise
        with self._trial_lock:
            if self._trial and self._trial.is_running:
                raise Refusal("A playtest is running already.", 409)
            self._trial = Trial(versions, games, playtester, int(seed) % 2**64)
        return self._trial.status()

    def progress(self) -> Json | None:
        return self._trial.status() if self._trial else None

    def cancel(self) -> None:
        if self._trial:
            self._trial.cancel()
