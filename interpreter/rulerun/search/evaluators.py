"""Where tree search gets the value of a leaf.

An evaluator is a named tuple of arrays and numbers, with an `evaluate` method in restricted Python.
The search is compiled for each class of evaluator with that method inlined. Learnt weights are
arrays in the tuple. Code from elsewhere, such as a kernel made from a rule file or a Python
function behind `ctypes`, is a `CFunction` in it, which the method passes to `call`.
"""

from typing import NamedTuple, Protocol

import numpy as np

from rulerun.search.kernels import Kernels, final_values, is_over, play_out
from rulerun.search.words import Floats, Records, Words

PAUSED = -1
# As the effort that is allowed, this asks a guide for its opinion at once.
GLANCE = 0

_SHORTEST_HORIZON, _LONGEST_HORIZON = 64, 100_000
_PLAYOUTS = np.dtype([("horizon", "i8"), ("longest", "i8"), ("par", "f8")])


class Evaluator(Protocol):
    def evaluate(
        self, game: Kernels, position: Words, values: Floats, spent: int, allowed: int
    ) -> int:
        """Sets `values` to what each seat may expect, on the scale of `Kernels.values`.

        The game is not over, and `position` is the evaluator's to change. It returns the effort
        that this call took, in moves or the like. If that would be more than `allowed`, it may
        instead do that much and return `PAUSED`; it is then called again with the same arrays, and
        with the effort so far as `spent`. Where it pauses must not change its answer.
        """


def judge(game: Kernels, evaluator: Evaluator, position: Words, values: Floats) -> None:
    """Sets `values` for any position, by an evaluator that answers a `GLANCE`."""
    if is_over(position):
        final_values(game, position, values)
    else:
        evaluator.evaluate(game, position, values, 0, GLANCE)


class RandomPlayout(NamedTuple):
    """Plays on at random, and takes the result. Past the horizon, it scores the game as a draw.

    The horizon follows the lengths of the games that do end, so one that never ends costs little.
    """

    rng: Words
    playouts: Records

    def evaluate(
        self, game: Kernels, position: Words, values: Floats, spent: int, allowed: int
    ) -> int:
        playouts = self.playouts[0]
        horizon = int(playouts["horizon"])
        made = play_out(game, position, self.rng, min(horizon - spent, allowed))
        if is_over(position):
            playouts["horizon"] = min(max(horizon, 8 * (spent + made)), playouts["longest"])
            final_values(game, position, values)
        elif spent + made < horizon:
            return PAUSED
        else:
            playouts["horizon"] = max(horizon - horizon // 4, _SHORTEST_HORIZON)
            for seat in range(len(values)):
                values[seat] = playouts["par"]
        return made

    def reseed(self, seed: int) -> None:
        self.rng[0] ^= seed

    def restart(self) -> None:
        """Forgets the lengths of earlier playouts."""
        self.playouts[0]["horizon"] = self.playouts[0]["longest"]


def random_playout(rng_state: int, move_limit: int, par: float) -> RandomPlayout:
    longest = max(_SHORTEST_HORIZON, min(move_limit, _LONGEST_HORIZON))
    rng = np.array([rng_state], np.uint64).view(np.int64)
    return RandomPlayout(rng, np.array([(longest, longest, par)], _PLAYOUTS))
