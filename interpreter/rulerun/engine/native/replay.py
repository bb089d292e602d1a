"""The games of a batch again, move by move."""

from ctypes import CFUNCTYPE, addressof, c_int64, c_uint64, c_void_p, memmove
from functools import cache
from threading import Event

from rulerun.core.program import OVER, Ply, Position, RawMove
from rulerun.engine.native import abi
from rulerun.engine.native.engine import Native
from rulerun.engine.native.layout import move_format
from rulerun.engine.rng import stream

_MOVES = CFUNCTYPE(c_int64, c_void_p, c_void_p, c_void_p, c_int64)
_APPLY = CFUNCTYPE(c_int64, c_void_p, c_int64, c_void_p)


class Replayer:
    """Replays random games that are known not to fault, a kernel call at a time. One a thread."""

    def __init__(self, native: Native, start: Position, seed: int, limit: int) -> None:
        self._seed, self._limit = seed, limit
        self._chance = [stage.is_chance for stage in native.program.stages]
        self._list = _MOVES(native.address("moves"))
        self._apply = _APPLY(native.address("apply"))
        self._start = native.pack(start).tobytes()
        self._position = (c_uint64 * native.words)()
        self._moves = (c_int64 * abi.FIRST_ROOM)()
        self._weights = (c_int64 * abi.FIRST_ROOM)()
        formats = map(move_format, native.program.stages)
        self._readers = [cache(each.unpack) for each in formats if each is not None]

    @staticmethod
    def suits(native: Native) -> bool:
        """Whether every move can be read from its word alone, and is drawn from the legal ones."""
        stages = native.program.stages
        return all(move_format(each) is not None and each.candidates is None for each in stages)

    def replay(self, number: int, stop: Event) -> tuple[list[Ply], int] | None:
        """The game's steps and its winners; None if it is stopped."""
        position, moves, weights = self._position, self._moves, self._weights
        at = addressof(position)
        memmove(at, self._start, len(self._start))
        below = stream(self._seed, number).below
        steps: list[Ply] = []
        for _ in range(self._limit):
            stage = (position[0] & abi.STAGE_MASK) - 1
            if stage == OVER:
                break
            if stop.is_set():
                return None
            while (options := self._list(at, moves, weights, len(moves))) == abi.NO_ROOM:
                larger = c_int64 * (2 * len(moves))
                moves, weights = self._moves, self._weights = larger(), larger()
            if self._chance[stage]:
                index, ticket = 0, below(sum(weights[:options]))
                while (ticket := ticket - weights[index]) >= 0:
                    index += 1
            else:
                index = below(options)
            move: RawMove = self._readers[stage](moves[index])
            steps.append((stage, move, options, self._apply(at, moves[index], at) == 1))
        over = position[0] & abi.STAGE_MASK == 0
        return steps, position[0] >> abi.WINNERS_SHIFT & abi.SEATS_MASK if over else 0
