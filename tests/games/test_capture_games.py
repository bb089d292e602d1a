"""Go, oware, the draughts with flying kings and Chinese checkers, each beside another program."""

from string import ascii_lowercase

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
    assert play_turns(our_go(5, 7.5, "simple"), spiel_turns.Go(5, 7.5), games=2)["won"]


def test_oware_agrees_with_openspiel():
    pits = [(seat, pit) for seat in (0, 1) for pit in range(1, 7)]
    places = dict(zip(pits, [*grid(6, 2)[:6], *grid(6, 2)[:5:-1]], strict=True))
    places |= {(0, "store"): "south_store", (1, "store"): "north_store"}

    def read(state):
        return {place: len(state.pieces(cell)) for place, cell in places.items()}

    ours = Rules(rulerun.load("oware").start(), read)
    assert play_turns(ours, spiel_turns.Oware(), games=6)["won"]


DRAUGHTS = {"international": (10, InternationalDraughts), "russian": (8, RussianDraughts)}


def our_draughts(rules, size):
    start = rulerun.load(rules).start()
    return Rules(start, lambda state: letters(state, grid(size, size), {"man": "m", "king": "k"}))


@pytest.mark.parametrize("kind", DRAUGHTS)
def test_draughts_agrees_with_pydraughts(kind):
    size, model = DRAUGHTS[kind]
    assert not play_turns(our_draughts(f"{kind}-draughts", size), model(), games=1)["unfinished"]


@pytest.mark.parametrize(
    ("kind", "position"),
    [
        ("international", "W:WK36,12:BK15"),
        ("international", "W:WK36,12,48:BK15"),
        ("russian", "W:WKa3,c1:BKh6"),
        ("russian", "W:WKa3,a1,g1:BKh4"),
        ("russian", "W:WKa3,Ka1,Kg1,h2:BKh4"),
    ],
)
def test_a_draughts_ending_is_drawn_on_the_same_turn(kind, position, tmp_path):
    size, model = DRAUGHTS[kind]

    class Careful(model):
        def pick(self, ends, rng):
            ends = rng.sample(ends, len(ends))
            safe = (end for end in ends if not any(move.has_captures for move in end.legal))
            return next(safe, ends[0])

    theirs, rules = Careful(position), tmp_path / "ending.game"
    names = {"M": "white man", "K": "white king", "m": "black man", "k": "black king"}
    puts = [f"put {names[piece]} on {cell}" for cell, piece in theirs.position.items()]
    rules.write_text(f"extends: {kind}-draughts\nsetup: [take man, {', '.join(puts)}]\n")
    assert play_turns(our_draughts(rules, size), theirs, games=1)["drawn"]


@pytest.mark.parametrize(("players", "steps"), [(2, 200), (3, 12), (4, 12), (6, 18)])
def test_chinese_checkers_agrees_with_openspiel(players, steps):
    rows = enumerate(spiel_turns.ChineseCheckers.ROWS)
    holes = [f"{letter}{17 - row}" for row, width in rows for letter in ascii_lowercase[:width]]
    game = rulerun.load("chinese-checkers", players)

    def read(state):
        return {
            number: str(game.players.index(marble.owner) + 1)
            for number, hole in enumerate(holes)
            for marble in state.pieces(hole)
        }

    theirs = spiel_turns.ChineseCheckers(players)
    ended = play_turns(Rules(game.start(), read), theirs, games=1, steps=steps)
    assert ended["won" if players == 2 else "unfinished"]
