"""The transposition table of the proof search.

It keeps whole positions, so no two can ever be mistaken for each other. Beside each is a note, from
the lowest bit up: two bounds on the first side's score, a part of the position's digest that saves
most comparisons, and how much work the bounds took. A note of 0 marks an empty row.
"""

from typing import NamedTuple

from rulerun.search.kernels import NONE, Words, copy, digest, same

LOSS, DRAW, WIN = 0, 1, 2

# A position may lie in any of this many rows, of which the cheapest to redo gives way.
WAYS = 4

_TAG = (2**20 - 1) << 4
_WORK_SHIFT = 24
_MOST_WORK = 2**38


class Table(NamedTuple):
    notes: Words
    positions: Words


def score_of(winners: int, ours: int) -> int:
    """The first side's score; `ours` has a bit for each of its seats."""
    return DRAW + int(winners & ours != 0) - int(winners & ~ours != 0)


def lower_of(note: int) -> int:
    return note & 3


def upper_of(note: int) -> int:
    return WIN - (note >> 2 & 3)


def answer(note: int, target: int) -> int:
    """The bound that shows whether the target is reached, or `NONE`."""
    if lower_of(note) >= target:
        return lower_of(note)
    return upper_of(note) if upper_of(note) < target else NONE


def home(table: Table, key: int) -> int:
    """The first row for a position with this digest."""
    return ((key >> 32) * (len(table.notes) // WAYS) >> 31) * WAYS


def recall(table: Table, key: int, position: Words) -> int:
    """The note on a position, or 0."""
    first = home(table, key)
    for row in range(first, first + WAYS):
        note = int(table.notes[row])
        if (note ^ key) & _TAG == 0 and same(position, table.positions[row]):
            return note
    return 0


def remember(table: Table, position: Words, lower: int, upper: int, work: int) -> None:
    key = digest(position)
    chosen = first = home(table, key)
    for row in range(first, first + WAYS):
        note = int(table.notes[row])
        if (note ^ key) & _TAG == 0 and same(position, table.positions[row]):
            lower, upper = max(lower, lower_of(note)), min(upper, upper_of(note))
            work += note >> _WORK_SHIFT
            chosen = row
            break
        if note < table.notes[chosen]:
            chosen = row
    copy(position, table.positions[chosen])
    bounds = (WIN - upper) << 2 | lower
    table.notes[chosen] = min(work, _MOST_WORK) << _WORK_SHIFT | key & _TAG | bounds


def rehash(old: Table, new: Table, start: int, stop: int) -> None:
    for row in range(start, stop):
        note = int(old.notes[row])
        if note != 0:
            remember(new, old.positions[row], lower_of(note), upper_of(note), note >> _WORK_SHIFT)
