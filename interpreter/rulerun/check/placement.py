"""Turns a drawing of pieces into the statements that place them."""

from rulerun.check import names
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
                amount, owner = item.amount, item.owner
                # `n stone` reads like `white stone`, and only the name can tell them apart.
                if owner and not amount and not _is_player(owner, scope):
                    amount, owner = owner, None
                piece = tree.Of(item.span, item.piece, owner) if owner else item.piece
                handler = Handler(scope, item.span, out)
                handler.place(lower(piece, scope), ir.Cells(mask), handler.amount(amount))
    return tuple(out.block)


def _is_player(name: tree.Name, scope: Scope) -> bool:
    return isinstance(names.resolve(name, scope, "player"), names.Player)
