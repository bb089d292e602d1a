"""One way to set a game up: how many play, with which options, and who starts."""

import unicodedata
from collections.abc import Mapping

from rulerun.diagnostics import did_you_mean
from rulerun.frozen import frozen
from rulerun.resolve.header import BAD_PLAYERS, Rules
from rulerun.resolve.options import BAD_OPTION, OptionValue


@frozen
class Configuration:
    """`options` has a value for every option. `first`, if given, replaces the file's own."""

    players: int
    options: dict[str, OptionValue]
    first: str | None


def configure(
    rules: Rules,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    first: str | None = None,
) -> Configuration:
    """Checks what was asked for against the rules. An option's value may be given as text."""
    count = rules.default_count if players is None else players
    if type(count) is not int or count not in rules.player_counts:
        raise BAD_PLAYERS.error(
            rules.players.span,
            f"{rules.name} cannot be played by {count!r}",
            f"it is for {_spoken(rules.player_counts)}",
        )
    values = {name: option.default for name, option in rules.options.items()}
    for asked, given in (options or {}).items():
        name = _composed(asked)
        if name not in rules.options:
            raise BAD_OPTION.error(
                rules.root.keys.get("options", rules.root.keys["name"]).span,
                f"{rules.name} has no option called `{name}`",
                did_you_mean(name, rules.options) or "it has no options at all",
            )
        values[name] = rules.options[name].accept(
            _composed(given) if isinstance(given, str) else given
        )
    if first is not None:
        seated = {name.casefold(): name for name in rules.player_names[:count]}
        if _composed(first).casefold() not in seated:
            raise BAD_PLAYERS.error(
                rules.root.keys["players"].span,
                f"`{first}` cannot go first: no player in this game has that name",
                did_you_mean(str(first), seated.values()),
            )
        first = seated[_composed(first).casefold()]
    return Configuration(count, values, first)


def _composed(text: object) -> str:
    return unicodedata.normalize("NFC", str(text))


def _spoken(counts: tuple[int, ...]) -> str:
    *most, last = counts
    if not most:
        return "1 player" if last == 1 else f"{last} players"
    if len(most) > 1 and last - most[0] == len(most):
        return f"{most[0]} to {last} players"
    return f"{', '.join(map(str, most))} or {last} players"
