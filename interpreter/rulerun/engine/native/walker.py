"""The native engine for a caller that makes one known move after another."""

from array import array
from functools import cache

from rulerun.core.program import OVER, Position, RawMove, stage_of
from rulerun.engine.native.abi import FAULT
from rulerun.engine.native.engine import Native
from rulerun.engine.native.layout import move_format
from rulerun.engine.native.replay import Replayer


class Walker:
    """It keeps the latest positions packed, and lists the moves of each once. One a thread."""

    def __init__(self, native: Native) -> None:
        self._native = native
        formats = map(move_format, native.program.stages)
        self._readers = [cache(each.unpack) for each in formats if each is not None]
        self._reached: tuple[Position, array[int]] = (), array("Q")
        self._listed: tuple[Position, array[int], list[int], list[RawMove]] | None = None

    suits = staticmethod(Replayer.suits)

    def moves(self, position: Position) -> list[RawMove]:
        return [] if stage_of(position) == OVER else self._listing(position)[3]

    def advance(self, position: Position, move: RawMove) -> tuple[Position, bool]:
        _, before, codes, moves = self._listing(position)
        code, words = codes[moves.index(move)], before[:]
        ended = self._native._call("apply", words, code, words)
        if ended == FAULT:
            self._native.fail_apply(position, code)
        self._reached = self._native.unpack(words), words
        return self._reached[0], bool(ended)

    def _listing(
        self, position: Position
    ) -> "tuple[Position, array[int], list[int], list[RawMove]]":
        if self._listed is None or self._listed[0] is not position:
            reached, words = self._reached
            words = words if reached is position else self._native.pack(position)
            codes = self._native._packed_listing(words)[0]
            moves = list(map(self._readers[stage_of(position)], codes))
            self._listed = position, words, codes, moves
        return self._listed
