"""Checks files in several processes, none of which outlives its parent.

The standard pools do not serve here: a killed worker takes every other file with it, or hangs the
pool, and the workers of a killed parent wait for ever.
"""

import errno
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import wait
from pathlib import Path
from threading import Thread
from typing import Any

from rulerun.playtest.interrupts import interrupt_deferred
from rulerun.verify import Report, attempt


class _Worker:
    """It is sent a path, and answers with any number of lines of progress and then an outcome."""

    def __init__(self) -> None:
        context = get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            self.process.start()

    def give(self, path: Path) -> None:
        with suppress(OSError):  # if it has died, `answer` says so
            self.pipe.send(path)

    def answer(self, path: Path) -> str | Report | OSError:
        try:
            answer: str | Report | OSError = self.pipe.recv()
            return answer
        except (EOFError, OSError):
            self.process.join(1)
            self.end()
        status = self.process.exitcode or 0
        fate = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return ChildProcessError(errno.ECHILD, f"the process that was checking it {fate}", path)

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def in_parallel(
    paths: Sequence[Path], jobs: int, progress: Callable[[str], None]
) -> Iterator[Report | OSError]:
    """The outcomes in the order given. A worker that dies loses only the file that it held."""
    waiting = deque(range(len(paths)))
    workers: list[_Worker] = []
    busy: dict[_Worker, int] = {}
    outcomes: dict[int, Report | OSError] = {}
    try:
        for number, path in enumerate(paths):
            while number not in outcomes:
                workers = [worker for worker in workers if not worker.pipe.closed]
                with suppress(OSError), interrupt_deferred():  # a sandbox may allow no process
                    while len(workers) < min(jobs, len(busy) + len(waiting)):
                        workers.append(_Worker())
                if not workers:
                    waiting.popleft()
                    outcomes[number] = attempt(path, progress)
                    break
                for worker in workers:
                    if waiting and worker not in busy:
                        busy[worker] = waiting.popleft()
                        worker.give(paths[busy[worker]])
                ready = wait([worker.pipe for worker in busy], timeout=0.2)  # Windows, for Ctrl-C
                for worker in [worker for worker in busy if worker.pipe in ready]:
                    answer = worker.answer(paths[busy[worker]])
                    if isinstance(answer, str):
                        progress(answer)
                    else:
                        outcomes[busy.pop(worker)] = answer
            yield outcomes.pop(number)
    finally:
        for worker in workers:
            worker.end()


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal's Ctrl-C is for the parent
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(attempt(pipe.recv(), pipe.send))


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
