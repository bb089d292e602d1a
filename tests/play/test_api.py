"""The Python interface: games, states, moves and refusals."""

import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import pytest

import rulerun
from rulerun import AmbiguousMove, IllegalMove, MalformedMove, Result
from rulerun.engine.rng import stream

GAMES = Path(__file__).with_name("games")


@pytest.fixture(scope="module")
def opening():
    return rulerun.load("sputnik").start().play("first red")


def test_the_lot():
    game = rulerun.load("sputnik", players=3, options={"rescue": "anytime"})
    assert game.players == ("red", "blue", "green")
    assert game.options == {"rescue": "anytime", "removable_pads": True}
    start = game.start()
    assert (start.is_chance, start.player, start.is_over, start.result) == (True, None, False, None)
    chances = {str(move): chance for move, chance in start.chances().items()}
    assert chances == {f"first {name}": Fraction(1, 3) for name in game.players}
    assert start.play("first green").player == "green"
    assert rulerun.load("sputnik", 3, first="blue").start().player == "blue"


def test_a_thrower_has_the_turn():
    start = rulerun.load("totolospi").start()
    assert (start.is_chance, start.player, start.phase) == (True, "sun", "cast")


@pytest.mark.parametrize("text", ["fly b4", "FLY B4", "  fly \t b4\n", "b4", "B4"])
def test_ways_to_write_a_move(opening, text):
    move = opening.move(text)
    assert (str(move), move.action, move.choices) == ("fly b4", "fly", ("b4",))


@pytest.mark.parametrize(
    ("text", "kind", "reason"),
    [
        ("", MalformedMove, "red must play `fly TARGET`"),
        ("fly", MalformedMove, "write it as `fly TARGET`"),
        ("fly zz b5", MalformedMove, "write it as `fly TARGET`"),
        ("fly z9", MalformedMove, "`z9` is not a cell"),
        ("flu b4", MalformedMove, "did you mean `fly b4`?"),
        ("???", MalformedMove, "red must play `fly TARGET`"),
        ("remove c3", IllegalMove, "it is not the time for `remove`"),
        ("fly c3", IllegalMove, "it is not next to your rocket"),
        ("c3", IllegalMove, "not next to your rocket"),
        ("rescue b4", IllegalMove, "only a blocked rocket can be rescued"),
    ],
)
def test_refusals(opening, text, kind, reason):
    with pytest.raises(IllegalMove) as refusal:
        opening.play(text)
    assert type(refusal.value) is kind
    assert reason in str(refusal.value)


def test_a_refusal_points_at_its_rule_and_survives_pickling(opening):
    with pytest.raises(IllegalMove) as refusal:
        opening.play("fly b4").play("remove c2")
    assert refusal.value.reason == "it is next to a rocket that has not moved yet"
    assert refusal.value.span.text.startswith("spot not in sheltered")
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


@pytest.mark.parametrize("number", ["9" * 5000, "1.0", "１", "1_0", "0x1", "\x1b[2J"])
def test_a_number_is_plain_digits(number):
    with pytest.raises(MalformedMove) as refusal:
        rulerun.load("totolospi").start().play(f"throw {number}")
    assert len(str(refusal.value)) < 240
    assert "\x1b" not in str(refusal.value)


@pytest.mark.parametrize("number", [-1, 3, 10**17, -(10**17)])
def test_a_number_out_of_range_is_illegal(number):
    for name, text in [("totolospi", "throw {}"), ("nim", "take 2 {}0"), ("nim", "take {}0 1")]:
        with pytest.raises(IllegalMove):
            rulerun.load(name).start().play(text.format(number))


def test_only_moves_and_text_can_be_played(opening):
    with pytest.raises(TypeError, match="not int"):
        opening.play(3)


def test_an_action_may_be_left_out_only_when_one_move_fits():
    start = rulerun.load(GAMES / "two-ways.game").start()
    assert str(start.move("a1")) == "lay a1"
    with pytest.raises(AmbiguousMove, match="`lay b1` or `Přidej b1`"):
        start.play("b1")
    assert str(start.move("PR\N{COMBINING CARON}IDEJ b1")) == "Přidej b1"
    with pytest.raises(IllegalMove, match="the rules require `spot is not a1`"):
        start.play("přidej a1")


