"""How tree search uses a network: to rank each new node's moves, and to value leaves.

In some games, such as those of connection, a random playout sees what a small network cannot. So
where playouts are cheap, a leaf's value is the mean of the two, as in Silver and others,
"Mastering the game of Go with deep neural networks and tree search" (2016).
"""

from typing import NamedTuple

from rulerun.search.evaluators import GLANCE, PAUSED, RandomPlayout
from rulerun.search.kernels import Kernels
from rulerun.search.learning.network import Network
from rulerun.search.words import Floats, Words


class Guide(NamedTuple):
    """`trust` is how many playouts the network is worth, or 0 if there are to be none.

    `judged` holds its values during a playout.
    """

    network: Network
    playout: RandomPlayout
    trust: int
    judged: Floats

    def evaluate(
        self, game: Kernels, position: Words, values: Floats, spent: int, allowed: int
    ) -> int:
        if allowed == GLANCE or self.trust == 0:
            return self.network.evaluate(game, position, values, spent, allowed)
        if spent == 0:
            self.network.evaluate(game, position, self.judged, spent, allowed)
        made = self.playout.evaluate(game, position, values, spent, allowed)
        if made != PAUSED:
            for seat in range(len(values)):
                values[seat] = (values[seat] + self.judged[seat]) / 2
        return made

    def reseed(self, seed: int) -> None:
        self.playout.reseed(seed)
        self.network.age[0] = 0  # rounding depends on the positions before
