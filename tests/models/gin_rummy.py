"""Gin rummy, from the rules at pagat.com, with bonuses of 25. OpenSpiel counts the deadwood.

OpenSpiel's own game lets a card that was taken be discarded at once, allows a knock after the last
discard, and gives no undercut for equal deadwood.
"""

from collections import Counter
from itertools import combinations

import pyspiel

from tests.models.spiel_secrets import RANKS, SUITS, evenly, leaders

RANKS = ["ace", *RANKS[:-1]]
NAMES = [f"{rank}_{suit}" for suit in SUITS for rank in RANKS]  # a card is its place here
OTHER = {"first": "second", "second": "first"}
_UTILS = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)


def deadwood(cards):
    return _UTILS.min_deadwood(sorted(cards))


def points(cards):
    return sum(min(card % 13 + 1, 10) for card in cards)


def is_meld(cards):
    is_run = min(cards) // 13 == max(cards) // 13 and max(cards) - min(cards) + 1 == len(cards)
    return len(cards) >= 3 and (is_run or is_set(cards))


def is_set(cards):
    return len({card % 13 for card in cards}) == 1


class GinRummy:
    def __init__(self):
        self.stock, self.hands = set(range(52)), {"first": set(), "second": set()}
        self.owed = ["first", "second"] * 10 + [None]  # who is dealt to next; None is the upcard
        self.turn, self.phase = "first", "offer"
        self.upcard = self.taken = self.knocker = self.winners = None
        self.melds, self.memory, self.seen = [], {"first": [], "second": []}, Counter()

    @property
    def player(self):
        return None if self.owed else self.turn

    @property
    def hand(self):
        return self.hands[self.turn]

    def knowledge(self):
        return tuple(self.memory[self.turn])

    def scores(self):
        return self.result

    def moves(self):
        if self.owed:
            to = f"{self.owed[0]} " if self.owed[0] else ""
            return evenly(f"deal {to}{NAMES[card]}" for card in self.stock)
        if self.phase in ("offer", "draw"):
            return {"take", "pass" if self.phase == "offer" else "draw"}
        if self.phase == "discard":
            free = self.hand - {self.taken}
            knocks = {f"knock {NAMES[card]}" for card in free if deadwood(self.hand - {card}) <= 10}
            return knocks | {f"discard {NAMES[card]}" for card in free}
        if self.turn == self.knocker:
            melds = self.possible_melds().items()
            moves = {move for move, meld in melds if deadwood(self.hand - meld) <= 10}
            return moves | ({"done"} if points(self.hand) <= 10 else set())
        fits = [card for card in self.hand if self.hands[self.knocker] and self.extended_by(card)]
        return {"done", *self.possible_melds(), *(f"lay_off {NAMES[card]}" for card in fits)}

    def possible_melds(self):
        melds = {
            f"run {NAMES[low]} {NAMES[high]}": set(range(low, high + 1))
            for low, high in combinations(sorted(self.hand), 2)
        }
        for at, rank in enumerate(RANKS):
            melds[f"set {rank}"] = {card for card in self.hand if card % 13 == at}
        return {move: m for move, m in melds.items() if m and m <= self.hand and is_meld(m)}

    def extended_by(self, card):
        """A run if there is one, since that may let another card follow."""
        return min((m for m in self.melds if is_meld(m | {card})), key=is_set, default=None)

    def play(self, move):
        verb, *rest = move.split()
        card = NAMES.index(rest[-1]) if rest and rest[-1] in NAMES else None
        self.seen[verb] += 1
        for name, memory in self.memory.items():
            memory.append("a card" if self.owed[:1] == [OTHER[name]] else move)
        match verb:
            case "deal":
                self.stock.remove(card)
                if receiver := self.owed.pop(0):
                    self.hands[receiver].add(card)
                else:
                    self.upcard = card
            case "pass" if self.turn == "first":
                self.turn = "second"
            case "pass":
                self.turn, self.phase, self.owed = "first", "discard", ["first"]
            case "draw":
                self.phase, self.owed, self.taken = "discard", [self.turn], None
            case "take":
                self.phase, self.taken = "discard", self.upcard
                self.hand.add(self.upcard)
            case "discard":
                self.hand.remove(card)
                self.turn, self.phase, self.upcard = OTHER[self.turn], "draw", card
                if len(self.stock) == 2:
                    self.finish(0)
            case "knock":
                self.hand.remove(card)
                self.phase, self.knocker = "meld", self.turn
            case "run" | "set":
                meld = self.possible_melds()[move]
                self.hand.difference_update(meld)
                self.melds += [meld] * (self.turn == self.knocker)
            case "lay_off":
                self.hand.remove(card)
                self.extended_by(card).add(card)
            case "done" if self.turn == self.knocker:
                self.turn = OTHER[self.turn]
                self.memory[self.turn].append(sorted(self.hands[self.knocker]))
            case "done":
                own, other = points(self.hands[self.knocker]), points(self.hand)
                how = "gin" if own == 0 else "undercut" if other <= own else "plain knock"
                self.seen[how] += 1
                self.finish(own - other - {"gin": 25, "undercut": -25, "plain knock": 0}[how])

    def finish(self, gain):
        self.result = {self.turn: gain, OTHER[self.turn]: -gain}
        self.winners = leaders(self.result)


def sensibly(model, moves):
    """Random players hardly ever get to knock. These sometimes hold on, in the hope of gin."""
    if model.owed or model.phase == "meld":
        return set(moves) - {"done"} or moves
    if model.phase != "discard":
        best = min(deadwood(model.hand - {card} | {model.upcard}) for card in model.hand)
        return {"take"} if best < deadwood(model.hand) - 3 else moves - {"take"}
    left = {move: deadwood(model.hand - {NAMES.index(move.split()[1])}) for move in moves}
    best = {move for move in moves if left[move] == min(left.values())}
    is_patient = model.upcard % 2 and min(left.values()) > 0
    return {move for move in best if move.startswith("discard" if is_patient else "knock")} or best
