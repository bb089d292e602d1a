"""Runs search code for one game: compiled over the native engine, or as it is over the other."""

import time
from collections.abc import Callable
from typing import Any, Final, TypeVar

import numpy as np

from rulerun.core.program import Position, Program
from rulerun.engine.native import Native, NativeUnavailable, choose_engine
from rulerun.engine.native.layout import Layout
from rulerun.engine.native.threads import run_aside
from rulerun.engine.reference import Reference
from rulerun.search.kernels import (
    CHANCE,
    Kernel,
    Kernels,
    MoveFaulted,
    PlayoutFaulted,
    Words,
    list_moves,
)
from rulerun.search.plain import PlainKernels, packed

_Answer = TypeVar("_Answer")

_KERNELS: Final = ("moves", "count", "apply", "playout")


class Machine:
    """For one thread at a time. `notify` is told if `auto` has to use the reference engine."""

    def __init__(
        self, reference: Reference, engine: str, notify: Callable[[str], None] | None = None
    ) -> None:
        self.program = program = reference.program
        self._layout = Layout(program)
        self.words = self._layout.words
        self._native = _choose(program, engine, notify)
        self._compiling = 0.0
        self._entries: dict[Callable[..., Any], Callable[..., Any]] = {}
        kernels: list[Kernel]
        if self._native:
            kernels = [self._native.address(name) for name in _KERNELS]
        else:
            plain = PlainKernels(reference, self._layout)
            kernels = [plain.moves, plain.count, plain.apply, plain.playout]
        moves, count, apply, playout = kernels
        movers = [CHANCE if s.is_chance or s.player is None else s.player for s in program.stages]
        scene = np.zeros(2 + self.words, np.int64)
        self.game = Kernels(moves, count, apply, playout, np.array(movers, np.int64), scene)

    @property
    def engine(self) -> str:
        return "native" if self._native else "reference"

    def now(self) -> float:
        """A clock in seconds that stands still during a compile."""
        return time.perf_counter() - self._compiling

    def run(self, function: Callable[..., _Answer], *arguments: Any) -> _Answer:
        """Calls a function of the search. A fault in the rules raises `RuleError`."""
        if self._native is None:
            return function(*arguments)
        if function not in self._entries:
            from rulerun.search.compiled import compiled

            started = time.perf_counter()
            self._entries[function] = run_aside(lambda: compiled(function, arguments))
            self._compiling += time.perf_counter() - started
        scene = self.game.scene
        try:
            answer: _Answer = self._entries[function](arguments)
        except MoveFaulted:
            self._native.fail_apply(self._layout.unpack(scene[2:]), int(scene[0]))
        except PlayoutFaulted:
            self._native.fail_playout(self._layout.unpack(scene[2:]), int(scene[0]), int(scene[1]))
        return answer

    def pack(self, position: Position) -> Words:
        return packed(self._layout, position)

    def move_buffer(self) -> Words:
        return np.empty(max(1, self.program.most_moves), np.int64)

    def listed(self, position: Words) -> list[int]:
        """A position's moves as words, in the engine's order."""
        moves = self.move_buffer()
        count = self.run(list_moves, self.game, position, moves, self.move_buffer())
        return [int(move) for move in moves[:count]]


def _choose(program: Program, engine: str, notify: Callable[[str], None] | None) -> Native | None:
    native = choose_engine(program, engine, notify=notify)
    if native is not None:
        try:
            import rulerun.search.compiled  # noqa: F401
        except (ImportError, OSError) as error:
            if engine == "native":
                raise NativeUnavailable(f"Numba cannot run here: {error}") from error
            if notify:
                notify(f"Numba cannot run here ({error}), so the search is slow")
            return None
    return native
