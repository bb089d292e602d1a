"""A playtest of the edited rules against the saved ones, on a thread of its own."""

import secrets
import threading
from typing import Any

from rulerun.diagnostics import RuleError
from rulerun.play import Game
from rulerun.studio.editing import problem


class BackgroundComparison:
    """Plays each of the labelled games from the same seed, and compares the others to the first."""

    def __init__(self, versions: dict[str, Game], games: int, agent: str, seed: int) -> None:
        self.id = secrets.token_hex(8)
        self._cancel = threading.Event()
        self._total = games * len(versions)
        self._done = 0
        self._outcome: dict[str, Any] | None = None
        arguments = (versions, games, agent, seed)
        threading.Thread(target=self._run, args=arguments, daemon=True).start()

    def cancel(self) -> None:
        self._cancel.set()

    def status(self) -> dict[str, Any]:
        return {"done": self._done, "total": self._total, "outcome": self._outcome}

    def _run(self, versions: dict[str, Game], games: int, agent: str, seed: int) -> None:
        outcome: dict[str, Any] = {"error": "The playtest failed; the terminal says why."}
        try:
            outcome = self._play(versions, games, agent, seed)
        except RuleError as error:
            fault = error.diagnostics[0]
            outcome = {"error": "\n".join((fault.message, *fault.notes)), "rule": problem(fault)}
        finally:
            self._outcome = outcome

    def _play(self, versions: dict[str, Game], games: int, agent: str, seed: int) -> dict[str, Any]:
        from rulerun.playtest import compare, simulate

        playtests = []
        for number, game in enumerate(versions.values()):

            def advance(done: int, _total: int, before: int = number * games) -> None:
                self._done = before + done

            playtests.append(
                simulate(
                    game, games, agents=agent, seed=seed, progress=advance, cancel=self._cancel
                )
            )
            if self._cancel.is_set():
                return {"error": "Cancelled."}
        comparison = compare(playtests, list(versions)).as_dict()
        if len(playtests) == 1:
            comparison["findings"] = list(playtests[0].findings())
        return {"comparison": comparison}
