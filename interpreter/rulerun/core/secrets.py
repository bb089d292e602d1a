"""Who sees what: a position, and a move, as one seat sees them.

A **view** is a position in which all that the seat cannot see is blank, followed by one number for
each of `Program.secrets`: how many cards or pieces were blanked, or 1 for a variable that was. So
whatever draws or observes a position can be given a view. A game without secrets adds nothing.

What a seat *knows* is not one view but all that it has seen: each `seen_move`, and the view after.
"""

from itertools import islice
from typing import TypeAlias

from rulerun.core.bits import bits, mask_of
from rulerun.core.ir import Slot
from rulerun.core.program import Position, Program, RawMove, Secret, value

# A move in which each choice that the seat does not see is None.
SeenMove: TypeAlias = tuple[int | None, ...]


def view(program: Program, position: Position, seat: int | None) -> Position:
    """With no seat, it is what all the players see alike."""
    if not program.secrets:
        return position
    seen, unseen = list(position[: len(program.slots) + 1]), []
    watchers = range(len(program.players)) if seat is None else [seat]
    for secret in program.secrets:
        hidden = 0
        for each in watchers:
            hidden |= _hidden_from(secret, position, each)
        count = 0
        for slot in secret.slots if hidden else ():
            seen[slot.index], blanked = _blank(slot, seen[slot.index], hidden, secret)
            count += blanked if slot in secret.counted else 0
        unseen.append(int(hidden != 0) if secret.kind == "variable" else count)
    return (*seen, *unseen)


def cards_in_view(program: Program, position: Position, seat: int | None) -> int:
    seen = view(program, position, seat)
    return sum(value(seen, pile.slot) for pile in program.deck.piles)


def unseen(program: Program, position: Position) -> dict[Secret, int]:
    """How much of each secret a view leaves out. Of a true position, nothing."""
    counts = position[len(program.slots) + 1 :]
    pairs = zip(program.secrets, counts, strict=False)
    return {secret: count for secret, count in pairs if isinstance(count, int) and count}


def supposed(program: Program, seen: Position) -> Position:
    """A position that a view could be of, as far as cards go: the hidden ones fill their piles."""
    items, free = list(seen[: len(program.slots) + 1]), program.deck.mask
    for pile in program.deck.piles:
        free &= ~value(seen, pile.slot)
    cards = iter(bits(free))
    for secret, count in unseen(program, seen).items():
        if secret.kind == "pile":
            [slot] = secret.slots
            items[slot.index] = value(seen, slot) | mask_of(islice(cards, count))
    return tuple(items)


def seen_move(program: Program, stage: int, move: RawMove, seat: int | None) -> SeenMove:
    """With no seat, it is what all the players see alike."""
    action = program.stages[stage].actions[move[0]]
    if not action.seers:
        return move
    is_by_receiver = len(action.seers) > 1
    seers = action.seers[move[1] if is_by_receiver else 0]
    watchers = (1 << len(program.players)) - 1 if seat is None else 1 << seat
    if not watchers & ~seers:
        return move
    public = 1 + is_by_receiver
    return (*move[:public], *[None] * (len(move) - public))


def _hidden_from(secret: Secret, position: Position, seat: int) -> int:
    """The bits that the seat does not see."""
    if secret.seers >> seat & 1:
        return 0
    if secret.shown_to and value(position, secret.shown_to) >> seat & 1:
        return 0
    return secret.bits & ~(value(position, secret.shown[seat]) if secret.shown else 0)


def _blank(
    slot: Slot, held: int | tuple[int, ...], hidden: int, secret: Secret
) -> tuple[int | tuple[int, ...], int]:
    """What is left of a slot's value, and how much was taken from it."""
    if isinstance(held, tuple):
        kept = tuple(slot.start if hidden >> bit & 1 else each for bit, each in enumerate(held))
        return kept, sum(held) - sum(kept)
    if slot.shape == "set" and secret.kind != "variable":
        return held & ~hidden, (held & hidden).bit_count()
    return slot.start, 0
