"""The meaning of each statement of the core IR, as a Python closure over a frame."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, assert_never

from rulerun.core import ir
from rulerun.core.bits import bits
from rulerun.core.meaning import closure, members
from rulerun.core.program import Program, RawMove
from rulerun.engine.naming import value_name

# A position's items, followed by the locals from the far end.
Frame: TypeAlias = list[Any]
Exit: TypeAlias = ir.Goto | ir.Finish


@dataclass(slots=True)
class Group:
    """The moves of one `Offer`: counted at once, but written out only when asked for.

    `frame` is a copy, since the loops around the offer go on to change their locals.
    """

    size: int
    weight: int
    members: int | range
    frame: Frame
    make: Callable[[Frame, int], RawMove]

    def moves(self) -> list[RawMove]:
        return [self.make(self.frame, member) for member in self._members()]

    def move(self, index: int) -> RawMove:
        rest = self.members
        if isinstance(rest, range):
            return self.make(self.frame, rest[index])
        for _ in range(index):
            rest &= rest - 1
        return self.make(self.frame, (rest & -rest).bit_length() - 1)

    def _members(self) -> Iterable[int]:
        return self.members if isinstance(self.members, range) else bits(self.members)


# Changes the frame, adds to the groups on offer, and says how it left, if it did.
Run: TypeAlias = Callable[[Frame, list[Group]], Exit | None]


def place(local: ir.Local) -> int:
    """Where a frame holds a local."""
    return -1 - local.index


def runner(block: ir.Block, program: Program) -> Run:
    steps = [_statement(statement, program) for statement in block]
    if len(steps) == 1:
        return steps[0]

    def run(frame: Frame, groups: list[Group]) -> Exit | None:
        for step in steps:
            if leaving := step(frame, groups):
                return leaving
        return None

    return run


def failure(fault: ir.Fault, frame: Frame, program: Program) -> Exception:
    """The error for a fault, with its details as they are in `frame`."""
    details = [value_name(program, sort, closure(expr)(frame)) for sort, expr in fault.details]
    message = fault.message.format(*details) if details else fault.message
    return fault.code.error(fault.span, message, fault.hint)


def _statement(statement: ir.Stmt, program: Program) -> Run:
    match statement:
        case ir.Bind(local, value):
            return _write(place(local), value)
        case ir.Store(slot, value):
            return _write(slot.index, value)
        case ir.StoreCounter():
            return _write_counter(statement)
        case ir.Require():
            return _require(statement, program)
        case ir.If():
            return _branch(statement, program)
        case ir.For():
            return _loop(statement, program)
        case ir.Offer():
            return _offer(statement)
        case ir.Goto() | ir.Finish():
            return lambda frame, groups: statement
        case _:
            assert_never(statement)


def _write(index: int, value: ir.Expr) -> Run:
    compute = closure(value)

    def run(frame: Frame, groups: list[Group]) -> None:
        frame[index] = compute(frame)

    return run


def _write_counter(store: ir.StoreCounter) -> Run:
    index, cell, compute = store.slot.index, closure(store.cell), closure(store.value)

    def run(frame: Frame, groups: list[Group]) -> None:
        bit = cell(frame)
        if bit != ir.NOWHERE:
            counters = list(frame[index])
            counters[bit] = compute(frame)
            frame[index] = tuple(counters)

    return run


def _require(require: ir.Require, program: Program) -> Run:
    holds = closure(require.condition)

    def run(frame: Frame, groups: list[Group]) -> None:
        if not holds(frame):
            raise failure(require.fault, frame, program)

    return run


def _branch(branch: ir.If, program: Program) -> Run:
    holds, then = closure(branch.condition), runner(branch.then, program)
    if not branch.otherwise:
        return lambda frame, groups: then(frame, groups) if holds(frame) else None
    otherwise = runner(branch.otherwise, program)
    return lambda frame, groups: then(frame, groups) if holds(frame) else otherwise(frame, groups)


def _loop(loop: ir.For, program: Program) -> Run:
    index, domain, body = place(loop.local), members(loop.domain), runner(loop.body, program)

    def run(frame: Frame, groups: list[Group]) -> Exit | None:
        for member in domain(frame):
            frame[index] = member
            if leaving := body(frame, groups):
                return leaving
        return None

    return run


def _offer(offer: ir.Offer) -> Run:
    make, weight, domain = _move_maker(offer), offer.weight, offer.domain
    if domain is None:
        return lambda frame, groups: groups.append(Group(1, weight, 1, frame[:], make))

    if isinstance(domain, ir.Range):
        low, high = closure(domain.low), closure(domain.high)

        def offer_numbers(frame: Frame, groups: list[Group]) -> None:
            if numbers := range(low(frame), high(frame) + 1):
                groups.append(Group(len(numbers), weight, numbers, frame[:], make))

        return offer_numbers

    cells = closure(domain)

    def offer_cells(frame: Frame, groups: list[Group]) -> None:
        if mask := cells(frame):
            groups.append(Group(mask.bit_count(), weight, mask, frame[:], make))

    return offer_cells


def _move_maker(offer: ir.Offer) -> Callable[[Frame, int], RawMove]:
    action = offer.action
    if offer.choices == (offer.local,):
        return lambda frame, member: (action, member)
    choices = [closure(choice) for choice in offer.choices]
    index = None if offer.local is None else place(offer.local)

    def make(frame: Frame, member: int) -> RawMove:
        if index is not None:
            frame[index] = member
        return (action, *[choice(frame) for choice in choices])

    return make
