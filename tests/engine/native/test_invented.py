"""Both engines play invented rule files alike, run-time faults included."""

from collections import Counter

import pytest

from rulerun import RuleError, play, source
from rulerun.engine.native import Native
from tests.engine.native.agreement import agree_move_by_move, agree_on_playouts, agree_on_totals
from tests.engine.native.inventor import Inventor


def compare(seed, board=None):
    """Says how the games went."""
    text = Inventor(seed).rules(board)
    try:
        game = play.Game(source.parse(text, "invented.game", None))
        game.start()
    except RuleError as error:
        # Some files go too far, or cannot begin; none may be badly formed.
        assert error.diagnostics[0].code in ("limit", "endless-stuck", "zero-divisor"), text
        return "refused"
    native = Native(game._program)
    agree_move_by_move(native, 2, 15)
    agree_on_playouts(native, 3, 40)
    totals = agree_on_totals(native, 5, 40)
    return "fault" if isinstance(totals, list) else "finished" if totals.outcomes else "unfinished"


def test_small_rule_files():
    went = Counter(compare(seed) for seed in range(30))
    assert min(went["fault"], went["finished"], went["unfinished"]) >= 3 > went["refused"] / 2


@pytest.mark.parametrize(
    ("seed", "board"),
    [
        (0, {"track": 63}),
        (1, {"track": 64}),
        (2, {"track": 65}),
        (3, {"track": 128}),
        (4, {"track": 129}),
        (5, {"grid": "square", "columns": 43, "rows": 3}),
        (6, {"grid": "square", "columns": 32, "rows": 32}),
    ],
)
def test_boards_at_the_edges_of_words(seed, board):
    assert compare(seed, board) != "refused"


@pytest.mark.parametrize(
    ("board", "ways"),
    [
        ("{grid: square, columns: 40, rows: 3}", "directions"),
        ("{grid: square, columns: 3, rows: 30}", "directions"),
        ("{grid: square, columns: 10, rows: 11}", "leaps(2, 1) or north or west"),
        ("{grid: hex, columns: 10, rows: 10}", "directions"),
    ],
)
def test_one_cells_rays_on_boards_of_two_words(board, ways):
    text = f"""\
language: 1
name: Rays
players: [one]
board: {board}
pieces: {{wall: {{}}}}
turn:
  play:
    build:
      choose: |
        eye in (cells where (row * 7 + column) mod 9 is 0)
        spot in ray(eye, {ways})
      do: put wall on spot
    stuck: draw
"""
    native = Native(play.Game(source.parse(text, "rays.game", None))._program)
    assert native.words == 3
    agree_move_by_move(native, 2, 40)
