"""Tree search with other evaluators than the random playout, and with other scores."""

import ctypes
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from rulerun.engine.native.layout import Layout
from rulerun.engine.native.restricted.primitives import call
from rulerun.engine.reference import Reference
from rulerun.search import mcts
from rulerun.search.bot import Bot
from rulerun.search.kernels import mover_of
from rulerun.search.pace import Pace
from rulerun.search.runner import Runner
from tests.search.cases import game

ENGINES = ["native", "reference"]
# Far too deep to prove, or for random play to say anything. Its mover loses if it divides by 4.
PILE = {"name": "pile", "size": 100_003}


class Lookup(NamedTuple):
    """As an n-tuple does, it takes the mover's value from a table, by some bits of the position."""

    word: int
    shift: int
    weights: np.ndarray

    def evaluate(self, game, position, values, spent, allowed):
        mover = mover_of(game, position)
        values[mover] = self.weights[position[self.word] >> self.shift & len(self.weights) - 1]
        values[1 - mover] = 1 - values[mover]
        return 1


class Foreign(NamedTuple):
    """Leaves it to a C function."""

    function: int

    def evaluate(self, game, position, values, spent, allowed):
        return call(self.function, position, values)


def pile_field(program):
    [pile] = program.variables
    return Layout(program).fields[pile.slot.index]


def believer(played, engine, losing):
    """A bot that takes a pile to be bad for its mover if it is `losing`, modulo 4."""
    weights = np.where(np.arange(4) == losing, 0.25, 0.75)
    evaluator = Lookup(*divmod(pile_field(played._program).start, 64), weights)
    return Bot(Runner(played._engine, engine), 1, evaluator=evaluator)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("losing", [0, 1, 2])
def test_the_search_believes_a_table(engine, losing):
    played = game(**PILE)
    found = believer(played, engine, losing).think(played.start(), 3, None)
    assert (str(found.move), found.value, found.proven) == (f"grab {3 - losing}", 0.75, False)


def test_a_proof_outweighs_a_wrong_table():
    played = game("pile", size=23)
    found = believer(played, "native", 2).think(played.start(), 100_000, None)
    assert (str(found.move), found.value, found.proven) == ("grab 3", 1, True)


def test_a_python_function_guides_the_compiled_search():
    played, seen = game(**PILE), []
    runner, field = Runner(played._engine, "native"), pile_field(played._program)

    @ctypes.CFUNCTYPE(ctypes.c_int64, *map(ctypes.POINTER, (ctypes.c_int64, ctypes.c_double)))
    def judge(position, values):
        seen.append(field.read(position[0]))
        mover = mover_of(runner.game, position)
        values[mover], values[1 - mover] = (1, 0) if seen[-1] % 4 else (0, 1)
        return 1

    evaluator = Foreign(ctypes.cast(judge, ctypes.c_void_p).value)
    found = Bot(runner, 1, evaluator=evaluator).think(played.start(), 3, None)
    assert (str(found.move), found.value) == ("grab 3", 1)
    assert sorted(seen) == [100_000, 100_001, 100_002]


@pytest.mark.parametrize("engine", ENGINES)
def test_any_scores_are_backed_up(engine):
    # If bob would rather that ann won than cy, begging is proven.
    played = game("kingmaker")
    runner = Runner(played._engine, engine)
    ann_wins, bob_wins, cy_wins = 1, 2, 4
    runner.game.values[[ann_wins, bob_wins, cy_wins]] = [[0.7, 0.4, 0], [0.6, 1, 0], [0, 0.3, 1]]
    runner.game.ideals[0] = -2  # ann has no outcome worth 1
    bot = Bot(runner, 1)
    found = bot.think(played.start(), 200, None)
    assert (str(found.move), found.proven) == ("beg", True)
    assert bot.outlook(runner.pack(played.start()._position), 0.01) == 0.7


def edges_after(runner, played, simulations):
    return Bot(runner, 1).explore(runner.pack(played.start()._position), simulations, None).tolist()


@pytest.mark.parametrize("name", ["connect-four", "pig", "endless"])
def test_where_time_cuts_the_search_changes_nothing(name, monkeypatch):
    played = game(name)
    runner = Runner(played._engine, "native")
    found = []
    for steps in (10**9, 7):
        monkeypatch.setattr(Pace, "steps", lambda self, deadline, steps=steps: steps)
        found.append(edges_after(runner, played, 3_000))
    assert found[0] == found[1]


def test_pessimistic_bounds_change_nothing():
    played = game("pile", size=1_000)
    gloomy = Reference(replace(played._program, most_moves=10**18))
    plain, bounded = (
        edges_after(Runner(engine, "native"), played, 500) for engine in (played._engine, gloomy)
    )
    assert plain == bounded
    # A playout that was cut short would have been scored as a half.
    bot = Bot(Runner(gloomy, "native"), 1)
    assert bot.think(played.start(), 3, None).value in (0, 1)


def test_a_time_limit_holds_within_a_playout(monkeypatch):
    played, clock = game("endless", places=10**8), iter(range(10**6))
    runner = Runner(played._engine, "native")
    monkeypatch.setattr(runner, "now", lambda: next(clock))
    bot = Bot(runner, 1)
    assert bot.think(played.start(), None, 10).simulations == 0
    assert 0 < bot.effort < played._program.move_limit


def test_the_logarithm_is_close():
    for number in (*range(1, 100), 10**6, 2**62):
        assert mcts.log(number) == pytest.approx(math.log(number), abs=1e-10)
