"""Warns of two things that the language does silently, and must go on doing for old files."""

from rulerun.core import build, ir
from rulerun.diagnostics import Code, Diagnostic, Span
from rulerun.lower.operand import Operand
from rulerun.lower.pieces import count_pieces
from rulerun.lower.values import Cell, Pieces
from rulerun.resolve.types import quoted

SEVERAL_CELLS = Code(
    "several-cells",
    "One cell was needed, and a set had several, so it stood for `nowhere`. A variable that starts "
    "as `nowhere` holds one cell; one that starts as `no cells` holds a set.",
    "warning",
)
COUNT_ORDER = Code(
    "count-order",
    "`count(coin and row(1))` counts pieces, but `count(row(1) and coin)` counts cells, and here "
    "the two differ. Say which is meant with `on` or `where`.",
    "warning",
)


class Warnings:
    """Some can only be seen in play. With `watching`, the IR has a `Watch` for each of those."""

    def __init__(self) -> None:
        self.certain: dict[Span, Diagnostic] = {}
        self.has_doubts = False
        self.watching = False

    def one_cell(self, operand: Operand) -> ir.Expr:
        cell = operand.cell()
        if isinstance(operand.value, Cell):
            return cell
        message = f"`{operand.text}` is several cells here, so it stands for `nowhere`"
        hint = (
            f"take one with `first({quoted(operand.span)})`; a variable holds a set if it starts "
            "as `no cells`"
        )
        several = build.compare("<", build.ONE, build.count(operand.cells()))
        return self._if(several, SEVERAL_CELLS.at(operand.span, message, hint), cell)

    def counting(self, number: ir.Expr, pieces: Pieces, operand: Operand) -> ir.Expr:
        """`number` counts either the pieces or their cells, by the order round an `and`."""
        differ: ir.Expr = build.TRUE
        if all(part.layer.capacity == 1 for part in pieces.parts):
            if len(pieces.parts) < 2:
                return number
            differ = build.compare("<", build.count(pieces.expr), count_pieces(pieces))
        counted, other = ("pieces", "cells")[:: 1 if operand.value is pieces else -1]
        message = f"this counts {counted}, but would count {other} with `and` the other way round"
        hint = "write `PIECES on CELLS` to count pieces, or `CELLS where it in PIECES` for cells"
        return self._if(differ, COUNT_ORDER.at(operand.span, message, hint), number)

    def _if(self, condition: ir.Expr, warning: Diagnostic, value: ir.Expr) -> ir.Expr:
        if condition is build.TRUE:
            self.certain.setdefault(warning.span, warning)
        elif condition is not build.FALSE:
            self.has_doubts = True
            if self.watching:
                return ir.Watch(value, condition, warning)
        return value
