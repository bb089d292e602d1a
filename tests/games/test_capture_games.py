"""Go, oware, the draughts with flying kings and Chinese checkers, each beside another program."""

import pytest

import rulerun
from tests.models import go, spiel_turns
from tests.models.py_draughts import InternationalDraughts, RussianDraughts
from tests.models.turns import Rules, grid, letters, play_turns


def our_go(size, komi, ko):
    options = {"size": size, "komi": int(komi), "half_point": komi != int(komi), "ko": ko}
    start = rulerun.load("go", options=options).start()
    return Rules(start, lambda state: letters(state, grid(size, size), {"stone": "s"}))


@pytest.mark.parametrize("ko", ["simple", "positional"])
@pytest.mark.parametrize(("size", "komi", "games"), [(2, 0, 20), (3, 1, 10), (5, 2.5, 1)])
def test_go_agrees_with_a_model(size, komi, games, ko):
    assert play_turns(our_go(size, komi, ko), go.Go(size, komi, ko), games)["won"]


def test_go_agrees_with_openspiel():
    assert play_turns(our_go(6, 7.5, "simple"), spiel_turns.Go(6, 7.5), games=2)["won"]


def test_oware_agrees_with_openspiel():
    pits = [(seat, pit) for seat in (0, 1) for pit in range(1, 7)]
    places = dict(zip(pits, [*grid(6, 2)[:6], *grid(6, 2)[:5:-1]], strict=True))
    places |= {(0, "store"): "south_store", (1, "store"): "north_store"}

    def read(state):
        return {place: len(state.pieces(cell)) for place, cell in places.items()}

    ours = Rules(rulerun.load("oware").start(), read)
    assert play_turns(ours, spiel_turns.Oware(), games=6)["won"]


@pytest.mark.parametrize(
    ("name", "size", "model"),
    [
        ("international-draughts", 10, InternationalDraughts),
        ("russian-draughts", 8, RussianDraughts),
    ],
)
def test_draughts_agrees_with_pydraughts(name, size, model):
    start = rulerun.load(name).start()
    ours = Rules(start, lambda state: letters(state, grid(size, size), {"man": "m", "king": "k"}))
    assert not play_turns(ours, model(), games=1)["unfinished"]
