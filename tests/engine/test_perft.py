"""Counting sequences of moves and of turns."""

from collections import Counter

import pytest

import rulerun
from rulerun.engine import perft as counting
from rulerun.engine.perft import EndlessTurn, divide, perft
from rulerun.engine.rng import Rng


def start_of(name, **settings):
    game = rulerun.load(name, **settings)
    return game._engine, game.start()._position


def test_ended_games_are_not_extended():
    """Two single matches go in either order, and then the game is over."""
    assert perft(*start_of("nim", options={"heaps": [1, 1]}), 4) == [2, 2, 0, 0]
    assert perft(*start_of("nim"), 0) == []


def test_small_batches_give_the_same_counts(monkeypatch):
    monkeypatch.setattr(counting, "_BATCH", 7)
    assert perft(*start_of("tic-tac-toe"), 5) == [9, 9 * 8, 72 * 7, 504 * 6, 3024 * 5]


def test_a_turn_of_two_moves():
    """Each second count of moves, as no rocket is blocked so early."""
    assert perft(*start_of("sputnik", first="red"), 2, turns=True) == [42, 2097]


def test_turns_with_any_number_of_moves_against_a_plain_walk():
    def turns_from(state):
        return sum(
            1 if (after := state.play(move)).player != state.player else turns_from(after)
            for move in state.moves()
        )

    settings = {"options": {"goal": 9}}
    expected = turns_from(rulerun.load("pig", **settings).start())
    assert perft(*start_of("pig", **settings), 1, turns=True) == [expected]


def test_a_turn_that_can_repeat_has_no_count():
    with pytest.raises(EndlessTurn):
        perft(*start_of("totolospi", options={"sections": 2}), 1, turns=True)


@pytest.mark.parametrize("turns", [False, True])
@pytest.mark.parametrize("depth", [1, 3])
def test_the_parts_of_a_count_add_up(turns, depth):
    start = start_of("kalah")
    parts = divide(*start, depth, turns)
    assert len(parts) == 6
    assert list(map(sum, zip(*parts.values(), strict=True))) == perft(*start, depth, turns)


def test_a_random_move_follows_the_weights():
    """Sixteen tickets, each drawn once, fall as the four dice do."""

    class Tickets(Rng):
        def below(self, bound):
            assert bound == 16
            return self.state

    engine, position = start_of("ur")
    throws = Counter(engine.random_move(position, Tickets(n))[1] for n in range(16))
    assert throws == {0: 1, 1: 4, 2: 6, 3: 4, 4: 1}
