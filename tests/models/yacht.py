"""Yacht, the traditional game of twelve rounds, with the scores of Wikipedia's "Yacht (dice game)".

A position is `{"dice": (1, 1, 4), "throws": 1, (seat, "total"): 30, (seat, "used"): frozenset}`.
"dice" is sorted: all five after a throw, and only those kept before one. "throws" counts those
made this turn, and "used" holds names from `CATEGORIES`. Both start afresh once a turn is scored.

Seat 0 starts, and a turn opens with a throw of all five dice. Up to twice the player may throw
one or more again, even dice kept before. They may score after any throw, in any unused category,
for 0 if it does not fit. There is no bonus. The highest total wins, and a tie of all the players
is a draw; leaders who tie ahead of others win together. One player alone wins on finishing.

OpenSpiel's yacht adds the fifth die to four of a kind, and takes five alike as a full house. A test
compares all its other scores with these.
"""

import copy
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from tests.models.turns import DRAW, Side

NUMBERS = ("ones", "twos", "threes", "fours", "fives", "sixes")
OTHERS = ("choice", "four_of_a_kind", "full_house", "little_straight", "big_straight", "yacht")
CATEGORIES = NUMBERS + OTHERS


def score(category, dice):
    """Five alike are no full house. They are four of a kind, which scores only those four."""
    counts = Counter(dice)
    [(commonest, most)] = counts.most_common(1)
    return {
        **{name: face * counts[face] for face, name in enumerate(NUMBERS, 1)},
        "choice": sum(dice),
        "four_of_a_kind": 4 * commonest * (most >= 4),
        "full_house": sum(dice) * (sorted(counts.values()) == [2, 3]),
        "little_straight": 30 * (sorted(dice) == [1, 2, 3, 4, 5]),
        "big_straight": 30 * (sorted(dice) == [2, 3, 4, 5, 6]),
        "yacht": 50 * (most == 5),
    }[category]


class Yacht(Side):
    def __init__(self, players=2):
        self.dice, self.thrown = (), 0
        self.cards = [{}] * players

    @property
    def is_chance(self):
        return len(self.dice) < 5 and self.winners is None

    @property
    def position(self):
        position = {"dice": self.dice, "throws": self.thrown}
        for seat, card in enumerate(self.cards):
            position |= {(seat, "total"): sum(card.values()), (seat, "used"): frozenset(card)}
        return position

    @property
    def winners(self):
        if len(self.cards[-1]) < len(CATEGORIES):
            return None
        totals = [sum(card.values()) for card in self.cards]
        leaders = {seat for seat, total in enumerate(totals) if total == max(totals)}
        return DRAW if len(leaders) == len(totals) > 1 else leaders

    def throws(self):
        for dice, chance in _odds(5 - len(self.dice)):
            yield self._with(dice=tuple(sorted(self.dice + dice)), thrown=self.thrown + 1), chance

    def moves(self):
        if self.thrown < 3:
            keeps = {kept for count in range(5) for kept in combinations(self.dice, count)}
            yield from (self._with(dice=kept) for kept in sorted(keeps))
        for category in CATEGORIES:
            if category not in self.cards[self.player]:
                cards = list(self.cards)
                cards[self.player] = cards[self.player] | {category: score(category, self.dice)}
                following = (self.player + 1) % len(cards)
                yield self._with(cards=cards, player=following, dice=(), thrown=0)

    def pick(self, ends, rng):
        """Often keeps the commonest face, since random play seldom fills the rare categories."""
        alike = [end for end in ends if len(set(end.dice)) == 1]
        if alike and rng.random() < 0.5:
            return max(alike, key=lambda end: len(end.dice))
        return rng.choice(ends)

    def _with(self, **changes):
        after = copy.copy(self)
        vars(after).update(changes)
        return after


@cache
def _odds(count):
    ways = Counter(tuple(sorted(dice)) for dice in product(range(1, 7), repeat=count))
    return [(dice, Fraction(n, 6**count)) for dice, n in ways.items()]
