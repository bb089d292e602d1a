"""The games of a batch again, move by move."""

from collections.abc import Callable
from ctypes import CFUNCTYPE, addressof, c_int64, c_uint64, c_void_p, memmove
from functools import cache
from threading import Event

from rulerun.core.program import OVER, TRIES, Ply, Position, RawMove
from rulerun.engine.native import abi
from rulerun.engine.native.engine import Native
from rulerun.engine.native.layout import move_format
from rulerun.engine.rng import Rng, stream

_MOVES = CFUNCTYPE(c_int64, c_void_p, c_void_p, c_void_p, c_int64)
_APPLY = CFUNCTYPE(c_int64, c_void_p, c_int64, c_void_p)


class Replayer:
    """Replays random games that are known not to fault, a kernel call at a time. One a thread."""

    def __init__(self, native: Native, start: Position, seed: int, limit: int) -> None:
        self._seed, self._limit = seed, limit
        self._chance = [stage.is_chance for stage in native.program.stages]
        self._list = _MOVES(native.address("moves"))
        self._tries = [stage.candidates is not None for stage in native.program.stages]
        self._candidates = _MOVES(native.address("candidates" if any(self._tries) else "moves"))
        self._apply = _APPLY(native.address("apply"))
        self._start = native.pack(start).tobytes()
        self._position = (c_uint64 * native.words)()
        self._moves = (c_int64 * abi.FIRST_ROOM)()
        self._weights = (c_int64 * abi.FIRST_ROOM)()
        formats = map(move_format, native.program.stages)
        self._readers = [cache(each.unpack) for each in formats if each is not None]

    @staticmethod
    def suits(native: Native) -> bool:
        """Whether every move can be read from its word alone."""
        return all(move_format(stage) is not None for stage in native.program.stages)

    def replay(self, number: int, stop: Event) -> tuple[list[Ply], int] | None:
        """The game's steps and its winners; None if it is stopped."""
        position = self._position
        at = addressof(position)
        memmove(at, self._start, len(self._start))
        rng = stream(self._seed, number)
        steps: list[Ply] = []
        for _ in range(self._limit):
            stage = (position[0] & abi.STAGE_MASK) - 1
            if stage == OVER:
                break
            if stop.is_set():
                return None
            options = self._listed(self._list, at)
            if self._chance[stage]:
                index, ticket = 0, rng.below(sum(self._weights[:options]))
                while (ticket := ticket - self._weights[index]) >= 0:
                    index += 1
                word = self._moves[index]
            elif self._tries[stage]:
                word = self._tried(self._moves[:options], at, Rng(rng.draw()))
            else:
                word = self._moves[rng.below(options)]
            move: RawMove = self._readers[stage](word)
            steps.append((stage, move, options, self._apply(at, word, at) == 1))
        over = position[0] & abi.STAGE_MASK == 0
        return steps, position[0] >> abi.WINNERS_SHIFT & abi.SEATS_MASK if over else 0

    def _listed(self, kernel: Callable[..., int], at: int) -> int:
        """How many moves the kernel has put in the buffer, which grows to hold them."""
        while (count := kernel(at, self._moves, self._weights, len(self._moves))) == abi.NO_ROOM:
            larger = c_int64 * (2 * len(self._moves))
            self._moves, self._weights = larger(), larger()
        return count

    def _tried(self, legal: list[int], at: int, rng: Rng) -> int:
        """Draws as the engines do, from the candidates first."""
        count = self._listed(self._candidates, at)
        for _ in range(TRIES):
            if (word := self._moves[rng.below(count)]) in legal:
                return int(word)
        return legal[rng.below(len(legal))]
