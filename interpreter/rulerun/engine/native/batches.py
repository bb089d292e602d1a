"""Shares a run of random games among threads."""

import ctypes
import mmap
import threading
import time
from collections.abc import Callable

from rulerun.engine.native.abi import STOP
from rulerun.engine.native.layout import WORD_MASK
from rulerun.engine.native.threads import run_aside
from rulerun.engine.native.totals import TallyLayout, Totals

_CHUNK = 0.01  # seconds: long enough to hide the call, short enough for threads to end together


class Batches:
    """After `play`, `faulty` is the first game that faulted, if any did."""

    def __init__(
        self, kernel: Callable[..., int], tally: TallyLayout, seed: int, games: range, limit: int
    ) -> None:
        if games.step != 1 or limit < 0:
            raise ValueError("games must be numbered one after another, and the limit not negative")
        self._kernel, self._tally, self._seed = kernel, tally, seed & WORD_MASK
        self._size = 8 * (tally.lengths + limit + 1)
        self._limit = ctypes.c_int64(limit)
        self._left = games
        self._lock = threading.Lock()
        self._played = 0
        self.faulty: int | None = None

    def play(
        self, jobs: int, progress: Callable[[int], None] | None, cancel: threading.Event | None
    ) -> Totals:
        def tick() -> None:
            if cancel and cancel.is_set():
                self._stop()
            if progress:
                progress(self._played)

        return sum(run_aside([self._work] * max(1, jobs), self._stop, tick), Totals())

    def _stop(self) -> None:
        self._limit.value = STOP

    def _work(self) -> Totals:
        # Mapped, so that only the pages for the lengths that games really have are ever touched.
        with mmap.mmap(-1, self._size) as buffer:
            address = ctypes.addressof(ctypes.c_char.from_buffer(buffer))
            size, limit = 1, ctypes.addressof(self._limit)
            while chunk := self._take(size):
                began = time.perf_counter()
                played = self._kernel(
                    self._seed, chunk.start & WORD_MASK, len(chunk), limit, address
                )
                if time.perf_counter() - began < _CHUNK / 2:
                    size *= 2
                self._note(chunk, played)
            with memoryview(buffer).cast("Q") as words:
                return self._tally.read(words)

    def _take(self, size: int) -> range:
        with self._lock:
            chunk, self._left = self._left[:size], self._left[size:]
            return chunk

    def _note(self, chunk: range, played: int) -> None:
        with self._lock:
            self._played += played
            if played == len(chunk):
                return
            # Chunks already taken are played out, as one of them may hold an earlier fault.
            self._left = range(0)
            if self._limit.value != STOP and (self.faulty is None or chunk[played] < self.faulty):
                self.faulty = chunk[played]
