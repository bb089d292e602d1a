"""The settings that the tuner may try.

Each costs a compilation, so of an option with a wide range it first tries a few evenly spaced
values, and then closes in on the stretch around the best.
"""

from collections.abc import Mapping, Sequence
from math import ceil

from rulerun import source
from rulerun.play import Game
from rulerun.playtest.sweep import Variant, variants
from rulerun.resolve import declare

_WIDE = 50
_SPACED = 12


class Space:
    """`variants` are the settings to try now. After `zooms` calls of `zoom` they leave no gaps.

    `windows` has what is left of each wide range.
    """

    def __init__(
        self,
        file: str,
        sweeps: Sequence[str],
        players: int | None,
        options: Mapping[str, str],
        first: str | None,
    ) -> None:
        self._file, self._sweeps = file, [sweep.strip() for sweep in sweeps]
        self._setup = players, options, first
        document = source.read(file)
        with document.explaining():
            declared = declare(document.root).options
        self._ranges = {
            name: range(option.range[0], option.range[1] + 1)
            for name, option in declared.items()
            if name in self._sweeps
            and option.range
            and isinstance(option.default, int)
            and not option.choices
        }
        self.windows = {name: each for name, each in self._ranges.items() if len(each) > _WIDE}
        self.zooms = max((_zooms(len(each)) for each in self.windows.values()), default=0)
        self.variants = self._variants()

    def zoom(self, best: Game) -> None:
        """Keeps the values between the neighbours of the best variant."""
        for name, window in self.windows.items():
            if len(window) > _SPACED:
                fences = [window.start - 1, *_spaced(window), window.stop]
                at = next(n for n, value in enumerate(fences) if value == best.options[name])
                self.windows[name] = range(fences[at - 1] + 1, fences[at + 1])
        self.variants = self._variants()

    def _variants(self) -> list[Variant]:
        values = self._ranges | {name: _spaced(each) for name, each in self.windows.items()}
        sweeps = [
            f"{sweep}={','.join(map(str, values[sweep]))}" if sweep in values else sweep
            for sweep in self._sweeps
        ]
        return variants([self._file], sweeps, *self._setup, verb="vary")


def _spaced(window: range) -> list[int]:
    """Both ends and some values between, or all if they are few."""
    return sorted({window[(len(window) - 1) * n // (_SPACED - 1)] for n in range(_SPACED)})


def _zooms(values: int) -> int:
    return 0 if values <= _SPACED else 1 + _zooms(2 * ceil((values - 1) / (_SPACED - 1)) - 1)
