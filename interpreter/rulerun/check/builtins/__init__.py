"""The built-in names. Each is declared once, with the text that the reference and editors show."""

from rulerun.check.builtins import basics, cells, directions, paths, players, shapes
from rulerun.check.builtins.table import BUILTINS, WRONG_ARGUMENTS, Builtin, Site

__all__ = [
    "BUILTINS",
    "WRONG_ARGUMENTS",
    "Builtin",
    "Site",
    "basics",
    "cells",
    "directions",
    "paths",
    "players",
    "shapes",
]
