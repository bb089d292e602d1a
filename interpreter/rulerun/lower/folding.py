"""Runs the loops that read nothing of the position, so that they can serve as constants."""

from rulerun.core import build, ir
from rulerun.core.facts import facts

# In steps, for all the loops of a program. Any beyond that are left to run in play.
_FUEL = 4_000_000


class Folder:
    def __init__(self) -> None:
        self._fuel = _FUEL
        self._folded: dict[ir.Expr, ir.Expr] = {}

    def folded(self, loop: ir.Expr) -> ir.Expr:
        loop = build.simplify(loop)
        known = facts(loop)
        if loop not in self._folded and known.is_fixed and known.work <= self._fuel:
            self._fuel -= known.work
            self._folded[loop] = build.constant(loop)
        return self._folded.get(loop, loop)
