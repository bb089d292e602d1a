"""Sputnik and its variants in plain Python, from the rules as they are told to players."""

from collections import Counter
from fractions import Fraction

NAMES = ["red", "blue", "green", "yellow", "purple", "white"]
HEIGHTS = ["121", "2332", "13431", "2332", "121"]
SEATS = {
    2: "a5 c1",
    3: "a5 e3 a1",
    4: "a5 c5 c1 a1",
    5: "a5 c5 e3 c1 a1",
    6: "a5 c5 e3 c1 a1 a3",
}


def hexagon(rows):
    """The height of each cell, and its neighbours."""
    heights, places = {}, {}
    for y, row in enumerate(rows):
        for x, height in enumerate(row):
            name = f"{'abcdefg'[x]}{len(rows) - y}"
            heights[name], places[name] = int(height), (2 * x - len(row), y)
    near = {
        a: {b for b, (u, v) in places.items() if (abs(x - u), abs(y - v)) in [(2, 0), (1, 1)]}
        for a, (x, y) in places.items()
    }
    return heights, near


class Sputnik:
    def __init__(self, players=2, rescue="blocked", removable_pads=True, rows=HEIGHTS, seats=None):
        self.names, self.rescue, self.removable_pads = NAMES[:players], rescue, removable_pads
        self.tiles, self.near = hexagon(rows)
        self.pads = dict(zip(self.names, (seats or SEATS[players]).split(), strict=True))
        self.rockets = dict(self.pads)
        self.unmoved, self.out = set(self.names), []
        self.player, self.removing, self.winners = None, False, None
        self.seen = Counter()

    def moves(self):
        if self.player is None:
            return {f"first {name}": Fraction(1, len(self.names)) for name in self.names}
        free = {cell for cell, height in self.tiles.items() if height} - {*self.rockets.values()}
        if self.removing:
            for name in self.unmoved & self.pads.keys():
                free -= self.near[self.pads[name]] - {*self.pads.values()}
            if not self.removable_pads:
                free -= {*self.pads.values()}
            return {f"remove {cell}" for cell in free}
        around = self.near[self.rockets[self.player]]
        moves = {f"fly {cell}" for cell in around & free}
        allowed = self.rescue == "anytime" or (self.rescue == "blocked" and not moves)
        if allowed and self.pads.get(self.player) in free:
            moves |= {f"rescue {cell}" for cell in around if not self.tiles[cell]}
        return moves

    def play(self, move):
        action, cell = move.split()
        self.seen[action] += 1
        if action == "first":
            self.player = cell
        elif action == "remove":
            self.tiles[cell] -= 1
            self.seen["pad removed"] += cell in self.pads.values()
            self.pads = {name: pad for name, pad in self.pads.items() if pad != cell}
            self.pass_turn()
        else:
            self.rockets[self.player] = cell
            self.unmoved.discard(self.player)
            if action == "rescue":
                self.tiles[self.pads.pop(self.player)], self.tiles[cell] = 0, 1
                return self.pass_turn()
            self.removing = True
            if not self.moves():
                self.seen["nothing to remove"] += 1
                self.pass_turn()
        return None

    def pass_turn(self):
        self.removing = False
        while self.winners is None:
            self.player = self.names[(self.names.index(self.player) + 1) % len(self.names)]
            if self.player in self.rockets:
                if self.moves():
                    return
                del self.rockets[self.player]
                self.out.append(self.player)
                self.winners = self.victors()

    def victors(self):
        return set(self.rockets) if len(self.rockets) == 1 else None

    def ranks(self):
        return {name: place for place, name in enumerate([*self.rockets, *self.out[::-1]], 1)}


class SputnikTeams(Sputnik):
    def victors(self):
        sides = [set(self.names[::2]), set(self.names[1::2])]
        flying = [side for side in sides if side & self.rockets.keys()]
        return flying[0] if len(flying) == 1 else None

    def ranks(self):
        return {name: 1 if name in self.winners else 2 for name in self.names}


class SputnikFleets:
    def __init__(self):
        self.tiles, self.near = hexagon(HEIGHTS)
        self.pads = {"red": {"a5", "e3", "a1"}, "blue": {"c5", "c1", "a3"}}
        self.rockets = {name: set(pads) for name, pads in self.pads.items()}
        self.unmoved = {"red", "blue"}
        self.player, self.removing, self.winners = None, False, None

    def moves(self):
        if self.player is None:
            return {f"first {name}": Fraction(1, 2) for name in self.pads}
        free = {cell for cell, height in self.tiles.items() if height}
        free -= self.rockets["red"] | self.rockets["blue"]
        if not self.removing:
            return {f"fly {a} {b}" for a in self.rockets[self.player] for b in self.near[a] & free}
        sheltered = {c for name in self.unmoved for pad in self.pads[name] for c in self.near[pad]}
        return {f"remove {cell}" for cell in free - sheltered}

    def play(self, move):
        match move.split():
            case ["first", name]:
                self.player = name
                return
            case ["fly", start, target]:
                self.rockets[self.player] ^= {start, target}
                self.unmoved.discard(self.player)
                self.removing = True
                if self.moves():
                    return
            case ["remove", cell]:
                self.tiles[cell] -= 1
        mover, self.removing = self.player, False
        self.player = "blue" if mover == "red" else "red"
        if not self.moves():
            self.winners = {mover}
