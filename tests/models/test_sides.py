"""The programs and models that rule files are compared with are themselves right."""

import random
import re
from collections import Counter
from itertools import combinations_with_replacement

import pyspiel
import pytest

from tests.models import spiel_turns, yacht
from tests.models.fairy_stockfish import Shogi, Xiangqi, read_fen
from tests.models.go import Go
from tests.models.py_draughts import InternationalDraughts, RussianDraughts
from tests.models.python_chess import Chess
from tests.models.quarto import Quarto
from tests.models.spiel_turns import Backgammon, ChineseCheckers, Oware, Pentago
from tests.models.tablut import Tablut
from tests.models.tak import Tak
from tests.models.turns import DRAW, count_turns, play_turns

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


@pytest.mark.parametrize(
    ("side", "depth", "count"),
    [
        (Chess(), 3, 8902),  # Stockfish
        (Chess(KIWIPETE), 2, 2039),
        (Shogi(), 2, 900),  # Fairy-Stockfish
        (Xiangqi(), 2, 1920),
        (InternationalDraughts(), 2, 81),  # dctl's tests
        (RussianDraughts(), 3, 302),
        (Go(), 2, 6643),  # OpenSpiel
        (Oware(), 6, 27332),
        (Tak(), 3, 43320),  # tiltak's tests
        (Tablut(), 1, 4 * (6 + 6 + 8)),  # d1, f1 and e2, and the same on each edge
        (Quarto(), 2, 16 * 16 * 15),
        (Pentago(), 1, 36 * 8),
        (ChineseCheckers(), 1, 4 * 2 + 3 * 2),  # the front row steps, and the next hops
    ],
    ids=lambda value: value if isinstance(value, int) else type(value).__name__,
)
def test_counts(side, depth, count):
    assert count_turns(side, depth) == count


def play(side, moves):
    """Each move names the cell that it empties and the one that it ends on."""
    for origin, target in map(str.split, moves.split(",")):
        assert side.winners is None
        before = side.position
        [side] = [
            after
            for after in side.moves()
            if origin not in after.position and after.position.get(target) == before[origin]
        ]
    return side


@pytest.mark.parametrize(
    ("side", "cycle", "times", "winners"),
    [
        (Chess(), "b1 a3, b8 a6, a3 b1, a6 b8", 2, DRAW),
        (Shogi(), "h2 g2, b8 c8, g2 h2, c8 b8", 3, DRAW),
        (Shogi("k8/9/9/9/9/9/9/9/1R6K[] w - - 0 1"), "b1 a1, a9 b9, a1 b1, b9 a9", 3, {1}),
        (Xiangqi(), "a1 a2, a10 a9, a2 a1, a9 a10", 2, DRAW),
        (Xiangqi("4k4/R8/9/9/9/9/9/9/9/3K5 w - - 0 1"), "a9 a10, e10 e9, a10 a9, e9 e10", 2, {1}),
        (Tablut(), "d1 c1, e3 b3, c1 d1, b3 e3", 2, DRAW),
        (RussianDraughts("W:WKc1,h2:BKf8,a7"), "c1 d2, f8 e7, d2 c1, e7 f8", 2, DRAW),
    ],
)
def test_repetition(side, cycle, times, winners):
    assert play(side, ",".join([cycle] * times)).winners == winners


def test_taking_moves_back_brings_on_repetition():
    assert set(play_turns(Tablut(), Tablut(), 2, steps=14, repeat_from=2)) == {"drawn"}


@pytest.mark.parametrize("side", [Shogi(), Xiangqi()], ids=["shogi", "xiangqi"])
def test_moves_are_made_as_fairy_stockfish_makes_them(side):
    rng = random.Random(0)
    for _ in range(150):
        side = rng.choice(side.moves())
        assert side.position == read_fen(side.fen)
        if not side.legal:
            break


@pytest.mark.parametrize(("guard", "allowed"), [("1G7", False), ("9", True)])
def test_a_dropped_pawn_may_check_but_not_mate(guard, allowed):
    side = Shogi(f"kn7/9/{guard}/9/9/9/9/9/8K[P] w - - 0 1")
    assert any(after.position.get("a8") == "P" for after in side.moves()) == allowed


def test_a_russian_man_goes_on_as_a_king():
    ends = [after.position for after in RussianDraughts("W:Wb6:Bc7,f6").moves()]
    assert sorted(ends, key=str) == [{"g5": "K"}, {"h4": "K"}]


def test_an_international_man_passes_the_far_row_uncrowned():
    [after] = InternationalDraughts("W:W11:B7,8").moves()
    assert after.position == {"f8": "M"}


def test_a_captured_piece_blocks_until_the_turn_ends():
    """The king takes c3, f4 and f2, and reaches e1. There c3, which is taken, still shields b4."""
    ends = [after.position for after in RussianDraughts("W:WKa1:Bc3,f4,f2,b4").moves()]
    assert {"e1": "K", "b4": "m"} in ends
    assert all("b4" in end for end in ends)


