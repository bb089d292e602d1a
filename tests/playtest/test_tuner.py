"""In toss, with a chance p of ending at each throw, the first mover wins 1 / (2 - p) of the games
and a game takes 1 / p moves. In the lottery the options are the percentages themselves."""

import shlex
import signal

import pytest

import rulerun as library
from rulerun.cli.simulate_progress import ProgressDisplay
from rulerun.playtest.targets import Estimate, read_target
from tests.cli.commands import rulerun
from tests.playtest import runs

TOSS = shlex.quote(runs.TOSS)
LOTTERY = shlex.quote(str(runs.HERE / "lottery.game"))


def tuned(line):
    done = rulerun(f"tune {line} --seed 1 --format json")
    assert done.status == 0, done.err
    return done.json


def test_the_winner_is_found_and_confirmed_on_other_games():
    found = tuned(f"{TOSS} --vary odds=1..4 --vary reversed --target first_mover=33% --games 8000")
    best = found["best"]
    assert best["options"] == {"odds": 2, "tint": "red", "reversed": True}
    assert (best["confirmed"], found["rivals"], found["games"]) == (True, [], 8000)
    # Three halvings and the confirmation have 2,000 games each, shared by 8, 4, 2 and 1.
    assert [each["games"] for each in found["settings"]] == [1750] * 2 + [750] * 2 + [250] * 4
    assert best["games"] == 2000
    assert best["seed"] != found["seed"]
    game = runs.game(runs.TOSS, odds=2, reversed=True)
    for shown in (best, found["settings"][0]):
        again = library.simulate(game, shown["games"], seed=shown["seed"], sample=0)
        assert shown["targets"][0]["value"] == again.wins["ann"] / shown["games"]


@pytest.mark.parametrize(
    ("targets", "odds", "verdicts"),
    [
        ("length=2", 2, ["plausible"]),
        ("mean_moves=1.2..1.5", 3, ["met"]),
        ("fair", 1, ["missed"]),
        ("'first_mover<70%' --target 'moves<3'", 2, ["met", "met"]),
        ("'first_mover=at least 60%'", 4, ["met"]),  # three do, and this has the most to spare
    ],
)
def test_targets(targets, odds, verdicts):
    best = tuned(f"{TOSS} --vary odds=1..4 --target {targets} --games 6000")["best"]
    assert best["options"]["odds"] == odds
    assert [each["verdict"] for each in best["targets"]] == verdicts


def test_fairness_counts_only_games_with_a_winner():
    # 30 to 70, 30 to 50 and 30 to 30.
    found = tuned(f"{LOTTERY} --set cut=30 --vary ties=0,20,40 --target fair --games 9000")
    assert found["best"]["options"]["ties"] == 40
    gaps = [each["targets"][0]["value"] for each in found["settings"]]
    assert gaps == pytest.approx([0, 0.125, 0.2], abs=0.05)


def test_rules_that_never_end_are_not_fair():
    found = tuned(f"{TOSS} --vary odds --target fair --move-limit 20 --games 4000")
    assert found["best"]["options"]["odds"] == 1
    assert (found["settings"][-1]["label"], found["settings"][-1]["miss"]) == ("odds=0", 1)


def test_few_draws_are_weighed_against_another_target():
    targets = "--target 'draws<25%' --target fair"  # misses: 0 + 20, 0 + 12.5 and 15 + 0
    found = tuned(f"{LOTTERY} --set cut=30 --vary ties=0,20,40 {targets} --games 90000")
    assert found["best"]["options"]["ties"] == 20


def test_a_wide_range_is_closed_in_on():
    found = tuned(f"{LOTTERY} --vary cut --target first_mover=41% --games 2400000 --engine native")
    assert found["best"]["options"]["cut"] == 41
    assert len(found["settings"]) < 36
    assert "Not every value of `cut` was tried" in found["findings"][-1]


def test_settings_that_play_alike_are_rivals():
    found = tuned(f"{TOSS} --vary tint --target first_mover=57% --games 900")
    assert (found["best"]["label"], found["rivals"]) == ("tint=red", ["tint=blue", "tint=green"])


def test_the_number_of_players_can_be_varied():
    # Of three, the first wins 1/2 / (1 - 1/8) = 4/7; of two, 2/3.
    line = f"{TOSS} --set odds=2 --vary players --target first_mover=57% --games 4000"
    assert tuned(line)["best"]["players"] == 3


@pytest.mark.parametrize(
    ("text", "found", "miss", "verdict"),
    [
        ("draws=10%..20%", (0.15, 0.12, 0.18), (0, 0, 0), "met"),
        ("draws=10%..20%", (0.21, 0.19, 0.23), (0.01, 0, 0.03), "plausible"),
        ("draws=10%..20%", (0.05, 0.04, 0.07), (0.05, 0.03, 0.06), "missed"),
        ("length=50", (55, 54, 56), (0.1, 0.08, 0.12), "missed"),
        ("length>50", (55, 54, 56), (0, 0, 0), "met"),
    ],
)
def test_a_miss_and_its_interval(text, found, miss, verdict):
    target = read_target(text)
    assert target.miss(Estimate(*found)) == pytest.approx(miss)
    assert target.verdict(Estimate(*found)) == verdict


def test_too_few_games_for_a_mean_claim_nothing():
    (length,) = tuned(f"{TOSS} --vary odds=1,2 --target length=2 --games 8")["best"]["targets"]
    assert (length["low"], length["high"], length["verdict"]) == (None, None, "plausible")


def test_ctrl_c_gives_the_standings_and_says_that_they_are_unconfirmed(monkeypatch):
    def press_in_the_second_round(self, label, done, total):
        if done >= 1000 and not self.cancel.is_set():
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(ProgressDisplay, "_show", press_in_the_second_round)
    done = rulerun(f"tune {TOSS} --vary odds=1..4 --target length=2 --games 3000 --seed 1")
    assert done.status == 130
    assert "PARTIAL" in done.out
    assert "`odds=2` was in the lead, but is not confirmed" in done.out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--vary odds", "Missing option '--target'"),
        ("--vary ods --target fair", "no option `ods` to vary: did you mean `odds`?"),
        ("--vary odds --set odds=1 --target fair", "given twice"),
        ("--vary odds --target draw=5%", "did you mean `draws`?"),
        ("--vary odds --target draws", "is not a target"),
        ("--vary odds --target first_mover=0.5", "`0.5` is not a bound"),
        ("--vary odds --target first_mover=150%", "cannot be over 100%"),
        ("--vary odds --target length=9..3", "nothing is in this range"),
        ("--vary odds --target fair --games 19", "ask for 20 or more"),
        ("--vary odds --target fair --agents human", "name a bot"),
    ],
)
def test_wrong_usage(flags, message):
    done = rulerun(f"tune {TOSS} {flags}")
    assert done.status == 2
    assert message in done.err
