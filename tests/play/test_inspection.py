"""`state.pieces` and `state.value`."""

import re
from pathlib import Path

import pytest

import rulerun

GAME = rulerun.load(Path(__file__).parent / "games" / "readable.game")
OPENING = "first red, throw 3, place b1, throw 1, place a2"  # and red is to throw


def after(moves, game=GAME):
    match = rulerun.Match(game, 0)
    match.play_all(moves)
    return match.state


def named(pieces):
    return [(piece.kind, piece.owner) for piece in pieces]


def test_pieces_are_listed_from_the_bottom():
    state = after(OPENING)
    assert named(state.pieces("b1")) == [("coin", None), ("pawn", "red")]
    assert named(state.pieces("purse")) == [("coin", None)] * 4
    assert state.pieces("c2") == ()
    sputnik = rulerun.load("sputnik").start()
    assert named(sputnik.pieces("a5")) == [("pad", "red"), ("rocket", "red")]
    assert named(sputnik.pieces("c3")) == [("galaxy", None)] * 4


def test_a_numbered_field_may_be_given_as_a_number():
    state = after("throw 2", rulerun.load("snakes-and-ladders"))
    assert named(state.pieces(2)) == named(state.pieces("2")) == [("token", state.game.players[0])]


@pytest.mark.parametrize(
    ("name", "of", "expected"),
    [
        ("score", None, 3),
        ("score", "blue", 1),
        ("last_cell", None, "a2"),
        ("last_player", None, "blue"),
        ("visited", "b1", True),
        ("visited", "c1", False),
        ("visited", None, ("b1", "a2")),
        ("worth", "b1", 3),
        ("worth", "c1", 1),
        ("doubled", None, 6),
        ("doubled", "blue", 2),
        ("is_rich", None, True),
        ("is_rich", "blue", False),
        ("pawns", None, ("b1", "a2")),
        ("pawns", "blue", ("a2",)),
        ("mine", None, ("b1",)),
        ("rivals", None, ("blue",)),
        ("leaders", None, ("red", "blue")),
        ("previous", None, "blue"),
        ("beside", None, "b2"),
        ("speed", None, "fast"),
        ("so_far", None, (1, 2, 3)),
        ("sparse", None, (1, 4, 5)),
    ],
)
def test_a_value_is_as_python_has_it(name, of, expected):
    found = after(OPENING).value(name, of)
    assert (found, type(found)) == (expected, type(expected))


def test_directions_are_named():
    state = after(OPENING)
    assert set(state.value("ways")) == {"north", "east"}
    assert len(set(state.value("jumps"))) == 8  # though no move of the game is a leap


def test_nothing_is_none_or_empty():
    start = GAME.start()
    names = ("last_cell", "last_player", "previous", "beside", "leaders", "pawns")
    assert [start.value(name) for name in names] == [None, None, None, None, (), ()]


def test_the_player_to_move_is_the_default():
    states = [after("first red, throw 3, place b1"), after(OPENING)]
    assert [(s.value("score"), s.value("doubled")) for s in states] == [(0, 0), (3, 6)]


def test_a_roll_is_known_while_the_rules_use_it():
    state = after("first red, throw 2")
    assert (state.value("pips"), state.value("bonus")) == (2, 12)
    for later in state.play("a1"), after(f"{OPENING}, throw 1, c1"):
        for name in "pips", "bonus":
            with pytest.raises(ValueError, match=f"`{name}` has no value now"):
                later.value(name)


@pytest.mark.parametrize(
    ("name", "of", "message"),
    [
        ("scroe", "red", "no variable or term is called `scroe`; did you mean `score`?"),
        ("score", "rde", "no player is called `rde`; did you mean `red`?"),
        ("score", "green", "no player is called `green`; use `red` or `blue`"),
        ("doubled", "a1", "no player is called `a1`"),
        ("worth", "red", "no cell is called `red`"),
        ("worth", None, "each cell has its own `worth`; name one with `of`"),
        ("last_cell", "red", "`last_cell` belongs to no player or cell"),
        ("score", None, "it is nobody's turn; name one with `of`"),
        ("doubled", None, "it is nobody's turn; name one with `of`"),
        ("near", "red", "`near` has parameters"),
        ("tariff", None, "`tariff` is a table"),
        ("target_row", None, "`spot` may not have been chosen yet"),
    ],
)
def test_a_wrong_question_is_explained(name, of, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        GAME.start().value(name, of)


def test_a_wrong_cell_is_explained():
    with pytest.raises(ValueError, match="no cell is called `prse`; did you mean `purse`"):
        GAME.start().pieces("prse")
    with pytest.raises(ValueError, match="this game has none"):
        rulerun.load("pig").start().pieces("a1")
