"""A position as one line of text.

`general` is the form that every game has, and `declared` one that a rule file gives its own, such
as FEN. Either is read into a `Draft`, which holds every slot within its bounds. `Positions` then
holds the draft to what the file requires, and lets play begin.
"""

from rulerun.play.positions.draft import Draft
from rulerun.play.positions.texts import Positions

__all__ = ["Draft", "Positions"]
