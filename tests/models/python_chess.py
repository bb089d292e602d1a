"""Chess by python-chess. White is seat 0. A position is `{"e1": "K", "e7": "p", ...}`.

The game is drawn at once, with no claim:

- when a position stands for the third time, with the same mover, rights to castle and legal
  captures en passant;
- after fifty moves each with no capture and no pawn moved, unless the last one mates;
- on dead material: the kings alone, with one knight, or with any bishops all on one colour.
"""

from functools import cached_property

import chess

from tests.models.turns import DRAW, Side


class Chess(Side):
    def __init__(self, fen=chess.STARTING_FEN, board=None):
        self.board = board or chess.Board(fen)
        self.player = int(self.board.turn == chess.BLACK)

    @property
    def position(self):
        return {chess.square_name(at): p.symbol() for at, p in self.board.piece_map().items()}

    @cached_property
    def winners(self):
        board = self.board
        if not any(board.legal_moves):
            return {1 - self.player} if board.is_check() else DRAW
        dead = board.is_insufficient_material()
        return DRAW if dead or board.halfmove_clock >= 100 or board.is_repetition(3) else None

    def moves(self):
        for move in self.board.legal_moves:
            board = self.board.copy(stack=self.board.halfmove_clock)
            board.push(move)
            yield Chess(board=board)