def test_a_move_from_another_game_counts_by_its_text():
    wide = rulerun.load("connect-four", options={"columns": 9}).start()
    narrow = rulerun.load("connect-four", options={"columns": 4}).start()
    assert narrow.play("d1").play(wide.play("d1").move("d2")) == narrow.play("d1").play("d2")
    with pytest.raises(IllegalMove):
        narrow.play(wide.move("e1"))
    with pytest.raises(IllegalMove):
        narrow.play(rulerun.load("tic-tac-toe").start().move("a1"))


def test_equal_positions_are_equal_however_they_were_reached():
    start = rulerun.load("totolospi").start()
    assert start.play("throw 0").play("throw 0") == start
    assert start.play("throw 0") != start
    by_ones = start.play("throw 1").play("advance 0").play("throw 1").play("advance 1")
    assert {by_ones, start.play("throw 2").play("advance 0")} == {by_ones}
    assert start == rulerun.load("totolospi").start()
    assert start != rulerun.load("totolospi", options={"goal": "all"}).start()
    assert start != start._position


def test_nothing_handed_out_changes_a_state(opening):
    opening.moves().clear()
    opening.game.options.clear()
    assert len(opening.moves()) == 3
    assert opening.game.options
    for target, attribute in [(opening, "player"), (opening.moves()[0], "action")]:
        with pytest.raises(AttributeError):
            setattr(target, attribute, "blue")


def test_a_copy_is_the_same_state(opening):
    assert copy.copy(opening) is copy.deepcopy(opening) is opening


def test_a_pickled_state_needs_no_rule_file(tmp_path):
    path = tmp_path / "mine.game"
    path.write_text("extends: nim\nname: Mine\n")
    state = rulerun.load(path, options={"heaps": [2, 3]}).start().play("take 1 2")
    data = pickle.dumps(state)
    path.unlink()
    again = pickle.loads(data)
    assert again == state
    assert list(map(str, again.moves())) == ["take 2 1", "take 2 2", "take 2 3"]
    assert pickle.loads(data).game is again.game


def test_threads_share_a_game():
    def play(game, number):
        return game._engine.playout(game.start()._position, stream(0, number), 1000)

    alone, shared = rulerun.load("sputnik", 4), rulerun.load("sputnik", 4)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(play, [shared] * 24, range(24)))
    finally:
        sys.setswitchinterval(interval)
    assert together == [play(alone, number) for number in range(24)]


def test_a_state_shows_in_a_notebook(opening):
    assert ElementTree.fromstring(opening._repr_svg_()).tag.endswith("svg")
    assert opening._repr_svg_() != opening.play("fly b4")._repr_svg_()
    assert repr(opening) == "<State of Sputnik: flight, red to move>"


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (Result("won", ("a",), {}), "a wins"),
        (Result("won", ("a", "b", "c"), {}), "a, b and c win"),
        (Result("drawn", (), {}), "a draw"),
        (Result("unfinished", (), {}), "unfinished"),
    ],
)
def test_a_result_in_words(result, text):
    assert str(result) == text


def test_every_public_name_exists():
    assert all(getattr(rulerun, name) for name in rulerun.__all__)
    assert set(rulerun.__all__) <= set(dir(rulerun))
    assert not hasattr(rulerun, "laod")
    assert rulerun.__version__ == version("rulerun")


def test_imports_wait_until_they_are_needed():
    script = (
        "import sys, rulerun\n"
        "assert not {'lark', 'jsonschema', 'yaml'} & set(sys.modules)\n"
        "rulerun.load('nim').start().moves()\n"
        "assert not {'numpy', 'llvmlite', 'pyspiel', 'pettingzoo'} & set(sys.modules)\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_choice_without_a_reason_is_refused_in_the_rules_own_words():
    with pytest.raises(IllegalMove, match=r"7 does not fit `pit in 1\.\.pits`"):
        rulerun.load("kalah").start().play("sow 7")
