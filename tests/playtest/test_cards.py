"""Figures by card, in a game where they can be worked out by hand."""

import csv
import io
import json

import pytest

import rulerun
from tests.cli.commands import rulerun as command

# Each is dealt one of three cards, and only Ann plays hers. The crown wins, or else it is a draw.
CROWN = """
language: 1
name: Crown
players: [ann, bob]
cards:
  traits: {sort: [crown]}
  table:
    blank: {sort: plain, copies: 2}
piles:
  deck: {seen_by: nobody}
  hand: {per: player, seen_by: owner}
setup: deal 1 from deck to hand of players
turn:
  play:
    lay:
      choose: card in my hand
      do: |
        if card in crown then I win
        if some (hand and crown) then I lose else draw
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "crown.game").write_text(CROWN)
    return tmp_path / "crown.game"


@pytest.mark.parametrize(
    ("agents", "engine"), [("random", "reference"), ("random", "native"), ("mcts:5", "reference")]
)
def test_the_figures_follow_from_who_won(path, agents, engine):
    playtest = rulerun.simulate(rulerun.load(path), 90, agents=agents, engine=engine, seed=1)
    ann, bob, draws = *playtest.wins.values(), playtest.draws
    assert min(ann, bob, draws) > 0
    crown, blank = playtest.as_dict()["sample"]["cards"]

    def fate(card, whose):
        return card[f"{whose}_wins"]["wins"], card[f"{whose}_wins"]["of"]

    assert (crown["card"], crown["by_action"], crown["games"]) == ("crown", {"lay": ann}, ann)
    assert (fate(crown, "player"), fate(crown, "holder")) == ((ann, ann), (ann + bob, ann + bob))
    assert (blank["card"], blank["per_game"]) == ("blank", (bob + draws) / 90)
    assert (fate(blank, "player"), fate(blank, "holder")) == ((0, bob + draws), (0, 90 + draws))


def test_every_form_has_them(path, tmp_path):
    def simulate(flags):
        return command(f"simulate {path.as_posix()} --games 60 --seed 1 {flags}").out

    wins = json.loads(simulate("--format json"))["wins"]
    [row] = csv.DictReader(io.StringIO(simulate("--format csv")))
    assert int(row["card_played:crown"]) == wins["ann"]
    assert int(row["card_holder_wins:crown"]) == sum(wins.values())
    lines = simulate(f"--report {tmp_path.as_posix()}/crown.html").splitlines()
    [line] = (line.split() for line in lines if line.startswith("crown "))
    assert (line[1], line[3]) == (f"{wins['ann'] / 60:.2f}", "100.0%")
    assert '<th scope="row">blank</th>' in (tmp_path / "crown.html").read_text("utf-8")


def test_a_game_without_cards_has_none():
    assert "cards" not in rulerun.simulate(rulerun.load("nim"), 5, seed=1).as_dict()["sample"]
