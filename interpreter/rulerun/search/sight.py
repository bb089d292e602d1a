"""What a seat sees of packed positions and moves, as a hash, in restricted Python.

It is `core.secrets` again: two keys are equal when the views and the seen moves are.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rulerun.core.program import Program, Secret
from rulerun.engine.native.layout import Layout, counter_size, move_format
from rulerun.search.kernels import stage_of
from rulerun.search.runner import Runner
from rulerun.search.words import Records, Words, mix

# What a hidden run of bits still tells: how many are set, their value (as a term of a total), those
# that are set in another run, or all of them if another bit is set. `END` closes a total.
BITS, VALUE, MASKED, IF_SET, END = range(5)
PART = np.dtype([(name, "i8") for name in ("kind", "start", "mask", "other")])

_RUN = 32  # bits, so that a run never straddles two words


class Sight(NamedTuple):
    """A seat's `parts` are those from `firsts[seat]` up to the next seat's."""

    in_view: Words  # by seat and word: the bits that it always sees
    parts: Records
    firsts: Words
    openings: Words  # by stage: the bits of a move that say who sees the rest
    rows: Words  # by stage: where its openings begin in `seers`
    seers: Words  # by stage and opening: the seats that see the rest
    public: Words  # likewise: the bits of the move that everyone sees


def seen_key(sight: Sight, position: Words, move: int, after: Words, seat: int) -> int:
    """Of a move from a position, and of the view after it."""
    stage = stage_of(position)
    row = sight.rows[stage] + (move & sight.openings[stage])
    key = mix(move if sight.seers[row] >> seat & 1 else move & sight.public[row])
    for word in range(len(after)):
        key = mix(key ^ after[word] & sight.in_view[seat, word])
    total = 0
    for part in sight.parts[sight.firsts[seat] : sight.firsts[seat + 1]]:
        held = _run(after, part["start"]) & part["mask"]
        if part["kind"] == BITS:
            while held != 0:
                held, total = held & held - 1, total + 1
        elif part["kind"] == VALUE:
            total += held
        elif part["kind"] == MASKED:
            key = mix(key ^ held & _run(after, part["other"]))
        elif part["kind"] == IF_SET:
            key = mix(key ^ (held + 1) * (_run(after, part["other"]) & 1))
        else:
            key, total = mix(key ^ total), 0
    return key


def _run(position: Words, start: int) -> int:
    return int(position[start >> 6] >> (start & 63))


def sight_of(runner: Runner) -> Sight:
    program, layout = runner.program, Layout(runner.program)
    in_view, parts, firsts = [], list[tuple[int, int, int, int]](), [0]
    for seat in range(len(program.players)):
        seen = (1 << 64 * layout.words) - 1
        for secret in program.secrets:
            if not secret.seers >> seat & 1:
                hidden = [each for each in _runs(secret, layout) if seen >> each[1] & each[2]]
                left = [(at, start, mask & seen >> start) for at, start, mask in hidden]
                parts += _parts(secret, seat, left, layout)
                seen &= ~sum(mask << start for _, start, mask in left)
        in_view.append(np.frombuffer(seen.to_bytes(8 * layout.words, "little"), np.int64))
        firsts.append(len(parts))
    tables = (np.array(each, np.int64) for each in _move_tables(program))
    return Sight(np.array(in_view), np.array(parts, PART), np.array(firsts, np.int64), *tables)


def _runs(secret: Secret, layout: Layout) -> Iterator[tuple[int, int, int]]:
    """The slot's place in the secret, and the start and mask of each run of bits that it hides."""
    for at, slot in enumerate(secret.slots):
        field = layout.fields[slot.index]
        if slot.shape == "counters":
            size = counter_size(slot)
            cells = (cell for cell in range(field.size // size) if secret.bits >> cell & 1)
            yield from ((at, field.start + n * size, (1 << min(size, 62)) - 1) for n in cells)
        else:
            hidden = field.mask & secret.bits if slot.shape == "set" else field.mask
            for offset in range(0, field.size, _RUN):
                yield at, field.start + offset, hidden >> offset & (1 << _RUN) - 1


def _parts(
    secret: Secret, seat: int, runs: list[tuple[int, int, int]], layout: Layout
) -> Iterator[tuple[int, int, int, int]]:
    for at, start, mask in runs:
        slot = secret.slots[at]
        if slot in secret.counted:
            yield VALUE if slot.shape == "counters" else BITS, start, mask, 0
        if secret.shown:
            offset = start - layout.fields[slot.index].start
            yield MASKED, start, mask, layout.fields[secret.shown[seat].index].start + offset
        if secret.shown_to:
            yield IF_SET, start, mask, layout.fields[secret.shown_to.index].start + seat
    if secret.counted:
        yield END, 0, 0, 0


def _move_tables(program: Program) -> tuple[list[int], list[int], list[int], list[int]]:
    openings, rows, seers, public = [], [], list[int](), []
    for stage in program.stages:
        rows.append(len(seers))
        form = move_format(stage)
        if form is None:  # a move is only its place in the list, so all of it is seen or none
            openings.append(0)
            hiding = [who for action in stage.actions for who in action.seers]
            seers.append(int(np.bitwise_and.reduce([-1, *hiding])))
            public.append(0)
        elif stage.actions and len(by_receiver := stage.actions[0].seers) > 1:
            openings.append(mask := form.choices[0][0].mask)
            seers += (*by_receiver, *[0] * (mask + 1 - len(by_receiver)))
            public += [mask] * (mask + 1)
        else:
            openings.append(form.action.mask)
            seers += (action.seers[0] if action.seers else -1 for action in stage.actions)
            public += [form.action.mask] * len(stage.actions)
    return openings, rows, seers, public