@pytest.mark.parametrize(("size", "komi"), [(2, 0), (3, 0.5), (5, 2), (9, 7.5)])
def test_go_agrees_with_openspiel(size, komi):
    assert play_turns(Go(size, komi, "simple"), spiel_turns.Go(size, komi), 30 // size)["won"]


def test_superko_forbids_more_than_simple_ko():
    with pytest.raises(AssertionError, match=r"only one side allows.*\n  ours: \[\]"):
        play_turns(Go(2, ko="positional"), Go(2, ko="simple"), 200)


def tablut(**cells):
    board = {complex(ord(c[0]) - ord("a"), int(c[1]) - 1): piece for c, piece in cells.items()}
    return Tablut(board)


@pytest.mark.parametrize(
    ("side", "move", "taken"),
    [
        (tablut(c3="k", b3="S", d1="S"), "d1 d3", {"c3"}),
        (tablut(e5="k", d5="S", f1="S"), "f1 f5", set()),
        (tablut(e5="k", d5="S", e4="S", e6="S", f1="S"), "f1 f5", {"e5"}),
        (tablut(e4="k", d4="S", f1="S"), "f1 f4", set()),
        (tablut(e4="k", d4="S", e3="S", f1="S"), "f1 f4", {"e4"}),
        (tablut(b8="k", f5="s", g1="S"), "g1 g5", {"f5"}),
        (tablut(e5="k", f5="s", g1="S"), "g1 g5", set()),
        (tablut(e5="k", f5="s", d5="S", e4="S", e6="S", g1="S"), "g1 g5", {"f5"}),
    ],
)
def test_tablut_captures(side, move, taken):
    assert side.position.keys() - play(side, move).position.keys() == taken | {move[:2]}


@pytest.mark.parametrize(
    ("rows", "winners"),
    [
        (["F F F", "f f f"], {1}),  # seat 1 has just moved
        (["F W F", "f f"], None),
        (["F f F", "f F f", "W w W"], DRAW),
        (["F f F", "f F f", "F w w"], {0}),
        (["FFFFFFFFFFf"], {1}),
    ],
)
def test_tak_endings(rows, winners):
    stacks = {(x, y): stack for y, row in enumerate(rows) for x, stack in enumerate(row.split())}
    assert Tak(3, stacks, turn=10).winners == winners


def test_only_a_lone_capstone_flattens_a_wall():
    side = Tak(5, {(0, 0): "fC", (1, 0): "w"}, turn=10)
    assert {after.position["b1"] for after in side.moves()} == {"w", "fC"}


@pytest.mark.parametrize(("cells", "squares"), [("d1 c2 b3 a4", False), ("c3 d3 c4 d4", True)])
def test_quarto_is_won_by_a_shared_trait(cells, squares):
    three = dict(zip(cells.split()[:3], ["0000", "0110", "0101"], strict=True))
    for given, wins in [("0011", 1), ("1011", 0)]:
        ends = Quarto(squares, three | {"given": given}).moves()
        assert sum(end.winners == {0} for end in ends) == wins


def test_backgammon_opens_with_any_throw_but_a_double():
    throws = [side for side, _ in Backgammon().throws()]
    openings = {(side.player, side.position["dice"]) for side in throws}
    assert len(openings) == 2 * 15
    pips = Counter()
    for (seat, point), checkers in Backgammon().position.items():
        pips[seat] += point * checkers
    assert pips == {0: 167, 1: 167}


@pytest.mark.parametrize("side", [Backgammon(), ChineseCheckers(), Pentago(), yacht.Yacht()])
def test_games_come_to_an_end(side):
    rng = random.Random(0)
    for _ in range(1000):
        ends = [end for end, _ in side.throws()] if side.is_chance else list(side.moves())
        side = side.pick(ends, rng)
        if side.winners is not None:
            break
    assert side.winners


def test_yacht_scores_as_openspiel_does_but_for_two_stated_points():
    start = pyspiel.load_game("yacht").new_initial_state()
    for dice in combinations_with_replacement(range(1, 7), 5):
        state = start.child(sum((face - 1) * 6**n for n, face in enumerate(dice))).child(0)
        for category, action in zip(yacht.CATEGORIES, state.legal_actions(), strict=True):
            theirs = int(re.search(r"total: (\d+)", str(state.child(action)))[1])
            if category == "four_of_a_kind" and theirs:
                theirs = 4 * dice[2]
            if category == "full_house" and len(set(dice)) == 1:
                theirs = 0
            assert yacht.score(category, dice) == theirs, (category, dice)


def test_five_placed_in_pentago_win_with_no_twist():
    side = Pentago()
    for cell in ("a1", "a4", "b1", "b4", "c1", "a5", "d1", "b6"):
        wanted = side.position | {cell: "Mm"[side.player]}
        side = next(after for after in side.moves() if after.position == wanted)
    ends = [after for after in side.moves() if after.position == side.position | {"e1": "M"}]
    assert [end.winners for end in ends] == [{0}]
