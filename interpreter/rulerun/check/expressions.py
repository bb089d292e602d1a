"""Checks the types of expressions, and lowers them to the IR."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from rulerun.check import operators
from rulerun.check.board.runs import straight_run
from rulerun.check.coercion import Operand
from rulerun.check.context import Scope, Want, already_reported
from rulerun.check.names import UNKNOWN_NAME
from rulerun.check.uses import Use
from rulerun.check.values import (
    Cell,
    Cells,
    Members,
    Number,
    Numbers,
    Pieces,
    Truth,
    Value,
    Word,
    exactly,
    expressions_in,
    only,
)
from rulerun.core import build, ir
from rulerun.core.bits import mask_of
from rulerun.diagnostics import did_you_mean
from rulerun.syntax import tree

_USES = (tree.Name, tree.Call, tree.Owned, tree.Of)
# One word may stand for many kinds of piece or many ranges, and then counts as several.
_PARTS_IN_A_WORD = 10


def lower(node: tree.Expression, scope: Scope, want: Want = None) -> Operand:
    """`want` is only a hint, for a word that names things of two kinds."""
    context = scope.context
    context.spend(node.span)
    # The way to what a name stands for takes twice the stack that an operator does.
    with context.deeper(node.span, 2 if isinstance(node, _USES) else 1):
        value = _lower(node, scope, want)
    parts = expressions_in(value)
    if len(parts) >= _PARTS_IN_A_WORD:
        context.spend(node.span, len(parts) // _PARTS_IN_A_WORD)
    for expr in parts:
        context.afford(expr, node.span)
    return Operand(value, node.span)


def lower_all(nodes: Sequence[tree.Expression], scope: Scope, want: Want = None) -> list[Operand]:
    """Lowers each, so that an error in one does not hide those in the others."""
    operands = []
    for node in nodes:
        with scope.context.recovering():
            operands.append(lower(node, scope, want))
    if len(operands) < len(nodes):
        raise already_reported()
    return operands


def _lower(node: tree.Expression, scope: Scope, want: Want) -> Value:
    match node:
        case tree.Number(_, value):
            return Number(ir.Const(value))
        case tree.Name() | tree.Call():
            return Use(node, node.span, scope, lower, want).unowned()
        case tree.Owned() | tree.Of():
            return Use(node.thing, node.span, scope, lower, want).owned_by(owner_of(node, scope))
        case tree.Unary():
            return _unary(node, scope)
        case tree.Binary():
            return _binary(node, scope, want)
        case tree.Conditional(_, condition, chosen, otherwise):
            test = None
            with scope.context.recovering():
                test = lower(condition, scope).truth()
            arms = lower_all((chosen, otherwise), scope, want)
            if test is None:
                raise already_reported()
            return operators.choose(test, *arms)
        case _:
            assert_never(node)


def owner_of(node: tree.Owned | tree.Of, scope: Scope) -> Operand:
    if isinstance(node, tree.Of):
        return lower(node.owner, scope, "player")
    whose = node.whose
    if whose == "its":
        if scope.it is None:
            hint = "`its` belongs after `where`, `highest` or `lowest`, or inside `sum`"
            raise UNKNOWN_NAME.error(node.span, "there is nothing here for `its` to mean", hint)
        return Operand(scope.it, node.span)
    me, sides = scope.mover(node.span), scope.context.sides
    if whose == "my":
        return Operand(only("player", me), node.span)
    seats = [seat for seat, side in enumerate(sides) if (side == sides[me]) == (whose == "our")]
    return Operand(replace(exactly("player", seats), is_single=len(seats) <= 1), node.span)


def _unary(node: tree.Unary, scope: Scope) -> Value:
    operand = lower(node.operand, scope, "player" if node.operator == "active" else None)
    match node.operator:
        case "not":
            return Truth(build.negate(operand.truth()))
        case "some":
            return Truth(operators.any_member(operand))
        case "no":
            return Truth(build.negate(operators.any_member(operand)))
        case "-":
            return Number(build.arithmetic("-", build.ZERO, operand.number()))
        case "active":
            players, is_active = operand.members("player"), scope.context.is_active
            when = {seat: build.both_of(c, is_active(seat)) for seat, c in players.when.items()}
            return replace(players, when=when)
        case _:
            assert_never(node.operator)


def _binary(node: tree.Binary, scope: Scope, want: Want) -> Value:
    operator = node.operator
    match operator:
        case "where":
            return _where(lower(node.left, scope, want), node, scope)
        case "or" | "and" | "except" | "on":
            return operators.join(operator, *_pair(node, scope, want))
        case "is" | "is not":
            same = operators.equal(*_pair(node, scope, None))
            return Truth(same if operator == "is" else build.negate(same))
        case "in" | "not in":
            inside = operators.within(*_pair(node, scope, None))
            return Truth(inside if operator == "in" else build.negate(inside))
    left, right = lower_all((node.left, node.right), scope, "number")
    match operator:
        case "..":
            if isinstance(left.value, Cell) and isinstance(right.value, Cell):
                cells = straight_run(left, right, scope.context.game.geometry())
                return Cells(ir.Cells(mask_of(cells)))
            return Numbers(((left.number(), right.number()),))
        case "<" | "<=":
            return Truth(build.compare(operator, left.number(), right.number()))
        case ">" | ">=":
            low, high = right.number(), left.number()
            return Truth(build.compare("<" if operator == ">" else "<=", low, high))
        case "+" | "-" | "*" | "/" | "mod":
            return operators.calculate(operator, left, right)
        case _:
            assert_never(operator)


def _pair(node: tree.Binary, scope: Scope, want: Want) -> tuple[Operand, Operand]:
    """Both operands, the type of one being the hint for a bare word on the other side."""
    context = scope.context
    swap = isinstance(node.left, tree.Name) and not isinstance(node.right, tree.Name)
    first, second = (node.right, node.left) if swap else (node.left, node.right)
    known = None
    with context.recovering():
        known = lower(first, scope, want)
    compares = node.operator in ("is", "is not") and isinstance(second, tree.Name)
    if known is None:
        if not compares:  # else the word may be a choice of the option that was misspelt
            lower(second, scope, want)
        raise already_reported()
    if isinstance(known.value, Word) and compares and isinstance(second, tree.Name):
        if second.text not in known.value.choices:
            message = f"`{second.text}` is not one of the choices of `{known.text}`"
            hint = did_you_mean(second.text, known.value.choices)
            raise UNKNOWN_NAME.error(second.span, message, hint)
        return known, Operand(Word(second.text, known.value.choices), second.span)
    other = lower(second, scope, _hint(known.value) or want)
    if isinstance(other.value, Members) and isinstance(first, tree.Name):
        known = lower(first, scope, other.value.sort)
    return (other, known) if swap else (known, other)


def _hint(value: Value) -> Want:
    if isinstance(value, Members):
        return value.sort
    if isinstance(value, Cell | Cells | Pieces):
        return "cell"
    return "number" if isinstance(value, Number | Numbers) else None


def _where(among: Operand, node: tree.Binary, scope: Scope) -> Value:
    context = scope.context
    if isinstance(among.value, Members):
        when = {}
        for member, condition in among.value.when.items():
            test = lower(node.right, scope.about(among.value.sort, member)).truth()
            when[member] = build.both_of(condition, test)
        return replace(among.value, when=when)
    if not isinstance(among.value, Cell | Cells | Pieces):
        hint = "`sum(1..9, 1 if it > 3 else 0)` counts numbers" * isinstance(among.value, Numbers)
        raise among.mismatch("a set of cells, pieces, players or directions", hint or None)
    cells = among.cells()
    cell = context.local_over(cells)
    test = lower(node.right, replace(scope, it=Cell(cell))).truth()
    context.afford_loop(ir.Exists(cell, cells, test), node.span)
    kept = build.folded(context.game.geometry().set_forms.filtered(cells, cell, [test]))
    if isinstance(among.value, Pieces):
        return operators.join("on", among, Operand(Cells(kept), node.span))
    return Cells(kept)
