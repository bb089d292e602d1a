"""The numbers of players and values of options with which a file is checked."""

from collections.abc import Iterator

from rulerun import limits
from rulerun.diagnostics import Diagnostic, RuleError, Span, past_limit
from rulerun.engine.rng import stream
from rulerun.play import Game
from rulerun.play.settings import Settings, option_text
from rulerun.resolve import Option, Rules, configure, declare
from rulerun.source import Document

_KEPT = 32  # a large game takes megabytes


class Games:
    """One file's game under any settings. The latest are kept, so that few are compiled twice."""

    def __init__(self, document: Document, defaults: Game | None = None) -> None:
        self.document = document
        self.rules = declare(document.root)
        self._tried: set[str] = set()
        self._kept: dict[str, Game | list[Diagnostic]] = {}
        if defaults:
            self._kept[repr(configure(self.rules))] = defaults

    def get(self, settings: Settings, asked_at: Span, *, keep: bool = True) -> Game:
        options = dict(settings.options)
        key = repr(configure(self.rules, settings.players, options, settings.first))
        if key not in self._tried and len(self._tried) >= limits.SETTINGS.value:
            raise past_limit(asked_at, limits.SETTINGS)
        self._tried.add(key)
        found = self._kept.pop(key, None)
        if found is None:
            try:
                found = Game(self.document, settings.players, options, settings.first)
            except RuleError as error:
                found = error.diagnostics
        if keep:
            self._kept = dict([*self._kept.items(), (key, found)][-_KEPT:])
        if isinstance(found, list):
            raise RuleError(found)
        return found


def single_changes(rules: Rules) -> list[Settings]:
    """The defaults, then each other number of players, then each other value of each option."""
    found = [Settings()]
    found += [Settings(count) for count in rules.player_counts if count != rules.default_count]
    for name, option in rules.options.items():
        found += [Settings(options=((name, value),)) for value in _other_values(option)]
        if len(found) > limits.SETTINGS.value:
            hint = "give numbers a `range`, of which only the ends are tried"
            raise past_limit(option.span, limits.SETTINGS, hint)
    return found


def mixtures(rules: Rules, count: int) -> Iterator[Settings]:
    """Several changes at once, for rules that only come into play that way."""
    others = {name: _other_values(option) for name, option in rules.options.items()}
    counts = list(rules.player_counts)
    for number in range(count):
        rng = stream(0, number)
        options = []
        for name, values in others.items():
            if values and (number < 2 or rng.below(3)):
                options.append((name, values[-1 if number == 0 else rng.below(len(values))]))
        players = counts[-1 if number == 0 else rng.below(len(counts))]
        yield Settings(None if players == rules.default_count else players, tuple(options))


def _other_values(option: Option) -> list[str]:
    default = option.default
    values: list[object] = []
    if isinstance(default, bool):
        values = [not default]
    elif option.choices:
        values = list(option.choices)
    elif option.range:
        values = [option.range[0], option.range[-1]]
    if isinstance(default, tuple | list):
        values = [[value] * len(default) for value in values]
    return [
        text for text in dict.fromkeys(map(option_text, values)) if text != option_text(default)
    ]
