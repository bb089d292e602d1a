"""Runs search code for one game: compiled over the native engine, or as it is over the other."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any, Final, TypeVar

import numpy as np

from rulerun.core.program import Position, Program, RawMove
from rulerun.engine.native import Native, NativeUnavailable, choose_engine
from rulerun.engine.native.layout import Layout, move_format
from rulerun.engine.native.threads import run_aside
from rulerun.engine.reference import Reference
from rulerun.engine.rng import Rng
from rulerun.search.kernels import (
    CHANCE,
    Kernel,
    Kernels,
    MoveFaulted,
    PlayoutFaulted,
    Words,
    list_moves,
    stage_of,
)

_Answer = TypeVar("_Answer")

_KERNELS: Final = ("moves", "count", "apply", "playout")

# Machine code cannot be interrupted, so it is run in slices of about this many seconds.
SLICE = 0.02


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
            plain = _ReferenceKernels(reference, self._layout)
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
        return _packed(self._layout, position)

    def move_buffer(self) -> Words:
        return np.empty(max(1, self.program.most_moves), np.int64)

    def listed(self, position: Words) -> list[int]:
        """A position's moves as words, in the engine's order."""
        moves = self.move_buffer()
        count = self.run(list_moves, self.game, position, moves, self.move_buffer())
        return [int(move) for move in moves[:count]]


class Pace:
    """Finds how many steps of some work make a slice."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._rate = (1_000 if machine.engine == "native" else 10) / SLICE
        self._steps = 0
        self._started = 0.0

    def steps(self, deadline: float = math.inf) -> int:
        """The size of the next slice, which ends no later than the deadline."""
        self._started = self._machine.now()
        self._steps = max(1, int(self._rate * min(SLICE, (deadline - self._started) * 0.7)))
        return self._steps

    def record(self, done: int) -> None:
        """Notes how many steps the slice took."""
        took = max(self._machine.now() - self._started, 1e-6)
        if done >= self._steps or took > SLICE:
            self._rate = min(done / took, 16 * self._rate)

    def slices(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Cuts a range into starts and stops, each of which keeps the caller busy for a slice."""
        while start < end:
            stop = min(end, start + self.steps())
            yield start, stop
            self.record(stop - start)
            start = stop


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


def _packed(layout: Layout, position: Position) -> Words:
    return np.frombuffer(layout.pack(position), np.int64).copy()


class _ReferenceKernels:
    """The native engine's calls, with its words for positions and moves, so both search alike."""

    def __init__(self, engine: Reference, layout: Layout) -> None:
        self._engine = engine
        self._layout = layout
        self._formats = [move_format(stage) for stage in engine.program.stages]
        self._last: tuple[bytes, Position] = (b"", ())

    def moves(self, words: Words, moves: Words, weights: Words) -> int:
        position = self._unpack(words)
        listed = self._engine.moves(position)
        for i, move in enumerate(listed):
            moves[i] = self._word(words, i, move)
        if listed and self._engine.program.stages[stage_of(words)].is_chance:
            weights[: len(listed)] = self._engine.weights(position)
        return len(listed)

    def count(self, words: Words) -> int:
        return self._engine.count(self._layout.unpack(words))

    def apply(self, words: Words, word: int, after: Words) -> int:
        position, form = self._unpack(words), self._formats[stage_of(words)]
        move = form.unpack(int(word)) if form else self._engine.moves(position)[word]
        position, turn_ended = self._engine.advance(position, move)
        after[:] = _packed(self._layout, position)
        return turn_ended

    def playout(self, words: Words, state: Words, limit: int) -> int:
        rng = Rng(int(state[0]))
        position, length = self._engine.playout(self._unpack(words), rng, int(limit))
        words[:] = _packed(self._layout, position)
        state.view(np.uint64)[0] = rng.state
        return length

    def _word(self, words: Words, index: int, move: RawMove) -> int:
        form = self._formats[stage_of(words)]
        if form is None:
            return index
        fields = zip((form.action, *form.choices[move[0]]), move, strict=True)
        return sum(field.write(value) for field, value in fields)

    def _unpack(self, words: Words) -> Position:
        # A search makes every move of one position in a row.
        if words.tobytes() != self._last[0]:
            self._last = words.tobytes(), self._layout.unpack(words)
        return self._last[1]
