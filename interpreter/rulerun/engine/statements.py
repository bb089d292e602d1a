"""The meaning of each statement of the core IR, as a Python closure over a frame."""

from collections.abc import Callable
from typing import Any, TypeAlias, assert_never

from rulerun.core import ir
from rulerun.core.facts import locals_in, slots_in
from rulerun.core.meaning import Closure, Frame, closure, members
from rulerun.core.program import Program, RawMove
from rulerun.engine.groups import Group
from rulerun.engine.naming import value_name

Exit: TypeAlias = ir.Goto | ir.Finish

# Changes the frame, adds to the groups on offer, and says how it left, if it did.
Run: TypeAlias = Callable[[Frame, list[Group]], Exit | None]


def place(local: ir.Local) -> int:
    """Where a frame holds a local."""
    return -1 - local.index


def runner(block: ir.Block, program: Program) -> Run:
    # Most statements write one item, which the loop does itself to save a call. Item 0 is the
    # stage, which none writes, so 0 marks the other statements.
    steps: list[tuple[int, Any]] = [_step(statement, program) for statement in block]
    if len(steps) == 1 and not steps[0][0]:
        only: Run = steps[0][1]
        return only

    def run(frame: Frame, groups: list[Group]) -> Exit | None:
        for index, step in steps:
            if index:
                frame[index] = step(frame)
            elif leaving := step(frame, groups):
                return leaving  # type: ignore[no-any-return]
        return None

    return run


def failure(fault: ir.Fault, frame: Frame, program: Program) -> Exception:
    """The error for a fault, with its details as they are in `frame`."""
    details = [value_name(program, sort, closure(expr)(frame)) for sort, expr in fault.details]
    return fault.code.error(fault.span, fault.message.format(*details), fault.hint)


def _step(statement: ir.Stmt, program: Program) -> tuple[int, Closure | Run]:
    match statement:
        case ir.Bind(local, value):
            return place(local), closure(value)
        case ir.Store(slot, value):
            return slot.index, closure(value)
        case ir.StoreCounter():
            return 0, _write_counter(statement)
        case ir.Require():
            return 0, _require(statement, program)
        case ir.If():
            return 0, _branch(statement, program)
        case ir.For():
            return 0, _loop(statement, program)
        case ir.Offer():
            return 0, _offer(statement)
        case ir.Goto() | ir.Finish():
            return 0, lambda frame, groups: statement
        case _:
            assert_never(statement)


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
    maker, weight, domain = _move_maker(offer), offer.weight, offer.domain
    if domain is None:
        return lambda frame, groups: groups.append((1, weight, 1, maker(frame)))

    if isinstance(domain, ir.Range):
        low, high = closure(domain.low), closure(domain.high)

        def offer_numbers(frame: Frame, groups: list[Group]) -> None:
            if numbers := range(low(frame), high(frame) + 1):
                groups.append((len(numbers), weight, numbers, maker(frame)))

        return offer_numbers

    cells = closure(domain)

    def offer_cells(frame: Frame, groups: list[Group]) -> None:
        if mask := cells(frame):
            groups.append((mask.bit_count(), weight, mask, maker(frame)))

    return offer_cells


def _move_maker(offer: ir.Offer) -> Callable[[Frame], Callable[[int], RawMove]]:
    """From the frame at the time of an offer, what makes each member into a move."""
    action = offer.action
    if offer.choices == (offer.local,):

        def member_alone(member: int) -> RawMove:
            return action, member

        return lambda frame: member_alone

    choices = [closure(choice) for choice in offer.choices]
    if offer.local is None:

        def only_move(frame: Frame) -> Callable[[int], RawMove]:
            move = (action, *[choice(frame) for choice in choices])
            return lambda member: move

        return only_move

    index = place(offer.local)
    read = [{*slots_in(each), *(-1 - i for i in locals_in(each))} for each in offer.choices]
    if offer.choices[-1:] == (offer.local,) and not any(index in each for each in read[:-1]):
        earlier = choices[:-1]

        def member_last(frame: Frame) -> Callable[[int], RawMove]:
            start = (action, *[choice(frame) for choice in earlier])
            return lambda member: (*start, member)

        return member_last

    needed = set().union(*read)

    def member_anywhere(frame: Frame) -> Callable[[int], RawMove]:
        offered = {at: frame[at] for at in needed}  # enclosing loops go on to change their locals

        def make(member: int) -> RawMove:
            own = offered | {index: member}
            return (action, *[choice(own) for choice in choices])

        return make

    return member_anywhere
