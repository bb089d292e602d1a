"""What each built-in is lowered to. Their types and texts are in `rulerun.resolve.builtins`."""

from rulerun.lower.builtins import basics, cards, cells, directions, kinds, paths, players, shapes
from rulerun.lower.builtins.site import IMPLEMENTATIONS, Site

__all__ = [
    "IMPLEMENTATIONS",
    "Site",
    "basics",
    "cards",
    "cells",
    "directions",
    "kinds",
    "paths",
    "players",
    "shapes",
]
