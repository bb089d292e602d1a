"""The meaning of each statement of the core IR, as a Python closure over a frame."""

from collections.abc import Callable
from typing import TypeAlias, assert_never

from rulerun import limits
from rulerun.core import ir
from rulerun.core.facts import locals_in
from rulerun.core.meaning import DEPTH, STEPS, Closure, Evaluator, Frame, place, tabulate
from rulerun.core.program import Program
from rulerun.core.steps import OutOfSteps, block_steps
from rulerun.engine.groups import Group
from rulerun.engine.naming import value_name

Exit: TypeAlias = ir.Goto | ir.Finish | tuple[int]  # the last is what a routine returns

# Changes the frame, adds to the groups on offer, and says how it left, if it did.
Run: TypeAlias = Callable[[Frame, list[Group]], Exit | None]


class Executor(Evaluator):
    """Makes the closures of one program."""

    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program = program
        self._routines: dict[int, Run] = {}

    def call(self, call: ir.Call) -> Closure:
        index, routine = call.routine, self.program.routines[call.routine]
        passed = list(
            zip(map(place, routine.parameters), map(self.closure, call.arguments), strict=True)
        )

        def run(frame: Frame) -> int:
            arguments = [(at, argument(frame)) for at, argument in passed]
            copy = frame.copy()
            for at, value in arguments:
                copy[at] = value
            copy[DEPTH] += 1
            if copy[DEPTH] > limits.LOOKAHEAD.value:
                raise OutOfSteps(routine.span, is_too_deep=True)
            if index not in self._routines:  # only now, since it may call itself
                self._routines[index] = self.whole(routine.body)
            try:
                returned = self._routines[index](copy, [])
            finally:
                frame[STEPS] = copy[STEPS]
            assert isinstance(returned, tuple)
            return returned[0]

        return run

    def whole(self, block: ir.Block) -> Run:
        """A block that is inside no other, and so pays for its own steps."""
        return self.block(block, block_steps(block))

    def block(self, block: ir.Block, steps: int = 0) -> Run:
        statements = [self.statement(each) for each in block]

        def run(frame: Frame, groups: list[Group]) -> Exit | None:
            if steps:  # `charge`, without the call
                frame[STEPS] = taken = frame[STEPS] + steps
                if taken > limits.WORK.value:
                    raise OutOfSteps
            try:
                for statement in statements:
                    if leaving := statement(frame, groups):
                        return leaving
            except OutOfSteps as error:
                error.span = error.span or block[statements.index(statement)].span
                raise
            return None

        return run

    def statement(self, statement: ir.Stmt) -> Run:
        match statement:
            case ir.Bind(local, value):
                return self._write(place(local), value)
            case ir.Store(slot, value):
                return self._write(slot.index, value)
            case ir.StoreAt():
                return self._write_at(statement)
            case ir.StoreCounter():
                return self._write_counter(statement)
            case ir.Require():
                return self._require(statement)
            case ir.If(condition, then, ()):
                holds, a = self.closure(condition), self.block(then)
                return lambda frame, groups: a(frame, groups) if holds(frame) else None
            case ir.If(condition, then, otherwise):
                holds, a, b = self.closure(condition), self.block(then), self.block(otherwise)
                return lambda frame, groups: (a if holds(frame) else b)(frame, groups)
            case ir.For():
                return self._for(statement)
            case ir.Offer():
                return self._offer(statement)
            case ir.Switch(index, targets):
                which = self.closure(index)
                return lambda frame, groups: targets[which(frame)]
            case ir.Return(value):
                result = self.closure(value)
                return lambda frame, groups: (result(frame),)
            case ir.Goto() | ir.Finish():
                return lambda frame, groups: statement
            case _:
                assert_never(statement)

    def failure(self, fault: ir.Fault, frame: Frame) -> Exception:
        """The error for a fault, with its details as they are in `frame`."""
        details = [
            value_name(self.program, sort, self.closure(e)(frame)) for sort, e in fault.details
        ]
        return fault.code.error(fault.span, fault.message.format(*details), fault.hint)

    def _write(self, index: int, expr: ir.Expr) -> Run:
        value = self.closure(expr)

        def run(frame: Frame, groups: list[Group]) -> None:
            frame[index] = value(frame)

        return run

    def _write_at(self, store: ir.StoreAt) -> Run:
        which, compute = self.closure(store.index), self.closure(store.value)

        def run(frame: Frame, groups: list[Group]) -> None:
            index, value = which(frame), compute(frame)
            if index != ir.NOBODY:
                frame[store.slots[index].index] = value

        return run

    def _write_counter(self, store: ir.StoreCounter) -> Run:
        index, cell, compute = store.slot.index, self.closure(store.cell), self.closure(store.value)

        def run(frame: Frame, groups: list[Group]) -> None:
            bit, value = cell(frame), compute(frame)
            if bit != ir.NOWHERE:
                counters = list(frame[index])
                counters[bit] = value
                frame[index] = tuple(counters)

        return run

    def _require(self, require: ir.Require) -> Run:
        holds = self.closure(require.condition)

        def run(frame: Frame, groups: list[Group]) -> None:
            if not holds(frame):
                raise self.failure(require.fault, frame)

        return run

    def _for(self, loop: ir.For) -> Run:
        index, members, body = place(loop.local), self.members(loop), self.block(loop.body)

        def run(frame: Frame, groups: list[Group]) -> Exit | None:
            for member in members(frame):
                frame[index] = member
                if leaving := body(frame, groups):
                    return leaving
            return None

        return run

    def _offer(self, offer: ir.Offer) -> Run:
        action, local, domain, weight = offer.action, offer.local, offer.domain, offer.weight
        later = [each for each in offer.choices if local and local.index in locals_in(each)]
        earlier = [self.closure(each) for each in offer.choices if each not in later]
        offsets = tuple(tabulate(each, local, [0])[0] for each in later) if local else ()
        members = self._members(domain)
        if all(isinstance(each, ir.Const) for each in offer.choices) and domain is None:
            fixed = 1, weight, 1, (action, *[choice(None) for choice in earlier]), offsets
            return lambda frame, groups: groups.append(fixed)

        def run(frame: Frame, groups: list[Group]) -> None:
            if found := members(frame):
                size = len(found) if isinstance(found, range) else found.bit_count()
                start = (action, *[choice(frame) for choice in earlier])
                groups.append((size, weight, found, start, offsets))

        return run

    def _members(self, domain: ir.Domain | None) -> Callable[[Frame], int | range]:
        if domain is None:
            return lambda frame: 1
        if isinstance(domain, ir.Range):
            low, high = self.closure(domain.low), self.closure(domain.high)
            return lambda frame: range(low(frame), high(frame) + 1)
        return self.closure(domain)
