"""Games, states, moves and results: what every front end is a thin layer over."""

from rulerun.play.game import Game, load
from rulerun.play.move import AmbiguousMove, IllegalMove, IllegalPosition, MalformedMove, Move
from rulerun.play.result import Result
from rulerun.play.state import State

__all__ = [
    "AmbiguousMove",
    "Game",
    "IllegalMove",
    "IllegalPosition",
    "MalformedMove",
    "Move",
    "Result",
    "State",
    "load",
]
