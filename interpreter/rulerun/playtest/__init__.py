"""Many games by bots, and what they say of the rules."""

from rulerun.playtest.comparison import Comparison, compare
from rulerun.playtest.run import simulate
from rulerun.playtest.summary import Playtest

__all__ = ["Comparison", "Playtest", "compare", "simulate"]
