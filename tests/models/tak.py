"""Tak, from the rules by James Ernest and Patrick Rothfuss (Cheapass Games, 2016).

A position is `{"a1": "FfW", ...}`, each stack from the bottom up: F is a flat, W a wall and C a
capstone, in capitals for seat 0. The reserves follow from the board.

Each player's first turn places one of the opponent's flats, from the opponent's reserve. A road
wins; if a move makes one for each, the mover wins. Otherwise the game ends when the board is full
or either player has placed every piece, capstones too, and more flats on top win, with no komi.
Equal counts draw. There is no rule about repetition, and no score. Size 7 has two capstones each,
where some printings give one.
"""

from functools import cache, cached_property

from tests.models.turns import DRAW, Side, grid

RESERVES = {3: (10, 0), 4: (15, 0), 5: (21, 1), 6: (30, 1), 7: (40, 2), 8: (50, 2)}
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Tak(Side):
    def __init__(self, size=5, stacks=None, turn=0):
        self.size, self.stacks, self.turn, self.player = size, stacks or {}, turn, turn % 2

    @property
    def position(self):
        return {_cells(self.size)[cell]: stack for cell, stack in self.stacks.items()}

    @cached_property
    def winners(self):
        for seat in (1 - self.player, self.player):
            if self._has_road(seat):
                return {seat}
        if len(self.stacks) < self.size**2 and all(any(self._reserve(seat)) for seat in (0, 1)):
            return None
        tops = [stack[-1] for stack in self.stacks.values()]
        lead = tops.count("F") - tops.count("f")
        return {0} if lead > 0 else {1} if lead < 0 else DRAW

    def moves(self):
        stones, capstones = self._reserve(self.player)
        pieces = _of(self.player, "FW" * bool(stones) + "C" * bool(capstones))
        if self.turn < 2:
            pieces = _of(1 - self.player, "F")
        for cell in _cells(self.size):
            if cell not in self.stacks:
                boards = [self.stacks | {cell: piece} for piece in pieces]
            elif self.turn >= 2 and self.stacks[cell][-1] in _of(self.player, "FWC"):
                boards = self._lifted(cell)
            else:
                boards = []
            yield from (Tak(self.size, stacks, self.turn + 1) for stacks in boards)

    def _lifted(self, cell):
        stack = self.stacks[cell]
        for count in range(1, min(len(stack), self.size) + 1):
            stacks = self.stacks | {cell: stack[:-count]}
            if not stacks[cell]:
                del stacks[cell]
            for way in DIRECTIONS:
                yield from self._dropped(stacks, cell, way, stack[-count:])

    def _dropped(self, stacks, cell, way, hand):
        if not hand:
            yield stacks
            return
        cell = cell[0] + way[0], cell[1] + way[1]
        below = stacks.get(cell, "")
        if below.endswith(("W", "w")) and hand in ("C", "c"):
            below = below[:-1] + {"W": "F", "w": "f"}[below[-1]]
        if cell in _cells(self.size) and below[-1:] in ("", "F", "f"):
            for n in range(1, len(hand) + 1):
                yield from self._dropped(stacks | {cell: below + hand[:n]}, cell, way, hand[n:])

    def _reserve(self, seat):
        flats, walls, capstones = map("".join(self.stacks.values()).count, _of(seat, "FWC"))
        return RESERVES[self.size][0] - flats - walls, RESERVES[self.size][1] - capstones

    def _has_road(self, seat):
        paving = _of(seat, "FC")
        paved = {cell for cell, stack in self.stacks.items() if stack[-1] in paving}
        for axis in (0, 1):
            reached = front = {cell for cell in paved if cell[axis] == 0}
            while front:
                near = {(x + dx, y + dy) for x, y in front for dx, dy in DIRECTIONS}
                front = (near & paved) - reached
                reached = reached | front
            if any(cell[axis] == self.size - 1 for cell in reached):
                return True
        return False


def _of(seat, pieces):
    return pieces.lower() if seat else pieces


@cache
def _cells(size):
    return {(n % size, n // size): name for n, name in enumerate(grid(size, size))}
