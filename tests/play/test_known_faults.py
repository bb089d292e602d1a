"""Kinds of fault that other game programs have shipped."""

from pathlib import Path

import pytest

import rulerun
from rulerun import IllegalMove, Match
from rulerun.play.records import dumps, loads
from rulerun.source import parse
from tests.play.test_match import finished


def after(name, moves, **settings):
    match = Match(rulerun.load(name, **settings), 0)
    match.play_all(moves)
    return match


def texts(state):
    return sorted(map(str, state.moves()))


def test_a_win_on_the_last_free_cell_is_a_win():
    assert after("tic-tac-toe", "a1, b1, c1, a2, b2, c2, b3, a3, c3").result.winners == ("x",)


def test_rows_and_columns_of_a_board_that_is_two_wide():
    start = rulerun.load("breakthrough", options={"columns": 2, "rows": 7}).start()
    assert texts(start) == ["step a2 a3", "step a2 b3", "step b2 a3", "step b2 b3"]
    assert texts(start.play("a2 a3")) == ["step a6 a5", "step a6 b5", "step b6 a5", "step b6 b5"]


def test_a_line_does_not_wrap_round_the_edge():
    moves = "c1, a1, d1, b1, a2, c2, b2"
    assert not after("connect-four", moves, options={"columns": 4, "rows": 5}).is_over


def test_a_player_passes_exactly_when_they_have_no_move():
    with pytest.raises(IllegalMove):
        after("reversi", "pass")
    state = after("reversi", "d3, c3, b3, b2, f5, a3, a1, c1").state
    assert (state.player, texts(state)) == ("black", ["pass"])
    assert state.play("pass").player == "white"


@pytest.mark.parametrize("stop", [0, 2, 21])
@pytest.mark.parametrize("name", ["sputnik", "pig"])
def test_a_resumed_game_equals_an_uninterrupted_one(name, stop):
    whole = finished(Match(rulerun.load(name), 11))
    part = Match(whole.game, 11)
    part.play_all(whole.moves[:stop])
    resumed = loads(dumps(part))
    assert resumed.state.player == whole.states[stop].player
    assert dumps(finished(resumed)) == dumps(whole)


def test_undo_after_a_capture_restores_everything():
    moves = "a1, b2, a4, b4, a7"
    match = after("nine-mens-morris", f"{moves}, capture b2")
    match.undo()
    assert match.state == after("nine-mens-morris", moves).state
    assert texts(match.state) == ["capture b2", "capture b4"]


def test_a_position_with_a_quarter_of_a_million_moves():
    game = rulerun.load(Path(__file__).with_name("games") / "crowded.game")
    assert len(set(game._engine.moves(game.start()._position))) == 361 * 360 * 2
    assert game.start().play("join s19 s19 r19").result.winners == ("ann",)


def test_only_the_same_piece_goes_on_with_a_multiple_jump():
    game, others_could = rulerun.load("draughts"), 0
    for seed in range(20):
        match = finished(Match(game, seed))
        for before, move, state in zip(match.states, match.moves, match.states[1:], strict=False):
            if state.player == before.player:
                assert {each.choices[0] for each in state.moves()} == {move.choices[1]}
                others_could += len({each.choices[0] for each in before.moves()}) > 1
    assert others_could


def test_a_move_for_an_earlier_position_is_checked_again():
    start = rulerun.load("sputnik", first="red").start()
    flight = start.move("fly b4")
    with pytest.raises(IllegalMove, match="not the time"):
        start.play(flight).play(flight)
    with pytest.raises(IllegalMove):
        start.play(flight).play("remove c3").play(flight)
    # To the engine, the first action of either phase with this cell is the same pair of numbers.
    with pytest.raises(IllegalMove, match="not the time"):
        start.play(flight).play(start.move("fly b5"))


def test_seeds_left_on_the_board_count():
    """South's one seed goes to its store. North never moves, and keeps its own."""
    assert after("kalah", "sow 1", options={"pits": 1, "seeds": 1}).result.status == "drawn"


def test_a_second_game_inherits_nothing():
    game = rulerun.load("sputnik")
    first = dumps(finished(Match(game, 4)))
    finished(Match(rulerun.load("sputnik", 5, {"rescue": "never"}), 5))
    assert dumps(finished(Match(game, 4))) == first
    assert dumps(finished(Match(rulerun.load("sputnik"), 4))) == first


def test_the_move_limit_is_not_a_draw():
    match = finished(Match(rulerun.load("totolospi"), 0, move_limit=10))
    assert len(match.moves) == 10
    assert match.result.as_dict() == {"status": "unfinished", "winners": [], "ranks": {}}
    with pytest.raises(IllegalMove, match="limit of 10 moves"):
        match.play(match.state.moves()[0])
    assert loads(dumps(match)).is_over


def test_a_win_on_the_last_move_allowed_is_a_win():
    match = Match(rulerun.load("tic-tac-toe"), 0, move_limit=5)
    match.play_all(["a1", "b1", "a2", "b2", "a3"])
    assert match.result.status == "won"


def test_a_player_who_is_out_gets_no_turn():
    """So those who went out earlier also made their last move earlier."""
    game = rulerun.load("sputnik", 6)
    for seed in range(10):
        match = finished(Match(game, seed))
        last_turn = {state.player: number for number, state in enumerate(match.states[:-1])}
        losers = [name for name in game.players if name not in match.result.winners]
        latest_first = sorted(losers, key=lambda name: -last_turn.get(name, 0))
        assert [match.result.ranks[name] for name in latest_first] == [2, 3, 4, 5, 6]


def test_a_player_who_loses_alone_is_not_told_of_a_draw():
    rules = "language: 1\nname: A\nplayers: [solo]\nturn: {go: {resign: {do: I lose}}}"
    result = rulerun.Game(parse(rules, "a.game")).start().play("resign").result
    assert (str(result), result.winners) == ("no win", ())
