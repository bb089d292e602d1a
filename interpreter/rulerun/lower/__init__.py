"""The second pass: turns the typed tree into the core IR, for one setting of players and options.

Takes a resolved file and a configuration; gives a program that either engine could run as it is,
or raises `RuleError` with every independent error. Options become constants, terms are written out,
and each phase becomes one stage for each player, in which `me` is a constant too. So for white,

    choose: spot in empty
    do: put my stone on spot

becomes

    moves:   for spot in cells except (white stones or black stones): offer spot
    effect:  require spot not in white stones
             store white stones or spot in white stones
             go to black's stage

A player who is only known in play, such as a chosen one, is a number that indexes slots and stages.
Constants are folded as the IR is built (`core.build`), and a `where` on cells is turned into a set
at once (`optimise.setwise`): the bounds of numbers follow from both, and a game's action numbers
from those.
"""

from rulerun.lower.game import Lowered
from rulerun.lower.operand import Operand

__all__ = ["Lowered", "Operand"]
