"""A run of random games in one call of the batch kernel."""

import ctypes
import mmap
import threading
from collections.abc import Callable

from rulerun.engine.native.abi import STOP
from rulerun.engine.native.layout import WORD_MASK
from rulerun.engine.native.threads import run_aside
from rulerun.engine.native.totals import TallyLayout, Totals


def play_batch(
    kernel: Callable[..., int],
    tally: TallyLayout,
    seed: int,
    games: range,
    limit: int,
    cancel: threading.Event | None,
) -> tuple[Totals, int | None]:
    """The totals of the whole games, and the number of the game that faulted, if one did."""
    if games.step != 1 or limit < 0:
        raise ValueError("games must be numbered one after another, and the limit not negative")
    watched = ctypes.c_int64(limit)  # the kernel reads it at every move

    def stop() -> None:
        watched.value = STOP

    def heed() -> None:
        if cancel and cancel.is_set():
            stop()

    def work() -> tuple[Totals, int | None]:
        # Mapped, so that only the pages for the lengths that games really have are ever touched.
        with mmap.mmap(-1, 8 * (tally.lengths + limit + 1)) as buffer:
            address = ctypes.addressof(ctypes.c_char.from_buffer(buffer))
            first = games.start & WORD_MASK
            played = kernel(seed & WORD_MASK, first, len(games), ctypes.addressof(watched), address)
            faulted = played < len(games) and watched.value != STOP
            with memoryview(buffer).cast("Q") as words:
                return tally.read(words), games[played] if faulted else None

    return run_aside(work, stop, heed)
