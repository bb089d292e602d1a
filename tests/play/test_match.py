"""A game in progress."""

from pathlib import Path

import pytest

import rulerun
from rulerun import IllegalMove, Match, RuleError, limits

GAMES = Path(__file__).with_name("games")


def finished(match):
    while not match.is_over:
        match.play_random()
    return match


def test_a_seed_decides_the_game():
    game = rulerun.load("sputnik")
    games = [finished(Match(game, seed)).moves for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_taking_a_throw_back_does_not_change_it():
    match = finished(Match(rulerun.load("pig"), 3))
    moves = list(match.moves)
    match.undo(0)
    assert match.moves == moves
    match.undo(len(moves) - 5)
    assert match.moves == moves[:5]
    assert finished(match).moves == moves
    with pytest.raises(ValueError, match="cannot take back"):
        match.undo(len(moves) + 1)


@pytest.mark.parametrize("limit", [-1, limits.MOVE_LIMIT.value + 1])
def test_a_limit_that_no_record_could_hold_is_refused(limit):
    with pytest.raises(ValueError, match="a move limit is from 0"):
        Match(rulerun.load("nim"), 0, limit)


def test_a_list_of_moves_stops_at_the_first_illegal_one():
    match = Match(rulerun.load("tic-tac-toe"), 0)
    with pytest.raises(IllegalMove, match="move 3, `a1`, is not allowed"):
        match.play_all(["a1", "b2", "a1", "c3"])
    assert list(map(str, match.moves)) == ["place a1", "place b2"]


def test_a_fault_names_the_flags_that_reach_it_and_leaves_the_match_as_it_was():
    match = Match(rulerun.load(GAMES / "overflow.game", 3, {"step": 2}, "bob"), 0)
    with pytest.raises(RuleError) as fault:
        finished(match)
    [diagnostic] = fault.value.diagnostics
    assert diagnostic.line == 12
    flags = '--players 3 --set step=2 --first bob --moves "raise, raise, raise"'
    assert diagnostic.notes[-1].endswith(flags)
    assert (len(match.moves), len(match.states)) == (2, 3)


def test_passing_the_turn_round_for_ever_is_a_fault():
    with pytest.raises(RuleError) as fault:
        rulerun.load(GAMES / "ring.game").start().play("open")
    assert "stuck" in fault.value.diagnostics[0].message


def test_moves_may_be_one_text():
    match = Match(rulerun.load("tic-tac-toe"), 0)
    match.play_all("a1, b1, a2, b2, a3")
    assert repr(match) == "<Match of Tic-tac-toe: x wins after 5 moves>"


def test_matches_share_no_result():
    game = rulerun.load("tic-tac-toe")
    Match(game, 0).result.ranks["x"] = 1
    assert Match(game, 0).result.ranks == {}


def test_a_move_limit_that_no_record_could_hold_is_refused():
    with pytest.raises(TypeError):
        Match(rulerun.load("tic-tac-toe"), 0, 2.5)
