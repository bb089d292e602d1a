"""Cuts work into slices of time, since machine code cannot be interrupted."""

import math
from collections.abc import Iterator

from rulerun.search.runner import Runner

_SLICE = 0.02  # seconds
# A step may be very slow, so slices start small and grow by no more than a factor at once.
_FIRST_STEPS, _GROWTH = 16, 16


class Pace:
    """Measures how many steps of some work make a slice."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._rate = _FIRST_STEPS / _SLICE
        self._steps = 0
        self._started = 0.0

    def steps(self, deadline: float = math.inf) -> int:
        """The size of the next slice, which ends no later than the deadline."""
        self._started = self._runner.now()
        self._steps = max(1, int(self._rate * min(_SLICE, (deadline - self._started) * 0.7)))
        return self._steps

    def record(self, done: int) -> None:
        """Notes how many steps the slice took."""
        took = max(self._runner.now() - self._started, 1e-6)
        if done >= self._steps or took > _SLICE:
            self._rate = min(done / took, _GROWTH * self._rate)

    def slices(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Cuts a range into starts and stops, each of which keeps the caller busy for a slice."""
        while start < end:
            stop = min(end, start + self.steps())
            yield start, stop
            self.record(stop - start)
            start = stop
