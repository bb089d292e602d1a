"""Games with secrets as environments. The known values are OpenSpiel's, for its own games."""

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

from rulerun.adapters import openspiel, pettingzoo
from tests.shipped_games import IS_LONG_RUN


def test_openspiels_cfr_finds_the_value_of_kuhn_poker():
    game = openspiel.load("kuhn-poker")
    assert game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION
    solver = cfr.CFRPlusSolver(game)
    for _ in range(40):
        solver.evaluate_and_update_policy()
    average = solver.average_policy()
    assert len(average.state_lookup) == 12
    assert exploitability.exploitability(game, average) < 0.005
    value = expected_game_score.policy_value(game.new_initial_state(), [average] * 2)[0]
    assert value == pytest.approx(-1 / 18, abs=0.005)


@pytest.mark.parametrize("name", ["kuhn-poker"] + ["leduc-poker"] * IS_LONG_RUN)
def test_even_play_is_as_exploitable_as_in_openspiels_own_game(name):
    ours, theirs = openspiel.load(name), pyspiel.load_game(name.replace("-", "_"))
    found = exploitability.nash_conv(ours, policy.UniformRandomPolicy(ours))
    assert found == pytest.approx(pyspiel.nash_conv(theirs, pyspiel.UniformRandomPolicy(theirs)))


def test_an_openspiel_observation_has_only_the_players_own_card():
    game = openspiel.load("kuhn-poker")

    def dealt(*moves):
        state = game.new_initial_state()
        for move in moves:
            state.apply_action(game.outcomes.number(state.state, move))
        readers = state.observation_tensor, state.observation_string, state.information_state_string
        return [[read(seat) for read in readers] for seat in (0, 1)]

    one = dealt("deal first jack", "deal second queen")
    other = dealt("deal first jack", "deal second king")
    assert one[0] == other[0]
    assert all(a != b for a, b in zip(one[1], other[1], strict=True))


def test_a_pettingzoo_agent_sees_its_own_hand_and_the_size_of_the_others():
    env = pettingzoo.env("hearts", render_mode="ansi")
    env.reset(seed=3)
    seen = dict(zip(env.planes.names, env.observe("east")["observation"].T, strict=True))
    hand = env.match.state.value("hand", of="east")
    assert np.flatnonzero(seen["hand of east"]).tolist() == [env.planes.places[c][1] for c in hand]
    assert not seen["hand of north"].any()
    assert (seen["unseen hand of north"] == 13 / 52).all()
    assert not any(card in env.render() for card in hand)
