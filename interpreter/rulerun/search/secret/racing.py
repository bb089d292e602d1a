"""How the moves at the root are compared, in restricted Python.

The luck of the deal is far greater than the difference between two moves. So in each **round**
every move is tried in the same world, with the same random numbers, and that luck cancels. A move
that is clearly behind drops out (Maron and Moore, "Hoeffding races", 1993).
"""

import math
from typing import NamedTuple

import numpy as np

from rulerun.search.words import NONE, Records, Words

# Clearly behind is by so many standard errors of the difference, after at least so many rounds.
_ERRORS, _FEWEST_ROUNDS = 2.5, 32
_FEWEST_MOVES = 2

RUNNER = np.dtype(
    [
        ("is_out", "i8"),
        ("rounds", "i8"),  # in which it was legal
        ("mean", "f8"),
        ("squares", "f8"),  # of its values' distances from the mean of their round
        ("latest", "f8"),  # its value in this round, or `NONE`
    ]
)
TOTALS = np.dtype(
    [
        ("count", "i8"),  # of the legal moves
        ("left", "i8"),  # of those, how many are not out
        ("first", "i8"),  # the one that begins each round
        ("tried", "i8"),  # how many this round has gone past
        ("rounds", "i8"),
        ("squares", "f8"),  # of all the moves
        ("freedom", "i8"),  # the degrees of freedom in those
    ]
)


class Race(NamedTuple):
    """There is one of the `runners` for each of the `legal` moves."""

    legal: Words
    runners: Records
    totals: Records


def start(race: Race, count: int, first: int) -> None:
    totals = race.totals[0]
    totals["count"], totals["left"], totals["first"] = count, count, first
    totals["tried"], totals["rounds"], totals["squares"], totals["freedom"] = 0, 0, 0.0, 0
    for runner in race.runners[:count]:
        runner["is_out"], runner["rounds"], runner["mean"], runner["latest"] = 0, 0, 0.0, NONE
        runner["squares"] = 0.0


def due(race: Race) -> int:
    """The index of the move to try now."""
    totals = race.totals[0]
    return int((totals["first"] + totals["tried"]) % totals["count"])


def record(race: Race, value: float) -> bool:
    """Takes the value of the move that was due, or `NONE`. Returns whether that ends a round."""
    totals, is_ended = race.totals[0], False
    race.runners[due(race)]["latest"] = value
    while True:
        totals["tried"] += 1
        if totals["tried"] == totals["count"]:
            totals["tried"], is_ended = 0, True
            _end_round(race)
        if race.runners[due(race)]["is_out"] == 0:
            return is_ended


def spread(race: Race) -> float:
    """Twice the standard deviation within a round, which is 1 for even wins and losses."""
    totals = race.totals[0]
    return 2 * math.sqrt((totals["squares"] + 0.25) / (totals["freedom"] + 1))


def leader(race: Race) -> int:
    """By whole rounds, unless there has been none."""
    totals = race.totals[0]
    best, highest = int(totals["first"]), -2.0
    for turn in range(totals["count"]):
        index = int((totals["first"] + turn) % totals["count"])
        runner = race.runners[index]
        value = runner["mean"] if runner["rounds"] > 0 else runner["latest"]
        if runner["is_out"] == 0 and value > highest:
            best, highest = index, value
    return best


def _end_round(race: Race) -> None:
    totals, count, total = race.totals[0], 0, 0.0
    runners = race.runners[: totals["count"]]
    for runner in runners:
        if runner["latest"] != NONE:
            count, total = count + 1, total + runner["latest"]
    for runner in runners:
        if runner["latest"] != NONE:
            lead = runner["latest"] - total / count
            runner["rounds"] += 1
            runner["mean"] += (runner["latest"] - runner["mean"]) / runner["rounds"]
            runner["squares"] += lead * lead
            runner["latest"] = NONE
            totals["squares"] += lead * lead
    totals["rounds"] += 1
    totals["freedom"] += max(0, count - 1)
    if totals["rounds"] < _FEWEST_ROUNDS:
        return
    best = runners[leader(race)]
    for runner in runners:
        # The errors are added, as for moves that always go opposite ways.
        error = (math.sqrt(runner["squares"]) + math.sqrt(best["squares"])) / totals["rounds"]
        is_behind = runner["mean"] < best["mean"] - _ERRORS * error
        if runner["is_out"] == 0 and is_behind and totals["left"] > _FEWEST_MOVES:
            runner["is_out"] = 1
            totals["left"] -= 1
