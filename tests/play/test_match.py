"""A game in progress."""

import copy
import pickle
import random
import tracemalloc
from pathlib import Path

import pytest

import rulerun
from rulerun import IllegalMove, Match, RuleError, limits
from rulerun.engine import patience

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


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]
)
def test_copied_states_are_a_list_and_a_copied_match_plays_on(clone):
    match = rulerun.Match(rulerun.load("tic-tac-toe"), 1)
    match.play("a1")
    start = match.game.start()
    kept = [start, start.play("a1")]
    states, twin = clone(match.states), clone(match)
    assert states.pop() == kept[1]
    twin.undo()
    twin.play_all("b2, c3")
    assert twin.states == [start, start.play("b2"), start.play("b2").play("c3")]
    assert (states, match.states, len(match.moves)) == ([start], kept, 1)
    assert match.states * 2 == 2 * match.states == kept + kept


def test_the_states_of_a_long_game_read_like_a_list(tmp_path):
    match, rng = Match(marks(tmp_path), 1), random.Random(1)
    kept = [match.game.start()]
    for _ in range(12):
        for _ in range(rng.randrange(300)):
            kept.append(kept[-1].play(match.play_random()))
        for index in rng.choices(range(-len(kept), len(kept)), k=20):
            assert match.states[index] == kept[index]
        back = rng.choice([0, 1, len(match.moves) % 64, len(match.moves) // 3])
        match.undo(back)
        del kept[len(kept) - back :]
        assert match.state == kept[-1]
    assert len(kept) > 500
    assert match.states == kept == list(match.states) == pickle.loads(pickle.dumps(match)).states
    assert match.states != kept[:-1]
    assert (match.states[70:3:-7], match.states[:-1]) == (kept[70:3:-7], kept[:-1])
    assert list(reversed(match.states)) == kept[::-1]
    assert match.states + kept == kept + match.states == kept * 2
    assert match.states.index(kept[200]) == kept.index(kept[200])
    with pytest.raises(IndexError):
        match.states[len(kept)]


def test_a_copy_goes_its_own_way():
    match = Match(rulerun.load("tic-tac-toe"), 0)
    match.play_all("a1, b1, a2")
    states, twin = list(match.states), copy.copy(match)
    twin.undo(2)
    twin.play_all("c3, c2, c1")
    assert (len(match.moves), match.states) == (3, states)
    assert twin.states[2] == states[1].play("c3")


def test_memory_grows_with_the_moves_and_not_with_the_board(tmp_path, monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", float("inf"))  # or a compile might be counted
    played = finished(Match(marks(tmp_path), 1, move_limit=6_000))
    moves, match = list(map(str, played.moves)), Match(played.game, 1)
    match.play_all(moves[:1_000])
    tracemalloc.start()
    try:
        match.play_all(moves[1_000:])
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert match.state == played.state
    assert held < 5_000 * 361  # a position alone has eight bytes for each of the 361 cells


def marks(folder):
    """An endless game with many moves and large positions."""
    path = folder / "marks.game"
    path.write_text("""
language: 1
name: Marks
players: [a, b]
board: {grid: square, columns: 19, rows: 19}
variables: {mark: {per: cell, start: 0, range: 0..9}}
turn: {play: {flip: {choose: spot in cells, do: set mark of spot to 9 - mark of spot}}}
""")
    return rulerun.load(path)
