"""Hands out the slots of a position."""

from dataclasses import replace
from typing import Literal

from rulerun import limits
from rulerun.core import ir
from rulerun.core.board import Board
from rulerun.diagnostics import Span, past_limit


class Slots:
    def __init__(self) -> None:
        self.all: list[ir.Slot] = []
        self._bytes = 0
        self._first_past: Span | None = None

    def number(self, name: str, span: Span, low: int, high: int, start: int = 0) -> ir.Slot:
        return self._add(name, "number", span, _bits(low, high), low, high, start)

    def set(self, name: str, span: Span, board: Board, start: int = 0) -> ir.Slot:
        return self._add(name, "set", span, board.width, 0, board.mask, start)

    def cards(self, name: str, span: Span, board: Board, mask: int, start: int = 0) -> ir.Slot:
        return self._add(name, "set", span, board.width, 0, mask, start)

    def like(self, local: ir.Local, name: str, span: Span, board_width: int) -> ir.Slot:
        if local.is_set:
            return self._add(name, "set", span, board_width, 0, local.high, 0)
        return self.number(name, span, local.low, local.high, local.low)

    def counters(
        self, name: str, span: Span, board: Board, low: int, high: int, start: int = 0
    ) -> ir.Slot:
        return self._add(name, "counters", span, board.width * _bits(low, high), low, high, start)

    def array(self, name: str, span: Span, length: int, high: int) -> ir.Slot:
        slot = self._add(name, "counters", span, length * _bits(0, high), 0, high, 0)
        self.all[-1] = replace(slot, length=length)
        return self.all[-1]

    def _add(
        self,
        name: str,
        shape: Literal["number", "set", "counters"],
        span: Span,
        bits: int,
        low: int,
        high: int,
        start: int,
    ) -> ir.Slot:
        self._bytes += -(-bits // 8)
        if self._bytes > limits.POSITION.value:
            self._first_past = self._first_past or span  # so that it is one error
            raise past_limit(self._first_past, limits.POSITION)
        self.all.append(ir.Slot(len(self.all) + 1, name, shape, low, high, start))
        return self.all[-1]


def _bits(low: int, high: int) -> int:
    return 8 * (max(abs(low), high).bit_length() // 8 + 1)
