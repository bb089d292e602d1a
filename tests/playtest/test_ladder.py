import threading

import pytest

import rulerun as library
from rulerun.source import parse
from tests.cli.commands import rulerun
from tests.playtest.runs import TOSS, game, near

# Whoever is to move wins by naming the one right number of 64.
NEEDLE = """
language: 1
name: Needle
players: [ann, bob]
turn:
  go:
    guess:
      choose: number in 1..64
      do: if number is 37 then I win
"""


def test_in_a_game_of_luck_thought_wins_an_even_share():
    played = library.simulate(game(TOSS, 3), 10, ladder=(1, 7), ladder_games=200, seed=1)
    rungs = played.as_dict()["ladder"]
    assert [(r["against"], r["simulations"], r["games"]) for r in rungs] == [
        (1, 2, 201),
        (2, 4, 201),
    ]
    for rung in rungs:
        assert rung["even"] == pytest.approx(1 / 3)
        assert near(rung["wins"], rung["decided"], 1 / 3)
    assert any("No rung alone shows a gain" in sentence for sentence in played.findings())


def test_once_both_bots_see_everything_the_first_mover_wins_and_the_rung_is_level():
    needle = library.Game(parse(NEEDLE, "needle.game"))
    played = library.simulate(needle, 10, ladder=(500, 1000), ladder_games=10, seed=1)
    (rung,) = played.as_dict()["ladder"]
    assert (rung["wins"], rung["decided"]) == (5, 10)


def test_the_report_shows_that_thought_wins_connect_four(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = "--games 10 --ladder 8..64 --ladder-games 60 --seed 1 --report r.html --format json"
    found = rulerun(f"simulate connect-four {flags}").json
    wins, decided = (sum(rung[key] for rung in found["ladder"]) for key in ("wins", "decided"))
    assert wins > decided / 2 + decided**0.5  # two standard errors
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "Chart: Wins of the bot with twice the thought" in page
    assert "64 against 32" in page


def test_a_ladder_without_a_winner_says_so():
    played = library.simulate(game(TOSS, odds=0), 2, ladder=(1, 2), ladder_games=2, move_limit=4)
    assert "No game of the skill ladder had a winner." in played.findings()


def test_a_ladder_that_is_called_off_keeps_its_lower_rungs():
    cancel = threading.Event()

    def call_off(done, total):
        if done >= 10 + 20:
            cancel.set()

    settings = {"ladder": (1, 8), "ladder_games": 20, "progress": call_off, "cancel": cancel}
    played = library.simulate(game(TOSS), 10, **settings)
    assert played.partial
    assert [rung["games"] for rung in played.as_dict()["ladder"]] == [20]


def test_a_game_with_one_side_has_no_ladder():
    alone = library.Game(parse(NEEDLE.replace("[ann, bob]", "[ann]"), "needle.game"))
    with pytest.raises(ValueError, match="has only one side"):
        library.simulate(alone, ladder=(1, 2))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--ladder 100", "is not the least and most simulations"),
        ("--ladder 0..8", "cannot go from 0 to 8"),
        ("--ladder 8..15", "doubles at least once"),
        ("--ladder-games 5", "is for --ladder"),
    ],
)
def test_wrong_usage(flags, message):
    done = rulerun(f"simulate sputnik {flags}")
    assert done.status == 2
    assert message in done.err
