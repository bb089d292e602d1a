"""What the tests of playtests share."""

from functools import cache
from math import sqrt
from pathlib import Path

import rulerun

HERE = Path(__file__).parent
TOSS = str(HERE / "toss.game")
OVERFLOW = str(HERE / "overflow.game")


@cache
def game(name, players=None, first=None, **options):
    return rulerun.load(name, players=players, options=options, first=first)


def figures(playtest):
    """All that must not depend on how the games were shared out."""
    return {k: v for k, v in playtest.as_dict().items() if k not in ("seconds", "engine")}


def near(count, games, chance, rounding=0.0):
    """Within four standard errors, and the rounding of a quoted figure."""
    return abs(count / games - chance) <= 4 * sqrt(chance * (1 - chance) / games) + rounding
