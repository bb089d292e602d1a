"""What the tuner aims at, and how far some games are from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

from rulerun.diagnostics import did_you_mean
from rulerun.playtest.bounds import WrongBounds, read_bounds
from rulerun.playtest.plan import Plan
from rulerun.playtest.standings import by_order, by_seat, only_starter
from rulerun.playtest.statistics import Distribution, Mean, Share, supported
from rulerun.playtest.tally import Tally

_LENGTH = "mean_moves"
_SHORT_FOR = {"fair": "imbalance=0%"}
_OTHER_NAMES = {"length": _LENGTH, "moves": _LENGTH}
_SIGNS = {"=": "", "<": "at most ", "<=": "at most ", ">": "at least ", ">=": "at least "}
_TARGET = re.compile(r"(.*?)(<=|>=|[=<>])(.*)", re.DOTALL)


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    @staticmethod
    def of(measured: Share | Mean) -> "Estimate":
        return Estimate(measured.value, *(measured.interval or (0.0, inf)))


def _imbalance(plan: Plan, tally: Tally) -> Estimate:
    """The most that any seat or place in the order of play is from an even share.

    Only games with a winner count, or rules that always draw would be the fairest of all.
    """
    decided = tally.decided()
    if not decided.games:
        return Estimate(1.0, 0.0, 1.0)
    standings = by_order(plan, decided)
    if only_starter(decided) is None:
        standings += by_seat(plan, decided)
    gaps, least, most = [], [0.0], []
    for each, stands in zip(standings, supported([s.luck for s in standings]), strict=True):
        low, high = (end - each.even_share for end in each.wins.interval)
        gaps.append(abs(each.edge.value))
        most.append(max(-low, high))
        if stands:  # of many seats, one often looks uneven by luck
            least.append(max(low, -high))
    return Estimate(max(gaps), max(least), max(most))


_MEASURES: dict[str, Callable[[Plan, Tally], Estimate]] = {
    "first_mover": lambda plan, tally: Estimate.of(by_order(plan, tally)[0].wins),
    "imbalance": _imbalance,
    "draws": lambda plan, tally: Estimate.of(Share(tally.draws, tally.games)),
    "unfinished": lambda plan, tally: Estimate.of(Share(tally.unfinished, tally.games)),
    _LENGTH: lambda plan, tally: Estimate.of(Distribution(tally.lengths).mean),
}


@dataclass(frozen=True)
class Target:
    """`low` and `high` are infinite where there is no bound. Shares run from 0 to 1."""

    text: str
    name: str
    low: float
    high: float

    @property
    def is_share(self) -> bool:
        return self.name != _LENGTH

    def measure(self, plan: Plan, tally: Tally) -> Estimate:
        return _MEASURES[self.name](plan, tally)

    def excess(self, value: float) -> float:
        """How far outside the bounds; below zero, how far inside.

        A length is measured against its bound, so that 1% too long weighs as a point of a share.
        """
        return max(
            sign * (value - bound) / (1 if self.is_share else max(bound, 1))
            for sign, bound in ((-1, self.low), (1, self.high))
            if abs(bound) < inf
        )

    def miss(self, found: Estimate) -> Estimate:
        """The distance from the target, and the least and most that the interval allows."""
        nearest = min(max(self.low, found.low), found.high)
        value, least, *ends = (
            max(0.0, self.excess(at)) for at in (found.value, nearest, found.low, found.high)
        )
        return Estimate(value, least, max(ends))

    def verdict(self, found: Estimate) -> Literal["met", "plausible", "missed"]:
        miss = self.miss(found)
        return "missed" if miss.low else "plausible" if miss.high else "met"


def read_target(written: str) -> Target:
    """`NAME=BOUND`, `NAME<MOST`, `NAME>LEAST` or `fair`. Raises `WrongBounds`."""
    text = " ".join(written.split())
    found = _TARGET.fullmatch(_SHORT_FOR.get(text, text))
    if not found or found[1].strip() in _SHORT_FOR:
        hint = "write `fair`, `first_mover=50%`, `mean_moves=40..60` or `draws=0..5%`"
        raise WrongBounds(f"`{text}` is not a target", hint)
    name = _OTHER_NAMES.get(found[1].strip(), found[1].strip())
    if name not in _MEASURES:
        raise WrongBounds(f"there is no target called `{name}`", did_you_mean(name, [*_MEASURES]))
    unit, scale = ("", 1) if name == _LENGTH else ("%", 100)
    try:
        bounds = read_bounds(_SIGNS[found[2]] + found[3].strip(), unit)
    except WrongBounds as error:
        raise WrongBounds(f"in the target `{text}`, {error}", error.hint) from None
    # No figure can pass 0 or 100%, so there is no safety in keeping away from those ends.
    high = inf if bounds.high is None or (unit and bounds.high == 100) else bounds.high / scale
    low = bounds.low / scale if bounds.low or high == inf else -inf
    return Target(text, name, float(low), float(high))
