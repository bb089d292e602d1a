"""The games that a sweep asks for: every file with every combination of the swept settings."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import PurePath

from rulerun import limits, source
from rulerun.diagnostics import did_you_mean
from rulerun.play import Game
from rulerun.play.settings import option_text
from rulerun.resolve import declare

_PLAYERS = "players"
_RUN = re.compile(r"(-?[0-9]{1,10})\s*\.\.\s*(-?[0-9]{1,10})")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[]*\])")


class SweepError(ValueError):
    """The sweep is written wrongly, or is too large."""


@dataclass(frozen=True)
class Variant:
    label: str
    game: Game


def variants(
    files: Sequence[str],
    sweeps: Sequence[str],
    players: int | None = None,
    options: Mapping[str, str] | None = None,
    first: str | None = None,
    verb: str = "sweep",
) -> list[Variant]:
    """A sweep is `name=a,b`, `name=2..5`, or a name alone for all its values.

    The name is an option's, or `players`. Every game is checked here, before any is played.
    `verb` is what the command does with a sweep, for its errors.
    """
    options = options or {}
    planned: list[tuple[str, source.Document, dict[str, str]]] = []
    for file, prefix in zip(files, _file_labels(files), strict=True):
        document = source.read(file)
        axes = _axes(document, sweeps, options, players, verb)
        _check_size(len(planned) + prod(map(len, axes.values())))
        for values in product(*axes.values()):
            swept = dict(zip(axes, values, strict=True))
            words = [prefix] if len(files) > 1 or not swept else []
            words += [f"{name}={value}" for name, value in swept.items()]
            planned.append((" ".join(words), document, swept))
    made = []
    for label, document, swept in planned:
        count = int(swept.pop(_PLAYERS)) if _sweeps_count(document, swept) else players
        made.append(Variant(label, Game(document, count, {**options, **swept}, first)))
    return made


def _sweeps_count(document: source.Document, names: Mapping[str, object]) -> bool:
    """An option may be called `players` too, and then the name is its own."""
    return _PLAYERS in names and _PLAYERS not in declare(document.root).options


def _file_labels(files: Sequence[str]) -> list[str]:
    stems = [PurePath(file).stem for file in files]
    uses = Counter(stems)
    return [stem if uses[stem] == 1 else file for stem, file in zip(stems, files, strict=True)]


def _axes(
    document: source.Document,
    sweeps: Sequence[str],
    options: Mapping[str, str],
    players: int | None,
    verb: str,
) -> dict[str, list[str]]:
    rules = declare(document.root)
    axes: dict[str, list[str]] = {}
    for sweep in sweeps:
        name, equals, text = (part.strip() for part in sweep.partition("="))
        if name != _PLAYERS and name not in rules.options:
            advice = did_you_mean(name, [*rules.options, _PLAYERS])
            raise SweepError(f"{rules.name} has no option `{name}` to {verb}: {advice}")
        is_count = name not in rules.options
        if name in axes or name in options or (is_count and players is not None):
            raise SweepError(f"`{name}` is given twice: either set it, or {verb} it once")
        if equals:
            axes[name] = _values(sweep, text)
        elif is_count:
            axes[name] = [str(count) for count in rules.player_counts]
        elif isinstance(default := rules.options[name].default, bool):
            axes[name] = [option_text(default), option_text(not default)]
        elif choices := rules.options[name].choices:
            axes[name] = [option_text(c) for c in sorted(choices, key=lambda c: c != default)]
        else:
            raise SweepError(
                f"say which values of `{name}` to try, as in {name}=2,4 or {name}=2..5"
            )
        if is_count and not all(re.fullmatch("[0-9]{1,9}", value) for value in axes[name]):
            raise SweepError(f"`{sweep}` must list numbers of players, as in players=2,3")
    return axes


def _values(sweep: str, text: str) -> list[str]:
    values: list[str] = []
    for part in map(str.strip, _COMMA_OUTSIDE_BRACKETS.split(text)):
        if run := _RUN.fullmatch(part):
            numbers = range(int(run[1]), int(run[2]) + 1)
            if not numbers:
                raise SweepError(f"`{part}` in `{sweep}` is empty: put the smaller number first")
            _check_size(len(numbers))
            values += map(str, numbers)
        elif part:
            values.append(part)
        else:
            raise SweepError(f"a value is missing in `{sweep}`: write name=a,b")
    return list(dict.fromkeys(values))


def _check_size(count: int) -> None:
    if count > limits.VARIANTS.value:
        raise SweepError(limits.VARIANTS.refusal)
