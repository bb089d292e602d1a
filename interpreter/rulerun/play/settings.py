"""A game's settings as text, and those in which it differs from its rule file."""

from dataclasses import dataclass
from typing import Any

from rulerun.play.game import Game


def option_text(value: object) -> str:
    """An option's value as `--set` takes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def changed_options(game: Game) -> dict[str, object]:
    declared = game._rules.options
    return {name: value for name, value in game.options.items() if value != declared[name].default}


@dataclass(frozen=True)
class Settings:
    """What differs from the file's defaults. Options are written as for `--set`."""

    players: int | None = None
    options: tuple[tuple[str, str], ...] = ()
    first: str | None = None

    @classmethod
    def of(cls, game: Game) -> "Settings":
        """A value that is the file's default is left out, so that editing the default counts."""
        count = len(game.players)
        return cls(
            None if count == game._rules.default_count else count,
            tuple((name, option_text(value)) for name, value in changed_options(game).items()),
            game._configuration.first,
        )

    @classmethod
    def from_json(cls, sent: dict[str, Any]) -> "Settings":
        players = None if sent["players"] is None else int(sent["players"])
        return cls(players, tuple(sent["options"].items()), sent["first"])

    def to_json(self) -> dict[str, object]:
        return {"players": self.players, "options": dict(self.options), "first": self.first}

    def flags(self) -> list[str]:
        flags = [] if self.players is None else [f"--players {self.players}"]
        flags += [f"--set {name}={value}" for name, value in self.options]
        return flags if self.first is None else [*flags, f"--first {self.first}"]
