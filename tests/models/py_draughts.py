"""International and Russian draughts, with the moves of pydraughts.

White is seat 0 and starts, at the bottom; a1 is a dark cell. A position is `{"a1": "M", ...}`,
with M and K for white's men and kings, and m and k for black's.

Men capture backwards too, kings fly, and captured pieces stay until the turn ends, so that none
is jumped twice. A player with no move loses, even if a rule below would draw. The third
repetition, with the same mover, is a draw. pydraughts only approximates the other draws, so they
are written here from the rules of the FMJD and of its section for 64 cells.

The international limits agree with Wikipedia's "International draughts" and with ludi.com. Of the
Russian ones, 30 and 60 agree with rule 7.2.6 of that section as quoted on lidraughts.org, and 15
and the 5 for three pieces with ru-checkers.ru; no source was at hand for the long diagonal.
"""

from functools import cached_property

import draughts

from tests.models.turns import DRAW, Side


class _Draughts(Side):
    slow = True
    variant: str

    def __init__(self, fen="startpos", before=None):
        self.fen = draughts.Board(self.variant).fen if fen == "startpos" else fen
        mover, *armies = self.fen.split(":")
        self.player, self.position = "WB".index(mover), {}
        for army in armies:
            for piece in filter(None, army[1:].split(",")):
                letter = "K" if piece.startswith("K") else "M"
                cell = self._cell(piece.removeprefix("K"))
                self.position[cell] = letter if army[0] == "W" else letter.lower()
        self.material = sorted(self.position.values())
        self.men = {cell for cell, piece in self.position.items() if piece in "Mm"}
        # The earlier positions since the last capture, latest first.
        quiet = before and len(before.position) == len(self.position)
        self.earlier = [before, *before.earlier] if quiet else []

    @cached_property
    def legal(self):
        return draughts.Board(self.variant, self.fen).legal_moves()

    @cached_property
    def winners(self):
        if not self.legal:
            return {1 - self.player}
        stood = 1 + sum(side.position == self.position for side in self.earlier[1::2])
        return DRAW if stood >= 3 or self._has_run_out() else None

    def moves(self):
        for move in self.legal:
            yield type(self)(draughts.Board(self.variant, self.fen).push(move).fen, self)

    def _kings_moves(self):
        return sum(side.men == self.men for side in self.earlier)

    def _against_lone_king(self):
        """The other side's pieces, as capitals, if it has a king too; else an empty text."""
        white = "".join(piece for piece in self.material if piece.isupper())
        black = "".join(piece for piece in self.material if piece.islower()).upper()
        army = black if white == "K" else white if black == "K" else ""
        return army if "K" in army else ""


class InternationalDraughts(_Draughts):
    """The capture of most pieces is forced. A man is crowned only if it ends on the far row.

    Drawn after 25 moves each of kings alone with no capture. A lone king draws after 16 moves each
    against three pieces that include a king, and after 5 each against one or two that do. Those
    moves count from when that ending arose: a capture restarts them, a further crowning does not.
    Some editions of the FMJD's rules go further: a capture does not restart the 16, and a lone
    king on the long diagonal draws after 5. Neither is applied.
    """

    variant = "standard"

    def _cell(self, number):
        row, place = divmod(int(number) - 1, 5)
        return f"{'abcdefghij'[2 * place + 1 - row % 2]}{10 - row}"

    def _has_run_out(self):
        limit = {1: 10, 2: 10, 3: 32}.get(len(self._against_lone_king()))
        lasted = sum(bool(side._against_lone_king()) for side in self.earlier)
        return self._kings_moves() >= 50 or (limit is not None and lasted >= limit)


class RussianDraughts(_Draughts):
    """Any capture may be chosen, but must be finished: a king lands where it can go on, if it can.

    A man that reaches the far row in a capture goes on as a king. Drawn after 15 moves each of
    kings alone with no capture. Drawn too when both sides have a king, and there has been neither
    capture nor crowning for this many moves each:

    - 5, 30 or 60, with up to 3, up to 5 or up to 7 pieces on the board;
    - 15, with three kings or more against a lone king;
    - 5, with three pieces against a lone king that now stands on the long diagonal, a1 to h8.
    """

    variant = "russian"

    def _cell(self, name):
        return name

    def _has_run_out(self):
        if self._kings_moves() >= 30:
            return True
        if not {"K", "k"} <= set(self.material):
            return False
        moves = sum(side.material == self.material for side in self.earlier) // 2
        pieces, army = len(self.material), self._against_lone_king()
        lone = "K" if sum(map(str.isupper, self.material)) == 1 else "k"
        diagonal = [self.position.get(f"{c}{row}") for row, c in enumerate("abcdefgh", 1)]
        return (
            any(pieces <= most and moves >= limit for most, limit in [(3, 5), (5, 30), (7, 60)])
            or (army.count("K") >= 3 and moves >= 15)
            or (len(army) == 3 and lone in diagonal and moves >= 5)
        )
