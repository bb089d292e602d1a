"""The last pass: measures an optimised program, for the engines to size their buffers by.

Takes a program; gives the same one with `most_moves` and its bounds on steps filled in. They come
from the worst case, in which every set is as large as it could be. For

    choose: |
      origin in my stone                  64 rounds, on a board of 64 cells
      target in ray(origin)               64 moves in each

there are at most 4,096 moves, which take some 10,000 steps to list. The worst case may be far from
any real position, so it refuses nothing: it only tells the native engine whether it must count
steps as it plays (`core.steps`). What is refused here is a program too large to run at all.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter

from rulerun import limits
from rulerun.core import blocks, ir
from rulerun.core.facts import children, domain_parts, domain_size, facts, steps_per_cell
from rulerun.core.program import Program
from rulerun.core.steps import MOST_MOVES, MOVE_STEPS, block_steps, round_steps
from rulerun.diagnostics import Span, past_limit


def measure(program: Program) -> Program:
    """Raises `RuleError` if the program has too many operations."""
    check_size(*_blocks(program))
    moves = max(1, *(_most_moves(stage.moves) for stage in program.stages))
    making, listing = _worst_move(program)
    return replace(
        program,
        most_moves=min(moves, MOST_MOVES),
        listing_steps=listing if listing < limits.WORK.value else None,
        may_run_out=making + listing > limits.WORK.value,
    )


def check_size(*parts: tuple[ir.Block, Span]) -> None:
    """The error points at the largest statement, or else at the span of its block."""
    if sum(blocks.size(block) for block, _ in parts) > limits.EXPANSION.value:
        block, span = max(parts, key=lambda part: blocks.size(part[0]))
        largest = max(block, key=lambda statement: blocks.size((statement,)))
        hint = "this is the largest rule; each is written out once for every player"
        raise past_limit(largest.span or span, limits.EXPANSION, hint)


def _blocks(program: Program) -> Iterator[tuple[ir.Block, Span]]:
    yield program.setup, program.stages[0].span
    yield _evaluating(program), program.stages[0].span
    yield from ((routine.body, routine.span) for routine in program.routines)
    for stage in program.stages:
        yield from ((block, stage.span) for block in (stage.moves, stage.stuck, stage.end))
        yield from ((action.effect, action.span) for action in stage.actions)


def _evaluating(program: Program) -> ir.Block:
    """Statements that cost what the hint does."""
    return tuple(ir.Store(program.verdict.ending, each) for each in program.evaluation)


def _worst_move(program: Program) -> tuple[int, int]:
    """The most steps that making a move can take, and then listing the next ones."""

    calling: list[int] = []

    @cache
    def in_routine(index: int) -> int:
        if index in calling or len(calling) >= limits.LOOKAHEAD.value // 2:
            return limits.WORK.value + 1
        calling.append(index)
        steps = worst(program.routines[index].body)
        calling.pop()
        return steps

    @cache
    def in_loops(expr: ir.Expr) -> int:
        if not facts(expr).has_loop:
            return 0
        if isinstance(expr, ir.Loop):
            most = facts(expr).most if isinstance(expr, ir.Reach) else _rounds(expr.domain)
            rounds = most * (round_steps(expr) + in_loops(expr.body))
            return rounds + sum(map(in_loops, domain_parts(expr.domain)))
        own = steps_per_cell(expr) * facts(expr).most if isinstance(expr, ir.Flood) else 0
        own += in_routine(expr.routine) if isinstance(expr, ir.Call) else 0
        return own + sum(map(in_loops, children(expr)))

    def in_statements(block: ir.Block) -> int:
        total = 0
        for statement in block:
            total += sum(map(in_loops, blocks.operands(statement)))
            if isinstance(statement, ir.If):
                total += max(in_statements(statement.then), in_statements(statement.otherwise))
            elif isinstance(statement, ir.For):
                each = round_steps(statement) + in_statements(statement.body)
                total += _rounds(statement.domain) * each
        return total

    def worst(block: ir.Block) -> int:
        return block_steps(block) + in_statements(block)

    making, listing, stuck = worst(_evaluating(program)), 0, 0
    for stage in program.stages:
        end, search = worst(stage.end), worst(stage.moves)
        making = max([making, *(worst(action.effect) + end for action in stage.actions)])
        listing = max(listing, search + MOVE_STEPS * _most_moves(stage.moves))
        stuck = max(stuck, search + worst(stage.stuck) + end)
    return making + _most_stuck(program) * stuck, listing


def _most_stuck(program: Program) -> int:
    """How many `stuck` rules can run with no move between."""
    onward = {index: blocks.next_stages(stage.stuck) for index, stage in enumerate(program.stages)}
    longest: dict[int, int] = {}
    try:
        for index in TopologicalSorter(onward).static_order():
            longest[index] = 1 + max((longest[each] for each in onward[index]), default=0)
    except CycleError:
        if any(_changes(stage.stuck) or _changes(stage.end) for stage in program.stages):
            return limits.STUCK.value
        # Once round forgets choices, and twice round is endless, which is a fault in any case.
        return 2 * len(program.stages)
    return max(longest.values())


def _changes(block: ir.Block) -> bool:
    """Whether it may change a position from which the game goes on."""
    if block and isinstance(block[-1], ir.Finish) and not blocks.next_stages(block):
        return False
    return any(
        _changes(each.then) or _changes(each.otherwise)
        if isinstance(each, ir.If)
        else blocks.slots_written((each,))
        for each in block
    )


def _most_moves(block: ir.Block) -> int:
    total = 0
    for statement in block:
        if isinstance(statement, ir.If):
            total += max(_most_moves(statement.then), _most_moves(statement.otherwise))
        elif isinstance(statement, ir.For):
            total += _rounds(statement.domain) * _most_moves(statement.body)
        elif isinstance(statement, ir.Offer):
            total += 1 if statement.domain is None else _rounds(statement.domain)
    return total


def _rounds(domain: ir.Domain) -> int:
    """As `domain_size`, but it sees that `n + 1..n + 3` is three numbers."""
    if isinstance(domain, ir.Range):
        (low, first), (high, last) = _offset(domain.low), _offset(domain.high)
        if low is high:
            return max(0, last - first + 1)
    return domain_size(domain)


def _offset(number: ir.Expr) -> tuple[ir.Expr, int]:
    """The number as another one plus a constant."""
    match number:
        case ir.Arithmetic("+", base, ir.Const(by)) | ir.Arithmetic("+", ir.Const(by), base):
            return base, by
        case ir.Arithmetic("-", base, ir.Const(by)):
            return base, -by
    return number, 0
