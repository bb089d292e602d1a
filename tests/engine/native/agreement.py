"""Holds the native engine to the reference engine."""

from collections import Counter

from rulerun import RuleError
from rulerun.core.program import OVER, stage_of, value
from rulerun.engine.native import Totals
from rulerun.engine.native.abi import SEATS_MASK, STAGE_MASK, WINNERS_SHIFT
from rulerun.engine.reference import Reference
from rulerun.engine.rng import stream

SEED = 2**63 + 5


def outcome(call, *arguments):
    """The result of a call, or the diagnostics that it raised."""
    try:
        return call(*arguments)
    except RuleError as error:
        return error.diagnostics


def agree_move_by_move(native, games, limit):
    reference = Reference(native.program)
    for number in range(games):
        position, rng = reference.start(), stream(SEED, number)
        for _ in range(limit):
            moves, head = reference.moves(position), native.pack(position)[0]
            assert native.moves(position) == moves
            assert native.count(position) == len(moves)
            assert native.weights(position) == reference.weights(position)
            assert (head & STAGE_MASK) - 1 == stage_of(position)
            winners = value(position, native.program.verdict.winners)
            assert head >> WINNERS_SHIFT & SEATS_MASK == winners
            if not moves:
                break
            move = reference.random_move(position, rng)
            after = outcome(reference.advance, position, move)
            assert outcome(native.advance, position, move) == after
            if isinstance(after, list):
                break
            position = after[0]


def agree_on_playouts(native, games, limit):
    """From the start, and on from wherever a shorter playout stops."""
    reference = Reference(native.program)
    for number in range(games):
        position, ours, theirs = reference.start(), stream(SEED, number), stream(SEED, number)
        for stretch in (0, number * 3, limit):
            expected = outcome(reference.playout, position, theirs, stretch)
            assert outcome(native.playout, position, ours, stretch) == expected
            if isinstance(expected, list):
                break
            assert ours.state == theirs.state
            position = expected[0]


def reference_totals(program, games, limit):
    reference, outcomes, endings, lengths = Reference(program), Counter(), Counter(), Counter()
    start, scores = reference.start(), Counter()
    for number in games:
        last, length = reference.playout(start, stream(SEED, number), limit)
        lengths[length] += 1
        if stage_of(last) == OVER:
            opening = [start, reference.playout(start, stream(SEED, number), 1)[0]]
            seats = [program.stages[stage_of(p)].player for p in opening if stage_of(p) != OVER]
            first = next((seat for seat in seats if seat is not None), -1)
            outcomes[first, value(last, program.verdict.winners)] += 1
            endings[value(last, program.verdict.ending)] += 1
            for seat, slot in enumerate(program.verdict.scores):
                scores.update({(seat, power): value(last, slot) ** power for power in (1, 2)})
    return Totals(outcomes, endings, lengths, scores)


def agree_on_totals(native, games, limit):
    start, numbers = Reference(native.program).start(), range(3, 3 + games)
    expected = outcome(reference_totals, native.program, numbers, limit)
    assert outcome(native.simulate, start, SEED, numbers, limit) == expected
    return expected
