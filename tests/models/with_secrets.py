"""Three games with secrets in plain Python, written from their printed rulebooks."""

from collections import Counter
from fractions import Fraction

from tests.models.sputnik import HEIGHTS, NAMES, SEATS, hexagon

GOODS = {  # copies, sort, price, and the sort for each of which it is worth 2 more
    "Plum": (4, "fruit", 2, None),
    "Melon": (2, "fruit", 4, None),
    "Leek": (4, "greens", 2, None),
    "Pumpkin": (3, "greens", 3, None),
    "Egg": (3, "dairy", 3, None),
    "Jam": (2, "cooked", 0, "fruit"),
    "Soup": (2, "cooked", 0, "greens"),
    "Cake": (2, "cooked", 1, "dairy"),
    "Hamper": (2, "craft", 1, "cooked"),
}


class Scripted:
    """`script` is the game: it yields the legal moves, is sent one, and returns the winners."""

    def __init__(self, names):
        self.names, self.player, self.winners, self.seen = names, None, None, Counter()
        self._script = self.script()
        self._moves = next(self._script)

    def moves(self):
        return self._moves

    def play(self, move):
        self.seen[move.split()[0]] += 1
        try:
            self._moves = self._script.send(move.split())
        except StopIteration as end:
            self.winners = set(end.value)

    def choose(self, action, choices):
        return (yield {f"{action} {each}" for each in choices})[-1]

    def rounds(self, first=0):
        while True:
            yield from self.names[first:] + self.names[:first]


class CardGame(Scripted):
    def __init__(self, players):
        super().__init__(["ann", "bo", "cy", "di"][:players])

    def deal(self, cards, each):
        self.deck, self.hands = cards, {name: [] for name in self.names}
        for name in self.names * each:
            yield from self.draw(name)

    def draw(self, name):
        if self.deck:
            move = yield {f"deal {name} {card}": Fraction(1, len(self.deck)) for card in self.deck}
            self.deck.remove(move[-1])
            self.hands[name].append(move[-1])


def _own(pile, held, viewer, shown=()):
    return {
        (pile, name): [card if name == viewer or card in shown else None for card in cards]
        for name, cards in held.items()
    }


class Cairns(CardGame):
    is_cooperative = True

    def __init__(self, players, goal):
        self.goal, self.cairns, self.rubble, self.shown = goal, [], [], []
        super().__init__(players)

    def script(self):
        rocks = "slate", "chalk", "flint"
        yield from self.deal([f"{rock}_{height}" for rock in rocks for height in range(1, 7)], 3)
        for name in self.rounds():
            self.player, hand = name, self.hands[name]
            if not hand:
                continue
            action, card = yield {
                *(f"stack {card}" for card in hand if self.gap(card) > 0),
                *(f"drop {card}" for card in hand),
                *(f"signal {card}" for card in hand if len(self.shown) < 3),
            }
            if action == "signal":
                self.shown.append(card)
                continue
            hand.remove(card)
            (self.cairns if action == "stack" else self.rubble).append(card)
            yield from self.draw(name)
            if len(self.cairns) >= self.goal:
                return self.names
            if not any(self.hands.values()):
                break
        return []

    def gap(self, card):
        """How much higher it is than its cairn."""
        rock, height = card.split("_")
        return int(height) - max((int(c[-1]) for c in self.cairns if rock in c), default=0)

    def sight(self, viewer):
        return {
            ("quarry", None): [None] * len(self.deck),
            ("cairns", None): self.cairns,
            ("rubble", None): self.rubble,
        } | _own("hand", self.hands, viewer, self.shown)


class FarmersMarket(CardGame):
    def script(self):
        self.kept, self.stalls = ({name: [] for name in self.names} for _ in range(2))
        cards = [f"{name}_{n + 1}" for name, (copies, *_) in GOODS.items() for n in range(copies)]
        yield from self.deal(cards, 5)
        for _ in range(5):
            for name in self.names:
                self.player = name
                card = yield from self.choose("pick", self.hands[name])
                self.hands[name].remove(card)
                self.kept[name].append(card)
            for name in self.names:
                self.stalls[name].append(self.kept[name].pop())
            self.hands = {name: self.hands[self.names[n - 1]] for n, name in enumerate(self.names)}
        scores = self.scores()
        best = [name for name in self.names if scores[name] == max(scores.values())]
        return [] if best == self.names else best

    def scores(self):
        def worth(stall):
            goods = [GOODS[card.partition("_")[0]] for card in stall]
            sorts = Counter(sort for _, sort, _, _ in goods)
            return sum(price + 2 * sorts[likes] for _, _, price, likes in goods)

        return {name: worth(stall) for name, stall in self.stalls.items()}

    def sight(self, viewer):
        return (
            {("deck", None): [None] * len(self.deck)}
            | {("stall", name): stall for name, stall in self.stalls.items()}
            | _own("hand", self.hands, viewer)
            | _own("kept", self.kept, viewer)
        )


class SecretSputnik(Scripted):
    def __init__(self, players):
        names = NAMES[:players]
        self.tiles, self.near = hexagon(HEIGHTS)
        self.pads = dict(zip(names, SEATS[players].split(), strict=True))
        self.rockets, self.aims = dict(self.pads), dict.fromkeys(names)
        self.unmoved, self.out = set(names), []
        super().__init__(names)

    def script(self):
        _, first = yield {f"first {name}": Fraction(1, len(self.names)) for name in self.names}
        for name in self.rounds(self.names.index(first)):
            if len(self.rockets) == 1:
                break
            if name in self.rockets:
                self.player = name
                yield from self.turn(name)
        return self.rockets

    def turn(self, name):
        around = self.near[self.rockets[name]]
        space = {cell for cell in around if not self.tiles[cell]}
        if flights := around & self.free():
            self.rockets[name] = yield from self.choose("fly", flights)
            self.unmoved.discard(name)
            yield from self.removal(name)
        elif space and self.pads.get(name) in self.free():
            self.rockets[name] = yield from self.choose("rescue", space)
            self.tiles[self.pads.pop(name)], self.tiles[self.rockets[name]] = 0, 1
            self.unmoved.discard(name)
        else:
            del self.rockets[name]
            self.out.append(name)

    def removal(self, name):
        waiting = self.unmoved & self.pads.keys()
        sheltered = {cell for each in waiting for cell in self.near[self.pads[each]]}
        if not (spots := self.free() - (sheltered - {*self.pads.values()})):
            return
        self.aims[name] = yield from self.choose("remove", spots)
        if all(self.aims[each] for each in self.rockets):
            for each in self.rockets:
                cell, self.aims[each] = self.aims[each], None
                if cell in self.free():
                    self.tiles[cell] -= 1
                    self.pads = {owner: pad for owner, pad in self.pads.items() if pad != cell}
                else:
                    self.seen["missed"] += 1

    def free(self):
        return {cell for cell, height in self.tiles.items() if height} - {*self.rockets.values()}

    def ranks(self):
        return {name: place for place, name in enumerate([*self.rockets, *self.out[::-1]], 1)}

    def sight(self, viewer):
        return {("aim", name): [aim if name == viewer else None] for name, aim in self.aims.items()}
