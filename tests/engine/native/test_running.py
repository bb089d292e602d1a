"""Long runs: fair play, threads, faults, limits and interruption."""

import _thread
import gc
import threading
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import sqrt

import pytest

import rulerun
from rulerun import RuleError, limits, play, source
from rulerun.engine.native import Native
from rulerun.engine.native.layout import move_format
from rulerun.engine.native.replay import Replayer
from rulerun.engine.perft import EndlessTurn
from rulerun.engine.reference import Reference
from rulerun.engine.rng import stream
from tests.engine.native.agreement import (
    agree_move_by_move,
    agree_on_playouts,
    agree_on_totals,
    outcome,
)

ENDLESS = "turn: {main: {wait: {}, dawdle: {}}}"


@cache
def made(rules):
    text = f"language: 1\nname: Test\nplayers: [ann, bob]\n{rules}\n"
    game = play.Game(source.parse(text, "test.game", None))
    return Native(game._program), game.start()._position


def shipped(name):
    game = rulerun.load(name)
    return Native.of(game._program), game.start()._position


def won_by(totals, seats):
    return sum(games for (_, winners), games in totals.outcomes.items() if winners == seats)


def assert_share(count, games, exact):
    assert abs(count / games - exact) < 4.5 * sqrt(exact * (1 - exact) / games)


def test_random_tic_tac_toe_has_the_exact_odds():
    native, start = shipped("tic-tac-toe")
    totals = native.simulate(start, 1, range(4_000_000), 9)
    assert (totals.games, totals.unfinished) == (4_000_000, 0)
    assert_share(won_by(totals, 0b01), totals.games, Fraction(737, 1260))
    assert_share(won_by(totals, 0b10), totals.games, Fraction(121, 420))
    assert_share(won_by(totals, 0), totals.games, Fraction(8, 63))


@pytest.mark.parametrize("side", [4, 10, 14])
@pytest.mark.parametrize("reach", ["neighbours(origin)", "ray(origin)"])
def test_every_move_is_as_likely_though_some_pieces_have_more(side, reach):
    native, start = made(f"""
board: {{grid: square, columns: {side}, rows: {side}}}
pieces: {{stone: {{}}}}
setup: put stone on a1 or at({side} - 1, {side})
turn:
  main:
    go:
      choose: ["origin in stone", "target in {reach}"]
      do: if origin is a1 then me wins else me loses
    rest: {{do: draw}}
""")
    # From the corner, and from the top edge one cell in.
    corner, edge = (3, 5) if "neighbours" in reach else (3 * (side - 1), 3 * (side - 1))
    totals = native.simulate(start, 2, range(400_000), 1)
    assert_share(won_by(totals, 0b01), totals.games, Fraction(corner, corner + edge + 1))
    assert_share(won_by(totals, 0), totals.games, Fraction(1, corner + edge + 1))


def test_totals_do_not_depend_on_how_the_games_are_divided():
    native, start = shipped("totolospi")
    whole = native.simulate(start, 3, range(20_000), 500)
    assert whole.unfinished and won_by(whole, 0b01) and won_by(whole, 0b10)
    parts = [native.simulate(start, 3, part, 500) for part in (range(77), range(77, 20_000))]
    for table in ("outcomes", "endings", "lengths"):
        assert getattr(parts[0], table) + getattr(parts[1], table) == getattr(whole, table)
    assert native.simulate(start, 4, range(20_000), 500) != whole


def test_the_fault_reported_is_that_of_the_first_game_to_have_one():
    native, start = made("""
variables: {total: {start: 0, range: 0..99900}}
turn: {main: {raise: {choose: amount in 1..100000, do: add amount to total}}}
end: if total > 0 then draw
""")
    # The only draw of a game picks its amount.
    amounts = (stream(5, number).below(100_000) + 1 for number in range(50_000))
    first = next(amount for amount in amounts if amount > 99_900)
    with pytest.raises(RuleError, match=f"{first}") as error:
        native.simulate(start, 5, range(50_000), 9)
    assert error.value.diagnostics[0].line == 6
    [fault] = outcome(native.perft, start, 2)
    assert "99901" in fault.message


