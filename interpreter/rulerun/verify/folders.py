"""Finds the rule files in folders, and checks many files at once."""

import os
import signal
from collections.abc import Iterator, Sequence
from pathlib import Path

from rulerun.verify import Report, check_file

_FILES_FOR_A_PROCESS = 4  # fewer do not repay starting it
_MOST_PROCESSES = 61  # that Windows can wait for


def rule_files(folder: Path) -> Iterator[Path]:
    """In order of name, leaving out what is hidden and what package managers installed."""

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(parent, name)))
        for name in sorted(files):
            if name.lower().endswith(".game") and not name.startswith("."):
                yield Path(parent, name)


def _is_foreign(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name == "node_modules"
    return hidden or os.path.exists(folder / "pyvenv.cfg")


def check_files(paths: Sequence[Path], jobs: int | None) -> Iterator[Report | OSError]:
    """In the order given, whatever the number of processes."""
    worthwhile = min(len(paths) // _FILES_FOR_A_PROCESS, _MOST_PROCESSES)
    if jobs is None and worthwhile > 1:
        from rulerun.playtest.schedule import cores

        jobs = cores()
    jobs = min(jobs or 1, worthwhile)
    if jobs < 2:
        yield from map(_attempt, paths)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    try:
        pool = ProcessPoolExecutor(
            jobs, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
        )
    except (OSError, NotImplementedError):  # a sandbox with no semaphores
        yield from map(_attempt, paths)
        return
    try:
        yield from pool.map(_attempt, paths)
    finally:
        pool.shutdown(cancel_futures=True)


def _attempt(path: Path) -> Report | OSError:
    try:
        return check_file(path)
    except OSError as error:
        return error
