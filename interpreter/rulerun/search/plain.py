"""The kernels that the search calls, on the reference engine."""

import numpy as np

from rulerun.core.program import Position, RawMove
from rulerun.diagnostics import RuleError
from rulerun.engine.native.abi import FAULT, NO_ROOM
from rulerun.engine.native.layout import Layout, move_format
from rulerun.engine.reference import Reference
from rulerun.engine.rng import Rng
from rulerun.search.kernels import stage_of
from rulerun.search.words import Words


def packed(layout: Layout, position: Position) -> Words:
    return np.frombuffer(layout.pack(position), np.int64).copy()


class PlainKernels:
    """The native engine's calls, with its words for positions and moves, so both search alike."""

    def __init__(self, engine: Reference, layout: Layout) -> None:
        self._engine = engine
        self._layout = layout
        self._formats = [move_format(stage) for stage in engine.program.stages]
        self._last: tuple[bytes, Position] = (b"", ())

    def moves(self, words: Words, moves: Words, weights: Words, room: int) -> int:
        position = self._unpack(words)
        listed = self._engine.moves(position)
        if len(listed) > room:
            return NO_ROOM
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
        after[:] = packed(self._layout, position)
        return turn_ended

    def attempt(self, words: Words, word: int, after: Words) -> int:
        """As `apply`, but a fault is an answer, as it is from the native engine."""
        try:
            return self.apply(words, word, after)
        except RuleError:
            return FAULT

    def playout(self, words: Words, state: Words, limit: int) -> int:
        rng = Rng(int(state[0]))
        position, length = self._engine.playout(self._unpack(words), rng, int(limit))
        words[:] = packed(self._layout, position)
        state.view(np.uint64)[0] = rng.state
        return length

    def evaluate(self, words: Words, seat: int, unused: Words) -> int:
        program = self._engine.program
        try:
            return self._engine.evaluate(
                program.evaluation[seat], self._layout.unpack(words), program.stages[0].span
            )
        except RuleError:  # the steps have run out
            return 0

    def _word(self, words: Words, index: int, move: RawMove) -> int:
        form = self._formats[stage_of(words)]
        return index if form is None else form.pack(move)

    def _unpack(self, words: Words) -> Position:
        # A search makes every move of one position in a row.
        if words.tobytes() != self._last[0]:
            self._last = words.tobytes(), self._layout.unpack(words)
        return self._last[1]
