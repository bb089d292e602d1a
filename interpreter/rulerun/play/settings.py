"""A game's settings as text, and those in which it differs from its rule file."""

from collections.abc import Iterator

from rulerun.play.game import Game


def option_text(value: object) -> str:
    """An option's value as `--set` takes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def changed_options(game: Game) -> dict[str, object]:
    declared = game._rules.options
    return {name: value for name, value in game.options.items() if value != declared[name].default}


def changed_settings(game: Game) -> Iterator[tuple[str, str]]:
    """The flag and the value of whatever differs from the file's defaults."""
    if len(game.players) != game._rules.default_count:
        yield "players", str(len(game.players))
    for name, value in changed_options(game).items():
        yield "set", f"{name}={option_text(value)}"
    if game._configuration.first is not None:
        yield "first", game._configuration.first
