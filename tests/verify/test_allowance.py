"""Sampled play pays for the `stuck` rules that its moves set off."""

import pytest

from rulerun import limits, play, source
from rulerun.verify import check_document
from rulerun.verify.allowance import Allowance, move_cost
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
    game = play.Game(source.parse(CHAIN % length, "chain.game", None))
    sampler = Sampler(game, Coverage())
    sampler.play(Allowance(2999.5 * move_cost(game._program)))
    assert sampler.moves == moves


def test_a_count_pays_for_them_too(monkeypatch):
    monkeypatch.setattr(limits, "TEST_MOVES", limits.Limit(500, "moves"))
    text = CHAIN % 900 + "tests: {two moves: {expect: {counts: [1, 1]}}}"
    [test] = check_document(source.parse(text, "chain.game", None), sample=False).tests
    assert [found.code for found in test.failures] == ["limit"]
