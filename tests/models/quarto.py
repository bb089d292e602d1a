"""Quarto, by Blaise Müller (Gigamic, 1991), from the rules as Board Game Arena gives them.

A position is `{"a1": "0110", "given": "1010", ...}`. A piece is a digit for each of its four
traits, in any fixed order, and "given" is the piece that the mover must place.

Seat 0 starts by giving a piece. Each later turn places the piece given, then gives another.
Whoever completes a row, column or long diagonal that shares a trait wins at once, with no call
and no piece given. A full board without one is a draw. `squares` is the advanced game, in which
a block of 2×2 counts too.
"""

from itertools import product

from tests.models.turns import DRAW, Side, grid

PIECES = ["".join(traits) for traits in product("01", repeat=4)]
CELLS = grid(4, 4)
LINES = [
    *(CELLS[4 * n : 4 * n + 4] for n in range(4)),
    *(CELLS[n::4] for n in range(4)),
    CELLS[::5],
    CELLS[3:13:3],
]
SQUARES = [CELLS[n : n + 2] + CELLS[n + 4 : n + 6] for n in range(11) if n % 4 < 3]


class Quarto(Side):
    def __init__(self, squares=False, position=None, player=0, winners=None):
        self.squares, self.position = squares, position or {}
        self.player, self.winners = player, winners

    def moves(self):
        board = dict(self.position)
        given = board.pop("given", None)
        for placed in [board | {c: given} for c in CELLS if c not in board] if given else [board]:
            if self._has_quarto(placed):
                yield Quarto(self.squares, placed, winners={self.player})
            elif len(placed) == len(CELLS):
                yield Quarto(self.squares, placed, winners=DRAW)
            else:
                for piece in PIECES:
                    if piece not in placed.values():
                        yield Quarto(self.squares, placed | {"given": piece}, 1 - self.player)

    def _has_quarto(self, board):
        return any(
            len({board[cell][trait] for cell in group}) == 1
            for group in LINES + SQUARES * self.squares
            if all(cell in board for cell in group)
            for trait in range(4)
        )
