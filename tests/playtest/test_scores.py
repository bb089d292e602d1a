"""Mean scores, against those of a die that can be worked out by hand."""

import csv
import io
from math import sqrt
from pathlib import Path

import pytest

import rulerun
from rulerun.source import parse
from tests.cli.commands import rulerun as command

# Ann scores a die's pips times the stake, and Bob loses what he chooses to.
DIE = """
language: 1
name: Die
players: [ann, bob]
options: {stake: {default: 1, range: 1..160000000}}
dice: {die: {faces: 1..6}}
variables: {purse: {per: player, start: 0, range: -960000000..960000000}}
score: my purse
turn:
  cast:
    throw:
      roll: pips from die
      do: set my purse to pips * stake
      then: give turn to bob in paying
  paying:
    pay:
      choose: coins in 2..2
      do: |
        set my purse to 0 - coins
        ann wins
"""


def die(stake=1):
    return rulerun.Game(parse(DIE, "die.game"), options={"stake": stake})


@pytest.mark.parametrize("stake", [1, 160_000_000])
def test_the_mean_and_its_interval_on_either_engine(stake):
    native, reference = (
        rulerun.simulate(die(stake), 2_000, seed=1, sample=0, engine=engine).as_dict()["scores"]
        for engine in ("native", "reference")
    )
    assert native == reference
    assert native["bob"] == {"mean": -2, "deviation": 0, "low": -2, "high": -2}
    ann, deviation = native["ann"], stake * sqrt(35 / 12)
    assert ann["mean"] == pytest.approx(3.5 * stake, abs=4 * deviation / sqrt(2_000))
    assert ann["deviation"] == pytest.approx(deviation, rel=0.05)
    assert ann["high"] - ann["mean"] == pytest.approx(1.96 * deviation / sqrt(2_000), rel=0.05)


def test_an_agent_takes_its_score_from_seat_to_seat():
    agents = [lambda state: state.moves()[0], "random"]
    figures = rulerun.simulate(die(), 600, seed=1, agents=agents, rotate=True).as_dict()
    means = [each["mean"] for each in figures["scores_by_agent"].values()]
    assert means == pytest.approx([(3.5 - 2) / 2] * 2, abs=0.2)


def test_without_scores_or_finished_games_there_are_none():
    assert "scores" not in rulerun.simulate(rulerun.load("nim"), 5).as_dict()
    assert "scores" not in rulerun.simulate(die(), 5, move_limit=1).as_dict()


def test_every_output_has_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("die.game").write_text(DIE)
    run = "simulate die.game --games 100 --seed 1"
    lines = [line.split() for line in command(f"{run} --report a.html").out.splitlines()]
    assert ["bob", "-2.00", "-2.00", "to", "-2.00", "0.00"] in lines
    assert "-2.00 to -2.00" in Path("a.html").read_text(encoding="utf-8")
    rows = list(csv.DictReader(io.StringIO(command(f"{run} --sweep stake=1,9 --format csv").out)))
    assert [float(row["score_mean:bob"]) for row in rows] == [-2, -2]
    assert [row["differs"] for row in rows] == ["", "ann's score"]
