"""Lowers `set`, `add` and `subtract`."""

from rulerun.check import names, pieces
from rulerun.check.coercion import WRONG_TYPE, Operand
from rulerun.check.context import Declared, Scope
from rulerun.check.expressions import lower, owner_of
from rulerun.check.handling import Emitter
from rulerun.check.variables import storage_of
from rulerun.core import build, ir
from rulerun.core.program import Variable
from rulerun.diagnostics import Code, Span
from rulerun.syntax import tree

OUT_OF_RANGE = Code(
    "out-of-range",
    "In play, a rule gave a variable a value outside its `range`. Widen the range, or keep the "
    "value inside it with `min` and `max`.",
)


def assign(node: tree.Assign, scope: Scope, out: Emitter) -> None:
    target, context = node.variable, scope.context
    name = target if isinstance(target, tree.Name) else target.thing
    meaning = names.resolve(name, scope) if isinstance(name, tree.Name) else None
    if not isinstance(meaning, Declared) or meaning.definition.kind != "variable":
        hint = "only what is declared under `variables` can change"
        raise WRONG_TYPE.error(name.span, f"`{name.span.text}` is not a variable", hint)
    storage = storage_of(meaning, context, lower)
    sort = storage.copies[0].sort
    given = lower(node.value, scope, "player" if sort == "player" else None)
    if node.verb != "set" and sort not in ("number", "cells"):
        held = "true or false" if sort == "truth" else f"a {sort}"
        message = (
            f"`{node.verb}` needs a number or a set of cells, but `{name.span.text}` is {held}"
        )
        raise WRONG_TYPE.error(target.span, message, "use `set` to give it a new value")
    value = out.hold(_as_sort(given, sort))
    owner = None if isinstance(target, tree.Name) else owner_of(target, scope)
    if (owner is None) != (storage.per == "game"):
        lower(target, scope)  # reading it fails too, with the right explanation
        raise WRONG_TYPE.error(target.span, f"say which cells: `{name.span.text} of`")
    if owner is None:
        out.block += _store(node, storage.copies[0], value, None)
    elif storage.per == "player":
        conditions = {seat: out.hold(c) for seat, c in owner.members("player").when.items()}
        for seat, condition in conditions.items():
            out.block += build.branch(condition, _store(node, storage.copies[seat], value, None))
    elif sort == "truth":
        slot, cells = storage.copies[0].slot, out.real_cells(owner)
        rest = build.difference(ir.Load(slot), cells)
        out.block.append(
            ir.Store(slot, build.select(value, build.union(ir.Load(slot), cells), rest))
        )
    else:
        cells = out.real_cells(owner)
        cell, loop = pieces.each_cell(cells, context)
        body = _store(node, storage.copies[0], value, cell)
        out.block += (ir.For(loop, cells, body),) if loop else body


def _as_sort(given: Operand, sort: ir.Sort) -> ir.Expr:
    if sort in ("player", "direction"):
        return given.members("player").index
    read = {"number": given.number, "truth": given.truth, "cell": given.cell, "cells": given.cells}
    return read[sort]()


def _store(node: tree.Assign, variable: Variable, value: ir.Expr, cell: ir.Expr | None) -> ir.Block:
    slot = variable.slot
    old = ir.Load(slot) if cell is None else ir.Counter(slot, cell)
    if node.verb != "set" and variable.sort == "cells":
        value = (build.union if node.verb == "add" else build.difference)(old, value)
    elif node.verb != "set":
        value = build.arithmetic("+" if node.verb == "add" else "-", old, value)
    store = ir.Store(slot, value) if cell is None else ir.StoreCounter(slot, cell, value)
    if variable.sort != "number":
        return (store,)
    inside = build.between(ir.Const(slot.low), value, ir.Const(slot.high))
    return (*build.require(inside, _out_of_range(variable, value, node.span)), store)


def _out_of_range(variable: Variable, value: ir.Expr, span: Span) -> ir.Fault:
    slot = variable.slot
    message = f"this makes `{variable.name}` {{0}}, outside its range {slot.low}..{slot.high}"
    hint = "widen its `range`, or keep it inside with `min` or `max`"
    return ir.Fault(OUT_OF_RANGE, span, message, hint, (("number", value),))
