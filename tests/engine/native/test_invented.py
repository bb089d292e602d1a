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
