"""Which illegal move a text most likely means, so that the right rule is given for refusing it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from rulerun.core.program import Position, RawMove, stage_of
from rulerun.engine.reference import Reference
from rulerun.play.transcripts.patterns import Parse

_GUESSES = 4_096  # moves to try for one parse


class Miss(NamedTuple):
    """A parse that fits no legal move. It `is_whole` if it ends where a word does."""

    parse: Parse
    is_whole: bool
    is_declared: bool
    spans_words: bool


def likeliest(
    engine: Reference, position: Position, legal: Sequence[RawMove], misses: Iterable[Miss]
) -> tuple[int, RawMove | None] | None:
    """Where its text ends, and the move, if even an illegal one fits."""
    open_now = {move[0] for move in legal}
    ranked = (
        (rank, miss.parse.end, move)
        for miss in misses
        for rank, move in _ranked(engine, position, miss, miss.parse.pattern.action in open_now)
    )
    best = max(ranked, key=lambda each: each[0], default=None)
    return best[1:] if best else None


def _ranked(
    engine: Reference, position: Position, miss: Miss, is_open: bool
) -> Iterator[tuple[tuple[int, ...], RawMove | None]]:
    """The more rules a move meets before it breaks one, the likelier it is."""
    (pattern, end, said), program = miss.parse, engine.program
    action = program.stages[stage_of(position)].actions[pattern.action]
    given = {hole.choice: [value] for hole, value in said}
    domains = [
        given.get(place)
        or [
            value
            for value in range(choice.local.low, choice.local.high + 1)[:_GUESSES]
            if choice.sort != "cell" or value in program.board.by_bit
        ]
        for place, choice in enumerate(action.choices, 1)
    ]
    yield (miss.is_whole, False, miss.is_declared, False, 0, -1), None
    for move in pattern.fitting(
        said, position, islice(product([pattern.action], *domains), _GUESSES)
    ):
        if guard := engine.refusal(position, move):
            # Two words are one move only if the first is a good first choice; else they are two.
            is_one_move = miss.spans_words and guard.choice != 0
            met = action.guards.index(guard)
            yield (miss.is_whole, is_one_move, miss.is_declared, is_open, end, met), move
