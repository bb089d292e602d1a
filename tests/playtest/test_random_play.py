"""Uniformly random play against exact values and other programs' figures."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import sqrt

import pytest

import rulerun
from rulerun.play import Game
from rulerun.source import parse
from tests.playtest.runs import TOSS, game, near

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@cache
def tic_tac_toe(mover=frozenset(), other=frozenset()):
    """The chance of each length, with 10 for a draw."""
    if any(other.issuperset(line) for line in LINES):
        return {len(mover | other): Fraction(1)}
    free = set(range(9)) - mover - other
    chances = Counter() if free else {10: Fraction(1)}
    for cell in free:
        for length, chance in tic_tac_toe(other, mover | {cell}).items():
            chances[length] += chance / len(free)
    return chances


def test_tic_tac_toe_has_its_exact_distribution():
    exact, games = tic_tac_toe(), 2_000_000
    assert exact[5] + exact[7] + exact[9] == Fraction(737, 1260)
    playtest = rulerun.simulate(game("tic-tac-toe"), games, seed=1)
    assert near(playtest.wins["x"], games, 737 / 1260)
    assert near(playtest.wins["o"], games, exact[6] + exact[8])
    assert near(playtest.draws, games, exact[10])
    report = playtest.as_dict()
    lengths = {first: count for first, _, count in report["lengths"]["histogram"]}
    lengths[9] -= playtest.draws
    assert list(lengths) == [5, 6, 7, 8, 9]
    assert all(near(count, games, exact[length]) for length, count in lengths.items())
    assert sum(ending["games"] for ending in report["endings"]) == games
    assert [e["games"] for e in report["endings"] if "draw" in e["rule"]] == [playtest.draws]


@pytest.mark.parametrize(
    ("name", "players", "games", "moves", "rounding", "first_mover"),
    [
        ("sputnik", None, 200_000, 68.3, 0.05, 0.488),
        ("connect-four", None, 200_000, 21.31, 0.005, 0.556),
        ("breakthrough", None, 100_000, 64.1, 0.05, 0.509),
        ("reversi", None, 50_000, 60.41, 0.005, 0.454),
        ("hex", None, 50_000, 107.5, 0.05, 0.523),
        ("snakes-and-ladders", 1, 500_000, 39.2251, 0.00005, 1),  # Althoen, King and Schilling
    ],
)
def test_known_lengths_and_first_mover_shares(name, players, games, moves, rounding, first_mover):
    report = rulerun.simulate(game(name, players), games, seed=2, sample=0).as_dict()
    error = report["lengths"]["deviation"] / sqrt(games)
    assert report["mean_moves"] == pytest.approx(moves, abs=4 * error + rounding)
    assert near(report["order"][0]["wins"], games, first_mover, 0.0005)


def test_a_rescue_happens_in_one_sputnik_game_of_forty():
    report = rulerun.simulate(game("sputnik"), 3000, seed=3, sample=3000).as_dict()
    rescue = next(each for each in report["sample"]["actions"] if each["action"] == "rescue")
    assert near(rescue["games"], 3000, 0.025, 0.0005)
    assert near(report["wins"]["red"], 3000, 0.5)  # by symmetry, since a lot picks who starts


def test_three_players_win_in_the_ratio_of_a_geometric_series():
    # Each seat gets its throw 3/4 as often as the one before: 16 to 12 to 9.
    playtest = rulerun.simulate(game(TOSS, 3), 200_000, seed=4, sample=0)
    for name, part in {"ann": 16, "bob": 12, "cy": 9}.items():
        assert near(playtest.wins[name], 200_000, part / 37)
    assert playtest.findings()[0].startswith("The seat of ann, which moves first, is an advantage")
    assert playtest.findings()[1].startswith("The seat of cy, which moves third, is a handicap")
    assert "an even share is 33.3%" in playtest.findings()[0]


def test_two_copies_of_a_bot_do_not_choose_alike():
    playtest = rulerun.simulate(
        game("tic-tac-toe"), 2000, agents="tests.playtest.bots:coin", seed=1
    )
    assert near(playtest.wins["o"], 2000, 121 / 420)


def test_the_order_of_play_is_not_credited_with_what_a_seat_does():
    text = "extends: nim\nplayers: {names: [first, second], first: second}\nend: player first wins"
    said = rulerun.simulate(Game(parse(text, "rigged.game", None)), 100, seed=1).findings()
    assert said[0].startswith("The seat of first, which moves second, is an advantage")
    assert said[1] == "Every game took 1 move."
