"""A batch is held to states on the reference engine, and to views made by `core.secrets`."""

import numpy as np
import pytest

import rulerun
from rulerun.adapters.rewards import rewards
from rulerun.play import internal
from tests.shipped_games import load

ARRAYS = "observations", "masks", "players", "rewards", "done", "truncated"


def snapshot(batch):
    return [getattr(batch, name).tobytes() for name in ARRAYS]


def run(batch, steps):
    for _ in range(steps):
        batch.step(batch.random_actions())
    return batch


def on_reference(state):
    return internal.state_at(state.game, internal.position(state))


def rules(tmp_path, text):
    (path := tmp_path / "small.game").write_text(f"language: 1\nname: Small\n{text}")
    return rulerun.load(path)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("connect-four", {}),
        ("kuhn-poker", {"turned": True}),
        ("liars-dice", {}),
        ("hearts", {"turned": True}),
        ("breakthrough", {"compact": True}),
        ("kalah", {}),
        ("sputnik", {"compact": True, "turned": True}),
    ],
)
def test_every_array_is_that_of_the_state(name, settings):
    game = load(name)
    batch, engine = rulerun.Batch(game, 3, seed=1, **settings), internal.engine(game)
    for _ in range(40):
        states, actions = [on_reference(batch.state(n)) for n in range(3)], batch.random_actions()
        for n, state in enumerate(states):
            assert game.players[batch.players[n]] == state.player and not state.is_chance
            legal = [batch.actions.text(number) for number in np.flatnonzero(batch.masks[n])]
            assert sorted(legal) == sorted(map(str, state.moves()))
            seen = batch.planes.observe(state.view(state.player), state.player)
            assert np.array_equal(batch.observations[n], seen)
        batch.step(actions)
        for n, state in enumerate(states):
            move = internal.raw_move(state.move(batch.actions.text(actions[n])))
            after = internal.state_at(game, engine.apply(internal.position(state), move))
            if not after.is_chance:
                assert batch.done[n] == after.is_over and not batch.truncated[n]
                assert batch.rewards[n].tolist() == rewards(game, after.result)
                assert after.is_over or batch.state(n) == after


def test_random_tic_tac_toe_has_the_known_odds():
    batch = rulerun.Batch(load("tic-tac-toe"), 20_000, seed=1)
    first = np.full(len(batch), np.nan)
    while np.isnan(first).any():
        run(batch, 1)
        first = np.where(np.isnan(first) & batch.done, batch.rewards[:, 0], first)
    odds = [(first == reward).mean() for reward in (1, 0, -1)]
    assert odds == pytest.approx([737 / 1260, 8 / 63, 121 / 420], abs=0.012)


def test_chance_keeps_its_odds_and_a_game_of_pure_chance_has_one_action(tmp_path):
    game = rules(
        tmp_path,
        "players: [a, b]\ndice: {die: {faces: [1, 2, 2, 2]}}\n"
        "turn: {play: {throw: {roll: n from die, do: if n is 1 then I win else I lose}}}",
    )
    batch = run(rulerun.Batch(game, 10_000, seed=1), 1)
    assert batch.masks.shape == (10_000, 1) and batch.done.all()
    assert (batch.rewards[:, 0] == 1).mean() == pytest.approx(1 / 4, abs=0.015)


def test_a_seed_decides_all_whatever_the_threads_or_the_engine():
    game = load("kuhn-poker")
    wanted = snapshot(run(batch := rulerun.Batch(game, 7, seed=5), 9))
    assert snapshot(run(rulerun.Batch(game, 7, seed=5, threads=3), 9)) == wanted
    assert snapshot(run(rulerun.Batch(game, 7, seed=5, engine="reference"), 9)) == wanted
    assert snapshot(run(rulerun.Batch(game, 7, seed=6), 9)) != wanted
    batch.reset(5)
    assert snapshot(run(batch, 9)) == wanted


def test_threads_go_on_after_a_position_with_more_moves_than_there_was_room_for():
    game = load("breakthrough")
    one, other = (run(rulerun.Batch(game, 40, seed=1, threads=n), 40) for n in (1, 3))
    assert one.masks.sum(1).max() > 32
    assert snapshot(one) == snapshot(other)


def test_a_step_writes_into_the_same_arrays():
    batch = rulerun.Batch(load("connect-four"), 2, seed=1)
    observations, masks = batch.observations, batch.masks
    batch.step([0, 3])
    assert observations[:, batch.planes.names.index("disc of red"), 0].argmax(1).tolist() == [0, 3]
    assert np.flatnonzero(masks[0]).tolist() == [1, 2, 3, 4, 5, 6, 7]


def test_turned_planes_have_the_movers_pieces_first():
    batch = rulerun.Batch(load("connect-four"), 1, seed=1, turned=True)
    for action in 0, 1, 2:
        batch.step([action])
    planes = dict(zip(batch.planes.names, batch.observations[0], strict=True))
    assert np.flatnonzero(planes["disc of me"]).tolist() == [1]
    assert np.flatnonzero(planes["disc of player +1"]).tolist() == [0, 2]
    assert planes["turn of me"].all() and planes["seen by me"].all()
    assert not planes["seen by player +1"].any()


@pytest.mark.parametrize(
    ("action", "words"),
    [(41, "`drop g6` .* game 2 .* would fall"), (42, "game 2 .* 0 to 41"), (-1, "game 2")],
)
def test_an_illegal_action_names_the_game_and_changes_nothing(action, words):
    batch, twin = (rulerun.Batch(load("connect-four"), 4, seed=1) for _ in range(2))
    with pytest.raises(rulerun.IllegalMove, match=words):
        batch.step([0, 1, action, 3])
    assert snapshot(batch) == snapshot(twin)
    assert snapshot(run(batch, 30)) == snapshot(run(twin, 30))


def test_wrong_arguments_are_refused():
    game = load("connect-four")
    with pytest.raises(ValueError, match="at least 1 game"):
        rulerun.Batch(game, 0)
    with pytest.raises(TypeError, match=r"rulerun\.load"):
        rulerun.Batch("connect-four", 1)
    with pytest.raises(ValueError, match="one action each"):
        rulerun.Batch(game, 2).step(0)
    with pytest.raises(TypeError, match="whole numbers"):
        rulerun.Batch(game, 2).step([0.5, 1.0])
    with pytest.raises(ValueError, match="before anyone acts"):
        rulerun.Batch(game, 2, move_limit=0)


def test_the_move_limit_truncates():
    batch = run(rulerun.Batch(game := load("connect-four"), 2, seed=1, move_limit=3), 3)
    assert batch.done.all() and batch.truncated.all() and not batch.rewards.any()
    assert batch.state(0) == game.start()
    assert not run(batch, 1).done.any() and not batch.truncated.any()


def test_after_a_fault_in_the_rules_a_batch_needs_a_reset(tmp_path):
    game = rules(
        tmp_path,
        "players: [a, b]\nvariables: {n: {range: 0..1, start: 0}}\n"
        "turn: {play: {more: {do: add 1 to n}, stop: {do: I win}}}",
    )
    batch = rulerun.Batch(game, 2, seed=1, threads=2)
    batch.step([0, 0])
    with pytest.raises(rulerun.RuleError):
        batch.step([1, 0])
    with pytest.raises(RuntimeError, match="reset"):
        batch.step([1, 1])
    batch.reset()
    batch.step([1, 1])
    assert batch.rewards.tolist() == [[1, -1]] * 2
