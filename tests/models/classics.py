"""Plain models of the classics that OpenSpiel lacks, or ends by other rules."""

from collections import Counter
from fractions import Fraction
from math import comb


def name(x, y):
    return f"{'abcdefgh'[x - 1]}{y}"


def place(cell):
    return "abcdefgh".index(cell[0]) + 1, int(cell[1:])


class Duel:
    """Two players who take turns."""

    names = ()

    def __init__(self):
        self.seat, self.winners, self.seen = 0, None, Counter()

    @property
    def player(self):
        return self.names[self.seat]

    def pass_turn(self):
        """Whoever then has no move has lost."""
        self.seat = 1 - self.seat
        if not self.moves():
            self.seen["no move"] += 1
            self.winners = {self.names[1 - self.seat]}


class Isolation(Duel):
    names = ("white", "black")

    def __init__(self):
        super().__init__()
        self.tiles = {(x, y) for x in range(1, 8) for y in range(1, 8)}
        self.pawns, self.removing = [(4, 1), (4, 7)], False

    def moves(self):
        free, (u, v) = self.tiles - set(self.pawns), self.pawns[self.seat]
        if self.removing:
            return {f"remove {name(*tile)}" for tile in free}
        return {f"step {name(x, y)}" for x, y in free if abs(x - u) <= 1 and abs(y - v) <= 1}

    def play(self, move):
        action, cell = move.split()
        self.removing = action == "step"
        if self.removing:
            self.pawns[self.seat] = place(cell)
        else:
            self.tiles.remove(place(cell))
            self.pass_turn()


class Draughts(Duel):
    names = ("black", "white")

    def __init__(self):
        super().__init__()
        dark = [(x, y) for x in range(1, 9) for y in range(1, 9) if (x + y) % 2 == 0]
        self.owner = {(x, y): int(y > 5) for x, y in dark if y not in (4, 5)}
        self.squares, self.kings, self.jumper, self.quiet = set(dark), set(), None, 0

    def moves(self):
        steps, jumps, empty = set(), set(), self.squares - self.owner.keys()
        for (x, y), seat in self.owner.items():
            if seat == self.seat and self.jumper in (None, (x, y)):
                for dy in (1, -1) if (x, y) in self.kings else [(1, -1)[seat]]:
                    for dx in (1, -1):
                        near, far = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
                        if near in empty:
                            steps.add(f"step {name(x, y)} {name(*near)}")
                        elif far in empty and self.owner[near] != seat:
                            jumps.add(f"jump {name(x, y)} {name(*far)}")
        return jumps if jumps or self.jumper else steps

    def play(self, move):
        action, *cells = move.split()
        start, end = map(place, cells)
        self.owner[end] = self.owner.pop(start)
        was_king = start in self.kings
        crowned = not was_king and end[1] == (8, 1)[self.seat]
        if was_king or crowned:
            self.kings = self.kings - {start} | {end}
        self.quiet = self.quiet + 1 if was_king and action == "step" else 0
        if action == "jump":
            over = (start[0] + end[0]) // 2, (start[1] + end[1]) // 2
            del self.owner[over]
            self.kings.discard(over)
            self.jumper = end
            if self.moves():
                self.seen["crowned in mid-jump" if crowned else "multiple jump"] += 1
                if not crowned:
                    return
        self.jumper = None
        self.pass_turn()
        if self.winners is None and self.quiet == 80:
            self.winners = set()


POINTS = [
    f"{column}{7 - row}"
    for row, columns in enumerate(["adg", "bdf", "cde", "abcefg", "cde", "bdf", "adg"])
    for column in columns
]
_ACROSS = [POINTS[start : start + 3] for start in range(0, 24, 3)]
MILLS = _ACROSS + [[name(*place(point)[::-1]) for point in mill] for mill in _ACROSS]
LINKS = {pair for a, b, c in MILLS for pair in [(a, b), (b, a), (b, c), (c, b)]}


class Morris(Duel):
    names = ("white", "black")

    def __init__(self):
        super().__init__()
        self.men, self.in_hand, self.capturing, self.quiet = [set(), set()], [9, 9], False, 0

    def in_mills(self, seat):
        return {point for mill in MILLS if self.men[seat].issuperset(mill) for point in mill}

    def moves(self):
        mine, theirs = self.men[self.seat], self.men[1 - self.seat]
        if self.capturing:
            return {f"capture {p}" for p in theirs - self.in_mills(1 - self.seat) or theirs}
        empty = set(POINTS) - mine - theirs
        if self.in_hand[self.seat]:
            return {f"place {point}" for point in empty}
        if len(mine) < 3:
            return set()
        return {f"slide {a} {b}" for a in mine for b in empty if len(mine) == 3 or (a, b) in LINKS}

    def play(self, move):
        action, *points = move.split()
        if action == "capture":
            self.seen["taken from a mill"] += points[0] in self.in_mills(1 - self.seat)
            self.men[1 - self.seat].remove(points[0])
            self.capturing, self.quiet = False, 0
        else:
            self.seen["flight"] += action == "slide" and tuple(points) not in LINKS
            self.in_hand[self.seat] -= action == "place"
            self.men[self.seat] ^= set(points)
            self.capturing = points[-1] in self.in_mills(self.seat)
            self.quiet += 1
        if not self.capturing:
            self.pass_turn()
            if self.winners is None and self.quiet == 100:
                self.winners = set()


class Ur(Duel):
    """A piece is its step along the path: 0 waits, 5 to 12 are shared, 15 is borne off."""

    names = ("light", "dark")

    def __init__(self, pieces=7):
        super().__init__()
        self.pieces, self.throw = [[0] * pieces, [0] * pieces], None

    def moves(self):
        if self.throw is None:
            return {f"throw {n}": Fraction(comb(4, n), 16) for n in range(5)}
        closed = set(self.pieces[self.seat]) - {15} | set(self.pieces[1 - self.seat]) & {8}
        steps = [step for step in self.pieces[self.seat] if step < step + self.throw <= 15]
        return {f"advance {step}" for step in steps if step + self.throw not in closed}

    def play(self, move):
        number = int(move.split()[1])
        mine, theirs = self.pieces[self.seat], self.pieces[1 - self.seat]
        if self.throw is None:
            self.throw = number
            if not self.moves():
                self.seen["blocked throw"] += number > 0
                self.throw, self.seat = None, 1 - self.seat
            return
        landing, self.throw = number + self.throw, None
        mine[mine.index(number)] = landing
        if 5 <= landing <= 12 and landing in theirs:
            self.seen["capture"] += 1
            theirs[theirs.index(landing)] = 0
        if min(mine) == 15:
            self.winners = {self.player}
        elif landing not in (4, 8, 14):
            self.seat = 1 - self.seat


LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
SNAKES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


class SnakesAndLadders:
    def __init__(self, names):
        self.names, self.squares = names, dict.fromkeys(names, 0)
        self.player, self.winners, self.seen = names[0], None, Counter()

    def moves(self):
        return {f"throw {n}": Fraction(1, 6) for n in range(1, 7)}

    def play(self, move):
        square = self.squares[self.player] + int(move.split()[1])
        self.seen[square] += 1
        if square <= 100:
            self.squares[self.player] = (LADDERS | SNAKES).get(square, square)
        if self.squares[self.player] == 100:
            self.winners = {self.player}
        self.player = self.names[(self.names.index(self.player) + 1) % len(self.names)]
