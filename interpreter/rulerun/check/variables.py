"""Declared variables: their types, bounds and slots."""

from dataclasses import dataclass

from rulerun.check import entries
from rulerun.check.coercion import Operand
from rulerun.check.context import Context, Declared, Lower, Scope
from rulerun.check.values import Cell, Cells, Members, Number, Truth
from rulerun.core import ir
from rulerun.core.program import Variable
from rulerun.diagnostics import Code
from rulerun.syntax import expression

BAD_VARIABLE = Code(
    "bad-variable",
    "A variable's declaration does not add up. Its `start` gives its type; a number also needs "
    "a `range` that holds the start; and only a number or a truth can be kept per cell.",
)


@dataclass(frozen=True)
class Storage:
    """A variable's copies: one for each seat if it is kept per player, else just one."""

    per: str
    copies: tuple[Variable, ...]


def storage_of(declared: Declared, context: Context, lower: Lower) -> Storage:
    def make() -> Storage:
        per = entries.text_at(declared.node, "per", "game")
        owners = context.seats if per == "player" else [None]
        copies = tuple(_copy(declared, per, Scope(context, me), lower) for me in owners)
        if len({copy.sort for copy in copies}) > 1:
            raise BAD_VARIABLE.error(span, f"`{name}` must have the same type for every player")
        return Storage(per, copies)

    name, span = declared.definition.name, declared.definition.span
    return context.once(declared.definition, f"the variable `{name}`", span, make)


def _copy(declared: Declared, per: str, scope: Scope, lower: Lower) -> Variable:
    context, name, span = scope.context, declared.definition.name, declared.definition.span
    written = entries.scalar_at(declared.node, "start")
    if written is None:
        raise BAD_VARIABLE.error(span, f"the variable `{name}` has no `start`")
    start = lower(expression(written), scope)
    ranged = entries.scalar_at(declared.node, "range")
    if ranged and not isinstance(start.value, Number):
        raise BAD_VARIABLE.error(ranged.span, "only a variable that is a number has a `range`")
    sort: ir.Sort
    match start.value:
        case Number(expr):
            if ranged is None:
                hint = "add its lowest and highest value, as in `range: 0..100`"
                raise BAD_VARIABLE.error(span, f"`{name}` is a number, so it needs a range", hint)
            sort, (low, high) = "number", _range(lower(expression(ranged), scope, "number"))
        case Truth(expr):
            sort, low, high = "truth", 0, 1
        case Cell(expr) if per != "cell":
            sort, low, high = "cell", ir.NOWHERE, context.game.geometry().board.width - 1
        case Cells(expr) if per != "cell":
            slot = context.slot(name, "set", span, start=start.fixed(expr))
            return Variable(name, "cells", slot, scope.me)
        case Members("player", _, True) if per != "cell":
            sort, low, high, expr = "player", ir.NOBODY, len(context.seats) - 1, start.value.index
        case _:
            kinds = "a number or a truth" if per == "cell" else "a number, truth, cell or player"
            raise start.mismatch(kinds)
    first = start.fixed(expr)
    if not low <= first <= high:
        message = f"`{name}` starts at {first}, outside its range {low}..{high}"
        raise BAD_VARIABLE.error(written.span, message)
    if per == "cell" and sort == "truth":
        slot = context.slot(name, "set", span, start=context.game.geometry().on_board * first)
    else:
        slot = context.slot(name, "counters" if per == "cell" else "number", span, low, high, first)
    return Variable(name, sort, slot, scope.me, per == "cell")


def _range(operand: Operand) -> tuple[int, int]:
    numbers = operand.fixed_range()
    low, high = numbers.start, numbers.stop - 1
    return entries.within_limit(low, operand.span), entries.within_limit(high, operand.span)
