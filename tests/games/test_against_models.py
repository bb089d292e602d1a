"""The shipped games agree with plain models of their rules at every step."""

from collections import Counter
from functools import partial
from itertools import product

import pytest

import rulerun
from tests.models import classics, sputnik, totolospi, with_secrets
from tests.models.lockstep import play_in_lockstep

LARGE = ["1111", "12221", "123321", "1234321", "123321", "12221", "1111"]


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("rescue", ["blocked", "anytime", "never"])
@pytest.mark.parametrize("removable_pads", [True, False])
def test_sputnik(players, rescue, removable_pads):
    options = {"rescue": rescue, "removable_pads": removable_pads}
    game = rulerun.load("sputnik", players, options)
    model = partial(sputnik.Sputnik, players, **options)
    seen = play_in_lockstep(game, model, 4) + play_in_lockstep(game, model, 4, sparing_pads)
    assert bool(seen["rescue"]) == (rescue != "never")
    assert bool(seen["pad removed"]) == removable_pads


def sparing_pads(model, moves):
    """Random players seldom keep a pad until they are blocked."""
    return set(moves) - {f"remove {pad}" for pad in model.pads.values()} or moves


@pytest.mark.parametrize(
    ("name", "players", "model"),
    [
        ("flat", 2, partial(sputnik.Sputnik, rows=["111", "1111", "11111", "1111", "111"])),
        ("leaflet", 3, partial(sputnik.Sputnik, 3, "anytime", removable_pads=False)),
        ("teams", 4, partial(sputnik.SputnikTeams, 4)),
        ("teams", 6, partial(sputnik.SputnikTeams, 6)),
        ("large", 3, partial(sputnik.Sputnik, 3, rows=LARGE, seats="a7 g4 a1")),
        ("fleets", 2, sputnik.SputnikFleets),
    ],
)
def test_sputnik_variant(name, players, model):
    assert play_in_lockstep(rulerun.load(f"sputnik-{name}", players), model, 12)["won"]


@pytest.mark.parametrize("players", [2, 4, 6, 8])
@pytest.mark.parametrize(("exact_finish", "goal"), list(product([False, True], ["first", "all"])))
def test_totolospi(players, exact_finish, goal):
    options = {"sections": 2, "exact_finish": exact_finish, "goal": goal}
    game = rulerun.load("totolospi", players, options)
    seen = play_in_lockstep(game, partial(totolospi.Totolospi, players, **options), 10)
    assert seen["blocked throw"]
    if goal == "all":
        assert seen["inexact throw" if exact_finish else "past the finish"]
        assert seen["finished early"] or players == 2


@pytest.mark.parametrize(("sections", "animals"), [(8, 3), (40, 1), (3, 2), (5, 4), (7, 5), (2, 6)])
def test_totolospi_sizes(sections, animals):
    options = {"sections": sections, "animals": animals}
    game = rulerun.load("totolospi", options=options)
    assert play_in_lockstep(game, partial(totolospi.Totolospi, **options), 2)["won"]


def test_totolospi_chase():
    seen = Counter()
    for players in (2, 4):
        game = rulerun.load("totolospi-chase", players, {"sections": 2})
        seen += play_in_lockstep(game, partial(totolospi.TotolospiChase, players, 2), 25)
    assert seen["sent back"]
    assert seen["safe pair"]


@pytest.mark.parametrize("exact_finish", [False, True])
def test_totolospi_three_sticks(exact_finish):
    options = {"sections": 3, "exact_finish": exact_finish, "goal": "all"}
    game = rulerun.load("totolospi-three-sticks", options=options)
    model = partial(totolospi.TotolospiThreeSticks, **options)
    assert play_in_lockstep(game, model, 6)["blocked throw"]


def test_isolation():
    assert play_in_lockstep(rulerun.load("isolation"), classics.Isolation, 15)["no move"]


def test_draughts():
    game = rulerun.load("draughts")
    seen = play_in_lockstep(game, classics.Draughts, 25)
    assert seen["multiple jump"]
    assert seen["crowned in mid-jump"]
    assert play_in_lockstep(game, classics.Draughts, 6, keeping_apart)["drawn"]


def keeping_apart(model, moves):
    """Kings that never step beside an enemy soon run out the clock."""
    enemies = [square for square, seat in model.owner.items() if seat != model.seat]

    def is_safe(move):
        x, y = classics.place(move.split()[-1])
        return all(abs(x - u) > 1 or abs(y - v) > 1 for u, v in enemies)

    return set(filter(is_safe, moves)) or moves


def test_morris():
    game = rulerun.load("nine-mens-morris")
    seen = play_in_lockstep(game, classics.Morris, 8)
    seen += play_in_lockstep(game, classics.Morris, 8, making_mills)
    assert seen["flight"]
    assert seen["taken from a mill"]
    assert seen["drawn"]


def making_mills(model, moves):
    def closes_one(move):
        action, *points = move.split()
        men = model.men[model.seat] ^ set(points)
        return action != "capture" and any(
            points[-1] in mill and men.issuperset(mill) for mill in classics.MILLS
        )

    return set(filter(closes_one, moves)) or moves


@pytest.mark.parametrize("pieces", [1, 7])
def test_ur(pieces):
    game = rulerun.load("ur", options={"pieces": pieces})
    seen = play_in_lockstep(game, partial(classics.Ur, pieces), 30 // pieces)
    assert seen["capture"]
    assert seen["blocked throw"]


@pytest.mark.parametrize("players", range(1, 5))
def test_snakes_and_ladders(players):
    game = rulerun.load("snakes-and-ladders", players)
    model = partial(classics.SnakesAndLadders, game.players)
    seen = play_in_lockstep(game, model, 40 // players)
    assert seen.keys() >= {*classics.LADDERS, *classics.SNAKES, 101}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_cairns(players):
    game, model = (
        rulerun.load("cairns", players, {"goal": 9}),
        partial(with_secrets.Cairns, players, 9),
    )
    seen = play_in_lockstep(game, model, 3) + play_in_lockstep(game, model, 3, stacking_low)
    assert seen["won"]
    assert seen["lost"]
    assert seen["signal"]


def stacking_low(model, moves):
    """Random players seldom build the cairns high enough."""
    gaps = {move: model.gap(move[6:]) for move in moves if move.startswith("stack")}
    return [move for move in gaps if gaps[move] == min(gaps.values())] or moves


@pytest.mark.parametrize("players", [2, 3, 4])
def test_farmers_market(players):
    game = rulerun.load("farmers-market", players)
    assert play_in_lockstep(game, partial(with_secrets.FarmersMarket, players), 8)["won"]


@pytest.mark.parametrize("players", [2, 3, 6])
def test_secret_sputnik(players):
    game = rulerun.load("sputnik-secret", players)
    assert play_in_lockstep(game, partial(with_secrets.SecretSputnik, players), 4)["missed"]
