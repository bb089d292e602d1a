"""A position from the present view alone, in restricted Python, for want of a history."""

from rulerun.search.secret.worlds import World, below
from rulerun.search.sight import FLAG, Sight, is_in_a_pile
from rulerun.search.words import NONE, Words, copy


def guess(sight: Sight, world: World, seat: int, view: Words, position: Words) -> None:
    """Deals the unseen cards at random. Other secrets are as they were last in the world.

    It uses up the view's counts.
    """
    copy(view[: len(position)], position)
    counts, nearest = view[len(position) :], world.positions[world.totals[0]["reached"]]
    for part in sight.parts:
        is_shown = part["counts"] == FLAG and counts[part["secret"]] == 0
        if part["is_lasting"] != 0 and part["seers"] >> seat & 1 == 0 and not is_shown:
            word = part["word"]
            position[word] ^= (position[word] ^ nearest[word]) & part["mask"]
    unseen = 0
    for card in sight.cards:
        unseen += int(not is_in_a_pile(sight, position, card))
    for card in sight.cards:
        if not is_in_a_pile(sight, position, card):
            place = _pile_for(sight, world, seat, counts, below(world, unseen)) + card
            position[place >> 6] |= 1 << (place & 63)
            unseen -= 1


def _pile_for(sight: Sight, world: World, seat: int, counts: Words, drawn: int) -> int:
    """The place of the pile with the `drawn`th free space, or else of one that is not counted."""
    place, found = NONE, 0
    for pile in sight.piles:
        if pile["seers"] >> seat & 1 != 0:
            continue
        if pile["is_counted"] == 0:
            found += 1
            place = int(pile["place"]) if below(world, found) == 0 else place
        elif drawn < counts[pile["secret"]]:
            counts[pile["secret"]] -= 1
            return int(pile["place"])
        else:
            drawn -= int(counts[pile["secret"]])
    return place
