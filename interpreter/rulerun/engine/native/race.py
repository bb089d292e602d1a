"""Counting with whichever engine finishes first.

The reference engine counts equal positions together, and machine code visits each one much faster.
Either can win by any factor, and nothing short of counting tells which. So both count at once.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from math import inf
from threading import Event
from time import process_time
from typing import Generic, TypeAlias, TypeVar

from rulerun.core.program import Position, RawMove
from rulerun.engine import patience
from rulerun.engine.native.choice import choose_engine
from rulerun.engine.perft import perft
from rulerun.engine.reference import Reference

T = TypeVar("T")
Count: TypeAlias = Callable[[Position, int, bool], list[int]]


def counted_by(
    engine: str, reference: Reference, task: Callable[[Count], T], notify: Callable[[str], None]
) -> tuple[T, str]:
    """The result of a task that is given a `perft` function, and the engine that found it."""
    if engine == "auto":
        with ExitStack() as stack:
            rival = _Rival(reference, task, notify, stack)
            try:
                return task(partial(perft, rival)), "reference"
            except _Overtaken:
                return rival.native.result(), "native"
    if native := choose_engine(reference.program, engine):
        return task(native.perft), "native"
    return task(partial(perft, reference)), "reference"


class _Overtaken(Exception):
    """The native engine has finished."""


class _Rival(Generic[T]):
    """The reference engine, which starts the native one when it is due and gives way to it."""

    native: Future[T]

    def __init__(
        self,
        reference: Reference,
        task: Callable[[Count], T],
        notify: Callable[[str], None],
        stack: ExitStack,
    ) -> None:
        self._reference, self._task, self._notify, self._stack = reference, task, notify, stack
        self._due = process_time() + patience.SECONDS
        self._lost = False

    def moves(self, position: Position) -> list[RawMove]:
        self._look_round()
        return self._reference.moves(position)

    def count(self, position: Position) -> int:
        self._look_round()
        return self._reference.count(position)

    def advance(self, position: Position, move: RawMove) -> tuple[Position, bool]:
        return self._reference.advance(position, move)

    def _look_round(self) -> None:
        if self._lost:
            raise _Overtaken
        if self._due < inf and process_time() >= self._due:
            self._due = inf
            self._start_native()

    def _start_native(self) -> None:
        if native := choose_engine(self._reference.program, notify=self._notify):
            # Compiling is done here: it is mostly Python, so the two would only take turns.
            native.perft(self._reference.start(), 1)
            thread, cancel = self._stack.enter_context(ThreadPoolExecutor(1)), Event()
            self._stack.callback(cancel.set)
            self.native = thread.submit(self._task, partial(native.perft, cancel=cancel))
            self.native.add_done_callback(lambda _: setattr(self, "_lost", True))