@pytest.mark.parametrize("passes", [limits.STUCK.value, limits.STUCK.value + 1])
def test_stuck_rules_are_cut_off_at_the_same_count(passes):
    native, _ = made(f"""
variables: {{left: {{start: 0, range: 0..2000}}}}
turn:
  main:
    wind: {{when: left is 0, do: set left to {passes}}}
    stuck: [subtract 1 from left, end turn]
""")
    agree_move_by_move(native, 1, 3)
    agree_on_playouts(native, 2, 3)
    assert isinstance(agree_on_totals(native, 2, 3), list) == (passes > limits.STUCK.value)


@pytest.mark.parametrize("name", ["sputnik-fleets", "totolospi"])
def test_moves_whose_choices_might_not_fit_in_a_word(name):
    def widened(action):
        choices = [replace(c, local=replace(c.local, high=2**64)) for c in action.choices]
        return replace(action, choices=tuple(choices))

    program = rulerun.load(name)._program
    stages = [replace(s, actions=tuple(map(widened, s.actions))) for s in program.stages]
    assert move_format(stages[0]) is None
    agree_move_by_move(Native(replace(program, stages=tuple(stages))), 1, 60)


def test_a_line_deeper_than_the_first_stack():
    native, start = made("turn: {main: {wait: {}}}")
    assert native.perft(start, 5_000) == [1] * 5_000


def test_a_turn_that_can_go_on_for_ever_has_no_count():
    native, start = made("""
variables: {hour: {start: 0, range: 0..11}}
turn: {main: {stop: {}, wait: {do: set hour to 5 + (hour + 1) mod 7, then: main}}}
""")
    assert native.perft(start, 3) == [2, 4, 8]
    with pytest.raises(EndlessTurn):
        native.perft(start, 2, turns=True)


def test_buffers_grow_to_hold_a_position_of_many_moves():
    native, start = made("turn: {main: {pick: {choose: [a in 1..200, b in 1..100]}}}")
    assert len(native.moves(start)) == 20_000
    assert native.perft(start, 2) == [20_000, 20_000**2]
    steps, _ = Replayer(native, start, 1, 2).replay(0, threading.Event())
    assert [step[2] for step in steps] == [20_000, 20_000]


def test_cancelling_returns_only_whole_games():
    (native, start), cancel = made(ENDLESS), threading.Event()
    native.prepare("batch")
    threading.Timer(0.3, cancel.set).start()
    totals = native.simulate(start, 0, range(10**15), 1_000, cancel)
    assert set(totals.lengths) == {1_000}
    assert totals.unfinished == totals.games > 0


@pytest.mark.parametrize("kernel", ["batch", "perft"])
def test_ctrl_c_ends_a_run_that_would_take_years(kernel):
    native, start = made(ENDLESS)
    native.prepare("batch") if kernel == "batch" else native.perft(start, 1)
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        if kernel == "batch":
            native.simulate(start, 0, range(10**15), limits.MOVE_LIMIT.value)
        else:
            native.perft(start, 60)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_code_is_freed_safely_with_its_game():
    for _ in range(3):
        native, start = shipped("nim")
        assert native.count(start) == 1 + 3 + 5 + 7
        del native
        gc.collect()


def test_a_replay_draws_from_candidates_as_the_engines_do():
    native, start = made("""
variables: {n: {start: 0, range: 0..40}}
turn: {main: {pick: {choose: k in 0..40, require: afterwards n mod 9 is 0, do: set n to k}}}
""")
    engine, rng, position, moves = Reference(native.program), stream(1, 0), start, []
    for _ in range(60):  # with 5 legal moves of 41, a fifth of these use up all their tries
        moves.append(engine.random_move(position, rng))
        position = engine.apply(position, moves[-1])
    steps, _ = Replayer(native, start, 1, 60).replay(0, threading.Event())
    assert [step[1:3] for step in steps] == [(move, 5) for move in moves]
