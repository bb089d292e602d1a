"""A sentence never contradicts the interval beside it."""

import csv
import re
from collections import Counter
from functools import cache
from types import SimpleNamespace

import pytest

import rulerun
from rulerun.playtest import Playtest
from rulerun.playtest.spreadsheet import spreadsheet
from rulerun.playtest.tally import FinishedGame, Tally
from tests.playtest.runs import game


@cache
def one_game(agents):
    return rulerun.simulate(game("sputnik"), 1, agents=agents, engine="reference")


def outcome(first, second, draws=0, agents="random"):
    """A playtest of two players, in which the first and the second mover won so often."""
    outcomes = Counter({FinishedGame(0, 0, 0): draws})
    for wins, place in (first, 0), (second, 1):
        starts = (wins // 2, wins - wins // 2) if agents == "random" else (wins, 0)
        for starter, games in enumerate(starts):
            outcomes[FinishedGame(0, starter, 1 << (starter + place) % 2)] += games
    tally = Tally(
        games=outcomes.total(), outcomes=+outcomes, lengths=Counter({9: outcomes.total()})
    )
    played = one_game(agents)
    series = SimpleNamespace(batches=played._batches, plan=played._plan, tally=tally, seconds=1)
    return Playtest(series, partial=False, until=None, ladder=())


def test_an_interval_that_leaves_out_an_even_share_is_not_called_no_advantage():
    assert outcome(175, 225).findings()[0] == (
        "Moving first may be a handicap: it wins 43.8% (39.0% to 48.6%), where an even share is "
        "50.0%. Luck could still explain that: play more games."
    )


@pytest.mark.parametrize("draws", [0, 3000])
def test_no_sentence_on_the_order_of_play_contradicts_its_interval(draws):
    verdicts = set()
    for first in range(140, 261):
        sentence = outcome(first, 400 - first, draws).findings()[0]
        low, high = map(float, re.search(r"\((.+)% to (.+)%\)", sentence).groups())
        even = 100 * 200 / (400 + draws)
        verdicts.add(verdict := re.search("no advantage|may be|is a", sentence)[0])
        if verdict == "no advantage":
            assert low - 0.05 <= even <= high + 0.05
        elif verdict == "is a":
            assert not low + 0.05 < even < high - 0.05
    assert len(verdicts) == 3


@pytest.mark.parametrize(
    ("wins", "words"), [(205, "no agent"), (221, "may do better"), (240, "does better")]
)
def test_nor_does_one_on_the_agents(wins, words):
    assert words in outcome(wins, 400 - wins, agents="mcts:1,random").findings()[0]


def test_intervals_that_do_not_meet_are_not_called_no_difference():
    # 50% of 400 reaches 54.9%, and 60% starts at 55.1%.
    [sentence] = rulerun.compare([outcome(200, 200), outcome(240, 160)], ["a", "b"]).findings()
    assert sentence.startswith("There may be a difference from `a` in `first mover wins`")
    [sentence] = rulerun.compare([outcome(200, 200), outcome(210, 190)], ["a", "b"]).findings()
    assert sentence == "These games show no difference from `a`."


@pytest.mark.parametrize("sample", [10, 30])
def test_a_mean_has_an_interval_or_a_warning(sample):
    runs = [
        rulerun.simulate(game("nim", misere=x), 40, seed=1, sample=sample) for x in (False, True)
    ]
    warned = "measured for `mean turns`" in rulerun.compare(runs).findings()[-1]
    row = next(csv.DictReader(spreadsheet(runs, ["a", "b"]).splitlines()))
    assert warned == (row["mean_turns_low"] == "") == (sample < 30)
    assert float(row["mean_moves_low"]) < float(row["mean_moves"]) < float(row["mean_moves_high"])
