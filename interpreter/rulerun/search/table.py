"""The transposition table of the proof search.

A row is a whole position and then a note, so no two positions can ever be mistaken for each other.
A note holds bounds on the first side's score (0, 1 or 2) and how much work they took; 0 is empty.
"""

from rulerun.search.kernels import Words, copy, digest, same

LOSS, DRAW, WIN = 0, 1, 2

# A position may lie in any of this many rows, of which the cheapest to redo gives way.
WAYS = 4


def score_of(winners: int, ours: int) -> int:
    """The first side's score; `ours` has a bit for each of its seats."""
    return DRAW + int(winners & ours != 0) - int(winners & ~ours != 0)


def lower_of(note: int) -> int:
    return note & 3


def upper_of(note: int) -> int:
    return WIN - (note >> 2 & 3)


def home(table: Words, position: Words) -> int:
    """The first of a position's rows."""
    return ((digest(position) >> 32) * (len(table) // WAYS) >> 31) * WAYS


def recall(table: Words, first: int, position: Words) -> int:
    """The note on a position, given its `home`."""
    for row in range(first, first + WAYS):
        if table[row, -1] == 0:
            break
        if same(position, table[row]):
            return int(table[row, -1])
    return 0


def remember(table: Words, position: Words, lower: int, upper: int, work: int) -> None:
    first = home(table, position)
    chosen = first
    for row in range(first, first + WAYS):
        note = table[row, -1]
        if note == 0 or same(position, table[row]):
            lower, upper = max(lower, lower_of(note)), min(upper, upper_of(note))
            work += note >> 4
            chosen = row
            break
        if note < table[chosen, -1]:
            chosen = row
    copy(position, table[chosen])
    table[chosen, -1] = work << 4 | (WIN - upper) << 2 | lower


def rehash(old: Words, new: Words, start: int, stop: int) -> None:
    for row in range(start, stop):
        note = old[row, -1]
        if note != 0:
            remember(new, old[row, : old.shape[1] - 1], lower_of(note), upper_of(note), note >> 4)
