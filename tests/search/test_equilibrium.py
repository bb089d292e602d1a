"""Games with secrets. The values and sizes are OpenSpiel's, and for Kuhn poker Kuhn's own."""

import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

import rulerun
from rulerun.adapters import openspiel
from tests.cli.commands import rulerun as command


@pytest.mark.parametrize(
    ("name", "sets", "score", "within"),
    [
        ("kuhn-poker", 12, -1 / 18, 2e-5),
        ("leduc-poker", 936, -0.0856, 4e-4),
        ("liars-dice", 24_576, -0.02713, 4e-4),
    ],
)
def test_known_games(name, sets, score, within):
    game = rulerun.load(name)
    found = rulerun.solve(game, exploitability=within / 2)
    first, second = game.players
    assert (found.information_sets, found.short_of) == (sets, None)
    assert found.scores[first] == -found.scores[second] == pytest.approx(score, abs=within)
    low, high = found.score_bounds[first]
    assert low - 5e-5 <= score <= high + 5e-5
    assert found.exploitability == pytest.approx((high - low) / 2)


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_openspiel_finds_the_same_exploitability_in_the_strategy(engine):
    found = rulerun.solve(
        rulerun.load("kuhn-poker"), exploitability=0.01, all_moves=True, engine=engine
    )
    game = openspiel.load("kuhn-poker")
    table = policy.TabularPolicy(game)
    for decision in found.strategy:
        state = table.states[table.state_lookup[decision.knowledge]].state
        for move, odds in decision.moves.items():
            table.policy_for_key(decision.knowledge)[game.actions.number(state, move)] = odds
    assert 0 < found.exploitability == pytest.approx(exploitability.exploitability(game, table))
    openings = [each.chance for each in found.strategy if each.seen.count(",") == 1]
    assert openings == pytest.approx([1 / 3] * 3)


def test_simultaneous_moves_are_mixed_evenly():
    found = rulerun.solve(rulerun.load("rock-paper-scissors"))
    odds = [share for each in found.strategy[:1] for share in each.moves.values()]
    assert odds == pytest.approx([1 / 3] * 3, abs=1e-3)
    assert list(found.values.values()) == pytest.approx([0.5, 0.5], abs=1e-3)


def test_a_lone_player_is_told_apart_by_what_the_rules_let_on(tmp_path):
    """One question halves four numbers, so the guess is right half the time."""
    (tmp_path / "guess.game").write_text("""\
language: 1
name: Guess
players: [solo]
variables:
  secret: {start: 1, range: 1..4, seen_by: nobody}
  above: {start: false}
turn:
  hiding: {hide: {roll: n from 1..4, seen_by: nobody, do: set secret to n, then: asking}}
  asking: {ask: {choose: bar in 1..2, do: set above to secret > bar, then: guessing}}
  guessing: {guess: {choose: k in 1..4, do: if k is secret then I win by 1 else I lose by 0}}
""")
    found = rulerun.solve(rulerun.load(tmp_path / "guess.game"), all_moves=True)
    assert found.scores["solo"] == pytest.approx(0.5, abs=1e-4)
    seen = [each.seen for each in found.strategy]
    assert len(set(seen)) == len(seen) == 5
    assert "hide ?, ask 2 (above = true)" in seen


@pytest.mark.parametrize(("flag", "short_of"), [("--memory=1", "memory"), ("--time=0.05", "time")])
def test_a_game_that_is_too_large_is_told_so(flag, short_of):
    answer = command(f"solve goofspiel {flag} --format=json").json
    assert (answer["short_of"], answer["exploitability"], answer["exact"]) == (
        short_of,
        None,
        False,
    )
    assert "too large" in command(f"solve goofspiel {flag}").out


def test_more_than_two_players_are_refused():
    with pytest.raises(rulerun.TooManySides):
        rulerun.solve(rulerun.load("hearts"))
