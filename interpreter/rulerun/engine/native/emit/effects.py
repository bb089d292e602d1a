"""Writes the code for statements that change the position."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import assert_never

from rulerun.core import ir
from rulerun.core.facts import operands, walk
from rulerun.engine.native.emit.assembly import FLAG
from rulerun.engine.native.emit.expressions import Expressions
from rulerun.engine.native.emit.values import Number, Set, Value

_MOST_PREDICATED = 12


@dataclass(frozen=True)
class Effects:
    """`fault` is the label for a failed requirement, and `leave` gives the one for an exit."""

    expressions: Expressions
    fault: str
    leave: Callable[[ir.Goto | ir.Finish], str]

    def run(self, block: ir.Block, provided: str | None = None) -> None:
        """With a flag, the statements run without a branch, and do nothing unless it is set."""
        for statement in block:
            self._statement(statement, provided)

    def _statement(self, statement: ir.Stmt, provided: str | None) -> None:
        values, code = self.expressions, self.expressions.code
        match statement:
            case ir.Bind(local, value):
                values.bind(local, values.value(value))
            case ir.Store(slot, value):
                self._store(slot, values.value(value), provided)
            case ir.StoreCounter(slot, cell, value):
                place = values.number(cell)
                if provided:
                    place = Number(code.select(provided, place.ref, ir.NOWHERE))
                values.frame.set_counter(slot, place, values.number(value).ref)
                values.memory.forget_slot(slot)
            case ir.Require(condition, _):
                broken = self._also(provided, code.invert(values.flag(condition)))
                code.jump_if(broken, self.fault, rare=True)
            case ir.If(condition, then, otherwise):
                flag = values.flag(condition)
                if provided or self._is_light((*then, *otherwise)):
                    self.run(then, self._also(provided, flag))
                    self.run(otherwise, self._also(provided, code.invert(flag)))
                else:
                    values.fork(flag, lambda: self.run(then), lambda: self.run(otherwise))
            case ir.For(local, domain, body):
                changes = {s.slot for s in walk(body) if isinstance(s, ir.Store | ir.StoreCounter)}
                with values.each(local, domain, changes):
                    self.run(body)
            case ir.Goto() | ir.Finish():
                code.jump(self.leave(statement))
            case ir.Offer():
                raise AssertionError("an effect offers no moves")
            case _:
                assert_never(statement)

    def _store(self, slot: ir.Slot, value: Value, provided: str | None) -> None:
        values, sets, held = self.expressions, self.expressions.sets, ir.Load(slot)
        if isinstance(value, Set):
            value = sets.clean(value)
            if provided:
                value = sets.select(provided, value, values.cells(held))
        elif provided:
            value = Number(values.code.select(provided, value.ref, values.number(held).ref))
        values.frame.set(slot, value.ref)
        values.memory.forget_slot(slot)
        values.memory.remember(held, value)

    def _also(self, provided: str | None, flag: str) -> str:
        return self.expressions.code.op("and", provided, flag, FLAG) if provided else flag

    def _is_light(self, block: ir.Block) -> bool:
        statements = list(islice(walk(block), _MOST_PREDICATED + 1))
        if len(statements) > _MOST_PREDICATED:
            return False
        if any(isinstance(statement, ir.For | ir.Goto | ir.Finish) for statement in statements):
            return False
        return self.expressions.is_cheap(
            operand
            for statement in statements
            for operand in operands(statement)[: 1 if isinstance(statement, ir.Require) else None]
        )
