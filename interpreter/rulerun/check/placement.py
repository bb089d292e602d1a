"""Turns a drawing of pieces into the statements that place them."""

from dataclasses import replace

from rulerun.check.board.drawing import Mark
from rulerun.check.board.geometry import Vector
from rulerun.check.context import Scope
from rulerun.check.expressions import lower
from rulerun.check.handling import Emitter, Handler
from rulerun.core import ir
from rulerun.syntax import tree


def place(marks: dict[Vector, Mark], scope: Scope) -> ir.Block:
    context, out = scope.context, Emitter(scope.context)
    bit_at = context.game.geometry().bit_at
    cells: dict[int, tuple[Mark, int]] = {}
    for at, mark in marks.items():
        cells[id(mark)] = mark, cells.get(id(mark), (mark, 0))[1] | 1 << bit_at[at]
    for mark, mask in cells.values():
        for item in mark.pieces:
            with context.recovering():
                put = tree.Put(item.span, item.amount or item.owner, item.piece, item.piece)
                if item.amount and item.owner:
                    put = replace(put, piece=tree.Of(item.span, item.piece, item.owner))
                handler = Handler(scope, item.span, out)
                put = handler.owner_last(put)
                handler.place(lower(put.piece, scope), ir.Cells(mask), handler.amount(put.amount))
    return tuple(out.block)
