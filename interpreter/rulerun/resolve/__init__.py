"""The first pass: finds what each name means and the type of each expression, once for a file.

Takes a merged, schema-valid document. `declare` reads its players and options, and `resolve` gives
the typed tree of the rest (`typed`), which no longer refers to the YAML. It holds for every number
of players and value of an option, and still names players, kinds of piece, terms and actions. So

    require: target not in enemy tile

becomes, with each node's type:

    Binary "not in"                     a condition
      Chosen "target"                   a cell
      Owned                             a set of pieces
        TermUse "tile", with its body   a set of pieces
        Side "enemy"                    a set of players

A term is typed once for each way that it is used, such as with a cell or with a set of them.

A wrong rule becomes an `Invalid` node, whose error `rulerun.lower` raises on reaching it. So a rule
that only some settings use does not stop the others. Lowering also makes the checks that depend on
the setting: whether a cell is on the board, say, or whether a set is one cell or several.
"""

from rulerun.resolve.builtins import BUILTINS
from rulerun.resolve.configuration import Configuration, configure
from rulerun.resolve.game import Resolved, resolve
from rulerun.resolve.header import Rules, declare
from rulerun.resolve.names import Definition, Reference
from rulerun.resolve.options import Option, OptionValue

__all__ = [
    "BUILTINS",
    "Configuration",
    "Definition",
    "Option",
    "OptionValue",
    "Reference",
    "Resolved",
    "Rules",
    "configure",
    "declare",
    "resolve",
]
