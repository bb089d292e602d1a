"""The moves on offer, in groups that are counted at once but written out only when asked for."""

from typing import TypeAlias

from rulerun.core.bits import bits
from rulerun.core.program import RawMove
from rulerun.engine.rng import Rng

# The moves of one `Offer`: how many, the weight of each, their members as a set or a range, how
# they all begin, and how far each later choice is from the member. A plain tuple, since every move
# made builds several.
Group: TypeAlias = tuple[int, int, int | range, RawMove, tuple[int, ...]]


def moves_of(groups: list[Group]) -> list[RawMove]:
    moves: list[RawMove] = []
    for _, _, members, start, offsets in groups:
        listed = members if isinstance(members, range) else list(bits(members))
        choices = ([member + offset for member in listed] for offset in offsets)
        moves += [start + rest for rest in zip(*choices, strict=True)] if offsets else [start]
    return moves


def holds(groups: list[Group], move: RawMove) -> bool:
    for _, _, members, start, offsets in groups:
        member = move[-1] - offsets[-1] if offsets else 0
        if move != start + tuple([member + offset for offset in offsets]):
            continue
        if member in members if isinstance(members, range) else members >> member & 1:
            return True
    return False


def pick(groups: list[Group], rng: Rng) -> RawMove:
    """One move by one draw, each as likely as its weight."""
    total = 0
    for size, weight, _, _, _ in groups:
        total += size * weight
    ticket = rng.below(total)
    for size, weight, members, start, offsets in groups:
        if ticket < size * weight:
            member = _nth(members, ticket // weight)
            return start + tuple([member + offset for offset in offsets])
        ticket -= size * weight
    raise ValueError("the game is over, so there is no move to pick")


def _nth(members: int | range, rank: int) -> int:
    if isinstance(members, range):
        return members[rank]
    for _ in range(rank):
        members &= members - 1
    return (members & -members).bit_length() - 1
