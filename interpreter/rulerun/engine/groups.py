"""The moves on offer, in groups that are counted at once but written out only when asked for."""

from collections.abc import Callable
from typing import TypeAlias

from rulerun.core.program import RawMove
from rulerun.engine.rng import Rng

# The moves of one `Offer`: how many, the weight of each, their members as a set or a range, and
# what makes a member into a move. A plain tuple, since every move made builds several.
Group: TypeAlias = tuple[int, int, int | range, Callable[[int], RawMove]]


def moves_of(groups: list[Group]) -> list[RawMove]:
    moves: list[RawMove] = []
    for _, _, members, make in groups:
        if isinstance(members, range):
            moves += map(make, members)
            continue
        while members:  # `core.bits.bits`, without the cost of a generator
            lowest = members & -members
            moves.append(make(lowest.bit_length() - 1))
            members ^= lowest
    return moves


def pick(groups: list[Group], rng: Rng) -> RawMove:
    """One move by one draw, each as likely as its weight."""
    total = 0
    for size, weight, _, _ in groups:
        total += size * weight
    ticket = rng.below(total)
    for size, weight, members, make in groups:
        if ticket >= size * weight:
            ticket -= size * weight
        elif isinstance(members, range):
            return make(members[ticket // weight])
        else:
            for _ in range(ticket // weight):
                members &= members - 1
            return make((members & -members).bit_length() - 1)
    raise ValueError("the game is over, so there is no move to pick")
