"""Numbers the locals of a program.

A local is named after the place in the rules that makes it. So a rule that is lowered again, for
another player or another use of a term, gives the very same nodes wherever it means the same.
"""

from collections.abc import Hashable

from rulerun import limits
from rulerun.core import ir
from rulerun.core.facts import domain_bounds
from rulerun.core.program import Origin

# An action's choices have the first indexes, in order. Then come these.
MEMBER = limits.CHOICES.value  # of a set of numbers
_SCRATCH = MEMBER + 1


def scratch(domain: ir.Domain) -> ir.Local:
    """For a loop of the compiler's own, whose local no rule can read."""
    return ir.Local(_SCRATCH, False, *domain_bounds(domain))


class Locals:
    def __init__(self) -> None:
        self.origins: dict[int, Origin] = {}
        self._indexes: dict[Hashable, int] = {}

    def __len__(self) -> int:
        return _SCRATCH + 1 + len(self._indexes)

    def index(self, site: Hashable) -> int:
        return self._indexes.setdefault(site, len(self))

    def over(self, site: Hashable, domain: ir.Domain, origin: Origin) -> ir.Local:
        self.origins[self.index(site)] = origin
        return ir.Local(self.index(site), False, *domain_bounds(domain))
