"""Sampled play pays for the `stuck` rules that its moves set off."""

import pytest

from rulerun import limits, play, source
from rulerun.verify import check_document
from rulerun.verify.allowance import Allowance
from rulerun.verify.sampling import Coverage, Sampler

CHAIN = """\
language: 1
name: Chain
players: [one]
variables: {n: {start: 0, range: 0..2000}}
turn:
  play:
    begin: {do: set n to 0, then: wait}
  wait:
    stop: {when: n is %d}
    stuck: |
      add 1 to n
      go to wait
"""


@pytest.mark.parametrize(("length", "moves"), [(1, 3000), (99, 60), (limits.STUCK.value + 1, 3)])
def test_a_long_chain_of_stuck_rules_leaves_fewer_moves(length, moves):
    # `begin` and `stop` cost length + 1 together, and a `begin` that never returns costs 1,001.
    # Each takes some 30 steps too, of the 600 that cost as much as a move.
    game = play.Game(source.parse(CHAIN % length, "chain.game", None))
    sampler = Sampler(game, Coverage())
    sampler.play(Allowance(3000))
    assert 0.9 * moves < sampler.moves <= moves


def test_a_move_costs_the_steps_that_it_takes_not_those_that_it_could():
    text = (CHAIN % 0).replace("set n to 0,", '"set n to sum(1..n * 100000, it + n) mod 2",')
    game = play.Game(source.parse(text, "light.game", None))
    sampler = Sampler(game, Coverage())
    sampler.play(Allowance(1000))
    assert game._program.may_run_out
    assert sampler.moves > 900


def test_a_count_pays_for_them_too(monkeypatch):
    monkeypatch.setattr(limits, "TEST_MOVES", limits.Limit(500, "moves"))
    text = CHAIN % 900 + "tests: {two moves: {expect: {counts: [1, 1]}}}"
    [test] = check_document(source.parse(text, "chain.game", None), sample=False).tests
    assert [found.code for found in test.failures] == ["limit"]
