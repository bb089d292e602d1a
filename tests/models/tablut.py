"""Tablut, from Linnaeus's diary of 1732 (Iter Lapponicum), as the Digital Ludeme Project reads it.

The attackers are seat 0. A position is `{"d1": "S", "e3": "s", "e5": "k", ...}`: S is an attacker,
s a defender and k the king. Pieces move as rooks. A move captures each enemy next to it that has
one of the mover's pieces right behind. The king wins on any cell of the edge, and loses if taken.

Where the diary is silent or its readers differ:

- The attackers start. The king captures like any piece.
- No piece may stop on the throne, e5, not even the king. Any may pass over it when it is empty.
- The empty throne stands in for a capturing piece, against either side.
- The king is taken by four attackers on the throne, by three next to it, and elsewhere by two.
- A defender is taken against the king's throne if attackers hold its other three sides.
- A player with no move loses. Otherwise the third repetition, with the same mover, is a draw.
"""

from functools import cached_property

from tests.models.turns import DRAW, Side

START = """
    ...SSS...
    ....S....
    ....s....
    S...s...S
    SSsskssSS
    S...s...S
    ....s....
    ....S....
    ...SSS...
"""
THRONE = 4 + 4j  # cells are complex numbers, so that a direction can be added
DIRECTIONS = (1, -1, 1j, -1j)
NAMES = {complex(x, y): f"{'abcdefghi'[x]}{y + 1}" for x in range(9) for y in range(9)}


class Tablut(Side):
    def __init__(self, board=START, player=0, earlier=()):
        if isinstance(board, str):
            rows = enumerate(reversed(board.split()))
            board = {complex(x, y): p for y, row in rows for x, p in enumerate(row) if p != "."}
        self.board, self.player, self.earlier = board, player, earlier

    @property
    def position(self):
        return {NAMES[cell]: piece for cell, piece in self.board.items()}

    @cached_property
    def winners(self):
        king = next((cell for cell, piece in self.board.items() if piece == "k"), None)
        if king is None:
            return {0}
        if {king.real, king.imag} & {0, 8}:
            return {1}
        if not any(self._slides()):
            return {1 - self.player}
        return DRAW if self.earlier[1::2].count(self.board) >= 2 else None

    def moves(self):
        for origin, target in self._slides():
            board = dict(self.board)
            board[target] = board.pop(origin)
            taken = [target + way for way in DIRECTIONS if self._takes(board, target + way, way)]
            board = {cell: piece for cell, piece in board.items() if cell not in taken}
            yield Tablut(board, 1 - self.player, () if taken else (self.board, *self.earlier))

    def _is_mine(self, piece):
        return piece in (("S",), ("s", "k"))[self.player]

    def _slides(self):
        for origin, piece in self.board.items():
            for way in DIRECTIONS if self._is_mine(piece) else ():
                target = origin + way
                while target in NAMES and target not in self.board:
                    if target != THRONE:
                        yield origin, target
                    target += way

    def _takes(self, board, cell, way):
        def hostile(near):
            return self._is_mine(board.get(near)) or (near == THRONE and near not in board)

        if cell not in board or self._is_mine(board[cell]):
            return False
        if board[cell] == "k" and abs(cell - THRONE) <= 1:
            return all(hostile(cell + side) for side in DIRECTIONS)
        if board[cell] == "s" and cell + way == THRONE and THRONE in board:
            return sum(hostile(THRONE + side) for side in DIRECTIONS) == 3
        return hostile(cell + way)
