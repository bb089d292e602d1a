"""Figures that others have worked out for the shipped games."""

import tomllib
from collections import Counter
from fractions import Fraction
from functools import cache
from math import sqrt
from pathlib import Path
from statistics import fmean, stdev

import pytest

import rulerun
from rulerun.engine.perft import perft
from rulerun.engine.rng import stream

TABLES = tomllib.loads(Path(__file__).with_name("move_counts.toml").read_text("utf-8"))["game"]


@pytest.mark.parametrize("table", TABLES, ids=[table["name"] for table in TABLES])
def test_move_counts(table):
    game = rulerun.load(table["name"], table.get("players"), first=table.get("first"))
    start = game.start(table.get("position"))._position
    counts = perft(game._engine, start, table["quick"], table.get("turns", False))
    assert counts == table["counts"][: table["quick"]]


def test_random_tic_tac_toe_exactly():
    @cache
    def expected(state):
        """The first player's chance, and the moves still to come."""
        if state.is_over:
            return Fraction(state.result.winners == ("x",)), Fraction(0)
        wins, lengths = zip(*[expected(state.play(move)) for move in state.moves()], strict=True)
        return sum(wins) / len(wins), 1 + sum(lengths) / len(lengths)

    wins, length = expected(rulerun.load("tic-tac-toe").start())
    assert wins == Fraction(737, 1260)
    assert round(float(length), 3) == 7.626
    assert expected.cache_info().currsize == 5478  # its well-known number of positions


def test_one_player_snakes_and_ladders_takes_39_2251_throws():
    """Althoen, King and Schilling (1993)."""

    @cache
    def onward(state):
        return [(state.play(move), float(chance)) for move, chance in state.chances().items()]

    playing, throws = {rulerun.load("snakes-and-ladders", 1).start(): 1.0}, 0.0
    while (share := sum(playing.values())) > 1e-8:
        throws += share
        before, playing = playing, Counter()
        for state, weight in before.items():
            for after, chance in onward(state):
                playing[after] += 0 if after.is_over else weight * chance
    assert round(throws, 4) == 39.2251


def test_random_sputnik():
    """An independent model and a C program both give 68.3 moves, and 48.8% to the first mover."""
    game, games = rulerun.load("sputnik"), 1000
    engine, lengths, wins = game._engine, [], 0
    start = game.start().play("first red")._position
    for number in range(games):
        end, made = engine.playout(start, stream(1, number), 1000)
        lengths.append(1 + made)
        wins += game._state(end).result.winners == ("red",)
    assert fmean(lengths) == pytest.approx(68.3, abs=0.05 + 3 * stdev(lengths) / sqrt(games))
    assert wins / games == pytest.approx(0.488, abs=3 * 0.5 / sqrt(games))
