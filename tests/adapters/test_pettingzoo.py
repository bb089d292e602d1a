"""Rule files as PettingZoo environments."""

import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import rulerun
from rulerun import shipped
from rulerun.adapters.pettingzoo import GameEnv, env
from tests.shipped_games import load, rationed

# PettingZoo's advice, which its own board games are exempt from by name.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:We recommend agents to be named",
    "ignore:Action mask numpy array is all zeros",
    "ignore:Action mask is a single number",
)


def episode(environment, seed):
    """What `last` told each agent in the end."""
    environment.reset(seed=seed)
    dice, told = np.random.default_rng(0), {}
    for agent in environment.agent_iter():
        seen, *told[agent] = environment.last()
        legal = np.flatnonzero(seen["action_mask"])
        environment.step(dice.choice(legal) if len(legal) else None)
    return told


@pytest.mark.parametrize(
    ("name", "players"),
    [
        *((name, None) for name in shipped.games()),
        ("sputnik", 6),
        ("sputnik-teams", 6),
        ("totolospi", 8),
        ("snakes-and-ladders", 1),
    ],
)
def test_api_test_and_seed_test(name, players):
    """PettingZoo's own tests, which assert."""
    game = load(name, players)
    cycles = rationed(game, 200) // 4
    api_test(GameEnv(game), num_cycles=cycles)
    seed_test(lambda: GameEnv(game), num_cycles=min(cycles, 15))


def test_the_wrapped_environment():
    api_test(env("sputnik", 3), num_cycles=100)
    with pytest.raises(AssertionError, match="reset"):
        env("nim").step(0)


def test_a_team_shares_its_reward_with_those_who_are_out():
    environment, out_and_won = env("sputnik-teams", 6), 0
    for seed in range(3):
        told = episode(environment, seed)
        winners = environment.match.result.winners
        assert len(winners) == 3
        for agent, (reward, terminated, truncated, info) in told.items():
            won = agent in winners
            assert (reward, info["rank"]) == ((1, 1) if won else (-1, 2))
            assert (terminated, truncated) == (True, False)
            assert won or info["out"]
            out_and_won += won and info["out"]
        assert len(told) == 6
    assert out_and_won


@pytest.mark.parametrize("name", ["sputnik", "totolospi", "snakes-and-ladders"])
def test_the_move_limit_is_truncation(name):
    told = episode(env(name, move_limit=6), 0)
    assert list(told.values()) == [[0, False, True, {"out": False}]] * 2


def test_a_seed_decides_every_later_episode():
    def throws(seed):
        environment, episodes = env("snakes-and-ladders", move_limit=20), []
        for each in (seed, None, None):
            episode(environment, each)
            episodes.append(tuple(environment.match.moves))
        return episodes

    assert throws(1) == throws(1)
    assert len({*throws(1), *throws(2)}) == 6


def test_an_illegal_action_changes_nothing():
    environment = env("sputnik", first="red")
    environment.reset()
    assert not environment.observe("blue")["action_mask"].any()
    for action, reason in [
        (0, "not next to your rocket"),
        (-1, "numbered from 0"),
        (None, "must act"),
    ]:
        with pytest.raises(rulerun.IllegalMove, match=reason):
            environment.step(action)
    assert (environment.agent_selection, environment.match.moves) == ("red", [])


def test_rendering(capsys):
    render_test(lambda render_mode=None: env("tic-tac-toe", render_mode=render_mode))
    capsys.readouterr()
    shown, text = env("nim", render_mode="human"), env("nim", render_mode="ansi")
    shown.reset()
    text.reset()
    assert capsys.readouterr().out == f"{text.render()}\n" == f"{text.match.state}\n"
    with pytest.raises(ValueError, match="render_mode"):
        env("nim", render_mode="rgb_array")


def test_an_environment_can_be_sent_to_another_process():
    environment = env("pig")
    environment.reset(seed=1)
    environment.step(int(environment.last()[0]["action_mask"].argmax()))
    copy = pickle.loads(pickle.dumps(environment))
    assert np.array_equal(copy.last()[0]["observation"], environment.last()[0]["observation"])
