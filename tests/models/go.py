"""Go, from the Tromp-Taylor rules, but with no suicide and a choice of ko rule.

Black is seat 0. A position is `{"a1": "S", "b1": "s", ...}`, where S is black's stone. Columns
run through the alphabet with no gap at i.

With `ko="simple"` a stone may not bring back the board as it was before the opponent's last move;
with "positional", any earlier board. A pass is always legal, and two in a row end the game. Each
player scores their stones, dead or not, and the empty points that reach only their colour. White
adds the komi, and equal scores draw.
"""

import copy

from tests.models.turns import DRAW, Side, grid


class Go(Side):
    def __init__(self, size=9, komi=7.5, ko="positional"):
        self.size, self.komi, self.remembered = size, komi, {"simple": 1, "positional": None}[ko]
        self.names = grid(size, size)
        self.board, self.earlier, self.passes = "." * size**2, (), 0

    @property
    def position(self):
        return {self.names[point]: mark for point, mark in enumerate(self.board) if mark != "."}

    @property
    def winners(self):
        if self.passes < 2:
            return None
        lead = self.area("S") - self.area("s") - self.komi
        return {0} if lead > 0 else {1} if lead < 0 else DRAW

    def area(self, stone):
        return sum(
            mark == stone or (mark == "." and self._group(self.board, point)[1] == {stone})
            for point, mark in enumerate(self.board)
        )

    def moves(self):
        banned = set(self.earlier[: self.remembered])
        boards = [self._placed(point) for point, mark in enumerate(self.board) if mark == "."]
        stones = [self._after(board, 0) for board in boards if board and board not in banned]
        return [*stones, self._after(self.board, self.passes + 1)]

    def _placed(self, point):
        """The board with one more stone, or None for suicide."""
        board = list(self.board)
        board[point] = "Ss"[self.player]
        for near in self._neighbours(point):
            if board[near] == "sS"[self.player]:
                group, border = self._group(board, near)
                if "." not in border:
                    board = ["." if n in group else mark for n, mark in enumerate(board)]
        return "".join(board) if "." in self._group(board, point)[1] else None

    def _group(self, board, point):
        """The like points joined to this one, and the marks that border them."""
        group, border, pending = {point}, set(), [point]
        while pending:
            for near in self._neighbours(pending.pop()):
                if board[near] != board[point]:
                    border.add(board[near])
                elif near not in group:
                    group.add(near)
                    pending.append(near)
        return group, border

    def _neighbours(self, point):
        row, column = divmod(point, self.size)
        around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
        return [r * self.size + c for r, c in around if 0 <= r < self.size and 0 <= c < self.size]

    def _after(self, board, passes):
        after = copy.copy(self)
        after.player, after.board, after.passes = 1 - self.player, board, passes
        after.earlier = (self.board, *self.earlier)
        return after
