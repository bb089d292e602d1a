"""How a host without Python asks either kind of tree search for more, and reads its answer."""

from typing import NamedTuple

from rulerun.search.words import Words

# In place of a seed.
GO_ON = -1


class Verdict(NamedTuple):
    """Each has one item. `move` is the best so far, and `is_final` if no search can change it."""

    move: Words
    is_final: Words
    simulations: Words
