"""Action numbers and observation planes, which trained networks depend on."""

from pathlib import Path

import numpy as np
import pytest

import rulerun
from rulerun import limits
from rulerun.play import internal
from rulerun.selfplay.actions import ActionNumbers
from rulerun.selfplay.planes import Planes
from tests.play.test_api import GAMES
from tests.shipped_games import every_game, matches, some_states


@every_game
def test_numbers_stand_for_the_moves(name):
    for state in some_states(name, 4):
        numbers = ActionNumbers(state.game, state.is_chance)
        assert list(map(numbers.text, numbers.legal(state))) == list(map(str, state.moves()))
        assert numbers.number(state, state.moves()[-1]) == numbers.legal(state)[-1]


@every_game
def test_different_positions_look_different(name):
    match = matches(name)[-1]
    planes, player = Planes(match.game), match.game.players[0]
    states = {state.view(player) for state in match.states[:-1][:150]}
    if internal.has_secrets(match.game):  # planes leave out what `deal` and `show` keep note of
        notes = {note.slot.index for note in match.game._program.notes}
        choosing = (state for state in states if not state.is_chance)
        states = {
            tuple(held for at, held in enumerate(state._position) if at not in notes): state
            for state in choosing
        }.values()
    seen = [planes.observe(state, player) for state in states]
    assert len({each.tobytes() for each in seen}) == len(states)
    assert all(0 <= each.min() <= each.max() <= 1 for each in seen)
    assert len(set(planes.places.values())) == len(planes.places)


@pytest.mark.parametrize(
    ("name", "count", "examples"),
    [
        ("sputnik", 3 * 19, {0: "fly a1", 3: "fly a2", 19: "rescue a1", 56: "remove c5"}),
        ("totolospi", 41, {7: "advance 7", 40: "advance home"}),
        ("tic-tac-toe", 9, {1: "place b1", 3: "place a2"}),
        ("reversi", 65, {63: "place h8", 64: "pass"}),
        ("amazons", 100 * 100 + 100, {3 * 100 + 43: "move d1 d5", 10_000: "shoot a1"}),
        ("kalah", 6, {0: "sow 1"}),
        ("nim", 4 * 7, {0: "take 1 1", 8: "take 2 2"}),
        ("ur", 15, {0: "advance 0"}),
        ("draughts", 2 * 64 * 64, {4096 + 18: "jump a1 c3"}),
        ("pig", 2, {0: "roll", 1: "hold"}),
    ],
)
def test_the_numbers_follow_the_documented_order(name, count, examples):
    numbers = ActionNumbers(rulerun.load(name))
    assert len(numbers) == count
    assert {number: numbers.text(number) for number in examples} == examples


def test_too_many_numbers_is_an_error_at_the_action():
    with pytest.raises(rulerun.RuleError, match="split the action") as error:
        ActionNumbers(rulerun.load(GAMES / "crowded.game"))
    assert f"at most {limits.ACTION_NUMBERS.value:,}" in str(error.value)


def test_the_planes_of_sputnik():
    game = rulerun.load("sputnik")
    planes = Planes(game)
    assert planes.names == (
        *("cells", "galaxy", "pad of red", "pad of blue", "rocket of red", "rocket of blue"),
        *("launched of red", "launched of blue", "red is out", "blue is out"),
        *("phase flight", "phase removal", "turn of red", "turn of blue"),
        *("seen by red", "seen by blue"),
    )
    state = game.start().play("first red").play("fly b4")
    seen = dict(zip(planes.names, planes.observe(state, "blue"), strict=True))
    assert (4 * seen["galaxy"]).tolist() == [
        [0, 0, 1, 2, 0],
        [0, 2, 3, 3, 2],
        [1, 3, 4, 3, 1],
        [2, 3, 3, 2, 0],
        [0, 2, 1, 0, 0],
    ]
    assert np.argwhere(seen["rocket of red"]).tolist() == [list(planes.places["b4"])]
    full = [name for name, plane in seen.items() if plane.all()]
    assert full == ["launched of red", "phase removal", "turn of red", "seen by blue"]


def test_every_sort_of_choice_and_variable():
    game = rulerun.load(Path(__file__).with_name("every-sort.game"))
    numbers, planes = ActionNumbers(game), Planes(game)
    ways = game._program.directions
    assert len(numbers) == 3 * len(ways) + 1
    assert numbers.number(game.start(), "send cy east") == 2 * len(ways) + ways.index("east")
    state = game.start().play("send cy east")
    seen = dict(zip(planes.names, planes.observe(state, "bob"), strict=True))
    assert planes.places["box"] == (2, 0)
    assert (20 * seen["stone"]).tolist() == [[0, 0], [0, 0], [1, 0]]
    assert seen["wear"].tolist() == [[0.5, 0.5], [0.75, 0.5], [0.5, 0]]
    assert seen["trodden"].tolist() == [[0, 1], [0, 0], [0, 0]]
    full = {name for name, plane in seen.items() if plane.all()}
    assert full == {"friend is cy", "way is east", "phase walk", "turn of ann", "seen by bob"}


def test_a_grid_keeps_its_rows_and_columns():
    planes = Planes(rulerun.load("connect-four"))
    assert (planes.shape[1:], planes.places["g1"], planes.places["a6"]) == ((6, 7), (0, 6), (5, 0))
    planes = Planes(rulerun.load("hex"))
    assert (planes.shape[1:], planes.places["b1"], planes.places["a2"]) == (
        (11, 11),
        (0, 1),
        (1, 0),
    )


def test_edges_and_corners_lie_between_the_cells():
    game = rulerun.load("dots-and-boxes", options={"columns": 2, "rows": 1})
    planes = Planes(game)
    state = game.start().play("join a1e").play("join b1n")
    seen = dict(zip(planes.names, planes.observe(state, "blue"), strict=True))
    assert seen["cells"].tolist() == [[0, 0, 0, 0, 0], [0, 1, 0, 1, 0], [0, 0, 0, 0, 0]]
    assert seen["edges"].tolist() == [[0, 1, 0, 1, 0], [1, 0, 1, 0, 1], [0, 1, 0, 1, 0]]
    assert seen["line"].tolist() == [[0, 0, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0]]
