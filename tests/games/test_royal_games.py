"""Games that turn on the fate of a king, each played beside a program that shares no code."""

from collections import Counter
from functools import cache

import pytest

import rulerun
from rulerun.engine.native import Native
from rulerun.play import internal
from tests.models.fairy_stockfish import Shogi, Xiangqi
from tests.models.python_chess import Chess
from tests.models.tablut import Tablut
from tests.models.turns import Rules, letters, play_turns

CHESS = {"pawn": "p", "knight": "n", "bishop": "b", "rook": "r", "queen": "q", "king": "k"}
XIANGQI = {
    "soldier": "p", "cannon": "c", "chariot": "r", "horse": "n", "elephant": "b", "advisor": "a",
    "general": "k",
}  # fmt: skip
SHOGI = {
    "pawn": "p", "lance": "l", "knight": "n", "silver": "s", "gold": "g", "bishop": "b",
    "rook": "r", "king": "k", "tokin": "+p", "gold_lance": "+l", "gold_knight": "+n",
    "gold_silver": "+s", "horse": "+b", "dragon": "+r",
}  # fmt: skip


class NativeRules(Rules):
    """The reference engine would list the replies to every move, which takes too long here."""

    def moves(self):
        game, position = self.state.game, internal.position(self.state)
        native = Native.of(internal.program(game))
        for move in native.moves(position):
            after = internal.state_at(game, native.advance(position, move)[0])
            yield NativeRules(after, self.read)


def reader(kinds):
    def read(state):
        cells = internal.program(state.game).board.cells
        position = letters(state, [c.name for c in cells if state.pieces(c.name)], kinds)
        held = position.pop("sente_hand", "") + position.pop("gote_hand", "")
        return position | Counter(("hand", piece) for piece in held)

    return read


GAMES = {
    "chess": (Chess, CHESS),
    "xiangqi": (Xiangqi, XIANGQI),
    "shogi": (Shogi, SHOGI),
    "tablut": (Tablut, {"soldier": "s", "king": "k"}),
}
load = cache(rulerun.load)


def sides(name, moves="", fen=None):
    """After the moves, which lead to the position that `fen` gives."""
    (model, kinds), match = GAMES[name], rulerun.Match(load(name), 0)
    match.play_all(moves)
    return NativeRules(match.state, reader(kinds)), model(fen) if fen else model()


@pytest.mark.parametrize(("name", "steps"), [("chess", 30), ("xiangqi", 20), ("tablut", 20)])
def test_every_turn_of_a_random_game_agrees(name, steps):
    assert "unfinished" in play_turns(*sides(name), games=1, steps=steps)


def test_shogi_agrees_once_there_are_pieces_to_drop():
    moves = "move c3 c4, move g7 g6, promote b2 h8, move g9 h8"
    fen = "lnsgkg1nl/1r5s1/pppppp1pp/6p2/9/2P6/PP1PPPPPP/7R1/LNSGKGSNL[Bb] w - - 0 3"
    assert "unfinished" in play_turns(*sides("shogi", moves, fen), games=1, steps=5)


@pytest.mark.parametrize("name", ["chess", "xiangqi", "tablut"])
def test_a_repetition_ends_both_games_at_once(name):
    assert "drawn" in play_turns(*sides(name), games=1, steps=30, repeat_from=2)
