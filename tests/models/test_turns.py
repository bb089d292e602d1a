"""The comparison by whole turns passes right rules, and catches each kind of wrong one."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

import pytest

import rulerun
from tests.models.spiel_turns import Spiel
from tests.models.turns import DRAW, Rules, Side, grid, letters, play_turns


class Checkers(Spiel):
    def __init__(self):
        super().__init__("checkers")

    @property
    def position(self):
        rows = re.findall(r"^\d(.{8})$", str(self.state), re.MULTILINE)
        marks = "".join(reversed(rows)).translate(str.maketrans("o8+*", "MKmk"))
        return {cell: mark for cell, mark in zip(grid(8, 8), marks, strict=True) if mark != "."}

    @property
    def parted(self):
        return self.winners == DRAW  # OpenSpiel draws sooner


class Mancala(Spiel):
    PITS = ("north_store", *grid(6, 1), "south_store", *reversed(grid(6, 2)[6:]))

    def __init__(self):
        super().__init__("mancala")

    @property
    def position(self):
        seeds = [round(count) for count in self.state.observation_tensor(0)[:14]]
        if self.state.is_terminal():
            return {"south_store": sum(seeds[1:8]), "north_store": seeds[0] + sum(seeds[8:])}
        return dict(zip(self.PITS, seeds, strict=True))


@dataclass(frozen=True)
class Pig(Side):
    goal: int = 20
    faces: tuple = (1, 2, 3, 4, 5, 6)
    player: int = 0
    scores: tuple = (0, 0)
    points: int = 0
    is_chance: bool = False

    @property
    def position(self):
        return {"scores": self.scores, "points": self.points}

    @property
    def winners(self):
        return {self.player} if self.scores[self.player] + self.points >= self.goal else None

    def moves(self):
        yield replace(self, is_chance=True)
        if self.points:
            scores = [n + self.points * (seat == self.player) for seat, n in enumerate(self.scores)]
            yield replace(self, scores=tuple(scores), points=0, player=1 - self.player)

    def throws(self):
        for face in self.faces:
            lost = {"points": 0, "player": 1 - self.player}
            changes = lost if face == 1 else {"points": self.points + face}
            yield replace(self, is_chance=False, **changes), Fraction(1, len(self.faces))


def kalah(**options):
    def read(state):
        return {pit: len(state.pieces(pit)) for pit in Mancala.PITS}

    return Rules(rulerun.load("kalah", options=options).start(), read)


def pig():
    def read(state):
        scores = tuple(state.value("score", of=player) for player in state.game.players)
        return {"scores": scores, "points": state.value("points")}

    return Rules(rulerun.load("pig", options={"goal": 20}).start(), read)


def test_draughts_whose_turns_take_several_moves():
    def read(state):
        return letters(state, grid(8, 8), {"man": "m", "king": "k"})

    assert play_turns(Rules(rulerun.load("draughts").start(), read), Checkers(), 3)["won"]


def test_kalah():
    assert play_turns(kalah(), Mancala(), 3)["won"]


def test_pig():
    assert play_turns(pig(), Pig(), 10)["won"]


def test_a_long_game_is_left():
    assert set(play_turns(pig(), Pig(), 2, steps=3)) == {"unfinished"}


class PigWonByTheOther(Pig):
    @property
    def winners(self):
        return super().winners and {1 - self.player}


class PigThatKeepsTheDie(Pig):
    def moves(self):
        roll, *holds = super().moves()
        return [roll, *(replace(hold, player=self.player, is_chance=True) for hold in holds)]


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        (Pig(scores=(0, 1)), "position"),
        (Pig(player=1), "mover"),
        (Pig(faces=(1, 2, 3, 4, 5)), "changes that only one side allows"),
        (Pig(faces=(1, 2, 3, 4, 5, 6, 6)), "the chance of"),
        (Pig(goal=21), "changes that only one side allows"),
        (PigWonByTheOther(), "winners"),
        (PigThatKeepsTheDie(), "whether dice are thrown"),
    ],
)
def test_a_difference_is_caught(model, complaint):
    with pytest.raises(AssertionError, match=f"^{complaint}"):
        play_turns(pig(), model, 20)


def test_a_different_capture_is_caught():
    with pytest.raises(AssertionError, match="changes that only one side allows"):
        play_turns(kalah(empty_capture=True), Mancala(), 5)


class Node(Side):
    """A game written out as a tree: after a throw, each branch is as likely as the others."""

    def __init__(self, player, position, *branches, is_chance=False):
        self.player, self.position, self.branches = player, position, list(branches)
        self.is_chance, self.winners = is_chance, None if branches else DRAW

    def moves(self):
        return self.branches

    def throws(self):
        return [(branch, Fraction(1, len(self.branches))) for branch in self.branches]


def test_an_opening_throw_may_be_split_and_repeated_on_a_tie():
    starts = [Node(seat, {}, Node(None, {"end": 1})) for seat in (0, 1)]
    first = Node(0, {}, *starts, is_chance=True)
    first.branches = [Node(1, {}, first, start, is_chance=True) for start in starts]
    assert play_turns(first, Node(None, {}, *starts, is_chance=True), 4)["drawn"] >= 4


def test_a_useless_throw_may_be_passed_by_hand():
    other = Node(1, {}, Node(None, {"end": 1}), is_chance=True)
    by_hand = Node(0, {}, Node(0, {"dice": (6, 6)}, other), is_chance=True)
    assert play_turns(by_hand, Node(0, {}, other, is_chance=True), 1)["drawn"]


def test_the_ends_of_a_turn_that_share_a_position_are_all_compared():
    ends = [Node(1, {"a": 1}, Node(None, {})), Node(None, {"a": 1})]
    for ours in (ends, ends[::-1]):
        with pytest.raises(AssertionError, match=r"^winners"):
            play_turns(Node(0, {}, *ours), Node(0, {}, ends[0]), 1)
