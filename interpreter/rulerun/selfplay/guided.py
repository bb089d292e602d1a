"""Gives `puct` its arrays, and its leaves to the user's evaluator."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulerun.engine.native.abi import FIRST_ROOM
from rulerun.engine.rng import stream
from rulerun.play import Game, State, internal
from rulerun.search.runner import Runner
from rulerun.search.words import NONE, Floats, Records
from rulerun.selfplay import puct
from rulerun.selfplay.actions import ActionNumbers
from rulerun.selfplay.planes import Planes
from rulerun.selfplay.puct import Forest, ForestFull, Leaves
from rulerun.selfplay.stepping import NoRoom

# From observations and masks to priors and values, with a row for each leaf.
Evaluate: TypeAlias = Callable[
    [NDArray[np.float32], NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]
]

_FIRST_NODES = 2**15
_CONCENTRATION = 10  # of the noise, shared among the legal moves


@lru_cache(maxsize=4)
def _encoding(game: Game, turned: bool, compact: bool) -> tuple[ActionNumbers, Planes]:
    return ActionNumbers(game, compact=compact), Planes(game, turned=turned)


class GuidedSearch:
    """One search from each of some states of a game, with up to `leaves` of each in a batch."""

    def __init__(
        self,
        runner: Runner,
        states: Sequence[State],
        seed: int,
        leaves: int,
        turned: bool,
        compact: bool,
    ) -> None:
        self._runner, self._seed, self._turned = runner, seed, turned
        self._actions, self._planes = _encoding(states[0].game, turned, compact)
        rows, seats, actions = leaves * len(states), len(runner.program.players), len(self._actions)
        roots = np.zeros(len(states), puct.ROOT)
        roots["node"] = NONE
        roots["draws"] = [stream(seed, number).draw() >> 2 for number in range(len(states))]
        starts = np.frombuffer(b"".join(map(internal.words, states)), np.int64)
        self._forest = Forest(
            roots,
            starts.reshape(len(states), -1).copy(),
            nodes=np.empty(_FIRST_NODES, puct.NODE),
            edges=np.empty(8 * _FIRST_NODES, puct.EDGE),
            positions=np.empty((_FIRST_NODES, runner.words), np.int64),
            used=np.zeros(1, puct.USED),
            moves=np.empty(FIRST_ROOM, np.int64),
            weights=np.empty(FIRST_ROOM, np.int64),
            values=np.zeros(seats),
            par=runner.par,
            move_limit=max(1, runner.program.move_limit),
        )
        self._leaves = Leaves(
            nodes=np.empty(rows, np.int64),
            observations=np.empty((rows, len(self._planes._drawing.blank)), np.float32),
            masks=np.empty((rows, actions), np.int8),
            movers=np.empty(rows, np.int64),
            priors=np.empty((rows, actions), np.float32),
            values=np.empty((rows, seats)),
        )
        self._bind()

    def run(self, evaluate: Evaluate, simulations: int, noise: float) -> list[Records]:
        """The edges of each root, in the order of its moves."""
        while count := self._gather(simulations):
            self._evaluate(evaluate, count)
            self._back_up()
            if noise:  # the first leaves are the roots
                self._add_noise(noise)
                noise = 0
        return self._root_edges()

    def _root_edges(self) -> list[Records]:
        return [puct.edges_of(self._forest, node) for node in self._forest.roots["node"].tolist()]

    def _add_noise(self, share: float) -> None:
        rng = np.random.default_rng(stream(self._seed, 0).draw())
        for edges in self._root_edges():
            drawn = rng.dirichlet(np.full(len(edges), _CONCENTRATION / len(edges)))
            edges["prior"] += share * (drawn - edges["prior"])

    def _bind(self) -> None:
        runner, numbering, arrays = (
            self._runner,
            self._actions._numbering,
            (self._forest, self._leaves),
        )
        self._try = runner.bind(puct.gather, runner.game, numbering, self._planes._drawing, *arrays)
        self._back_up = runner.bind(puct.back_up, numbering, *arrays)

    def _gather(self, simulations: int) -> int:
        while True:
            try:
                return self._try(simulations)
            except NoRoom:
                self._double("moves", "weights")
            except ForestFull:
                is_nodes = self._forest.used[0]["nodes"] == len(self._forest.nodes)
                self._double(*(("nodes", "positions") if is_nodes else ("edges",)))

    def _double(self, *names: str) -> None:
        arrays = {name: getattr(self._forest, name) for name in names}
        larger: dict[str, Any] = {name: np.concatenate([a, a]) for name, a in arrays.items()}
        self._forest = self._forest._replace(**larger)
        self._bind()

    def _evaluate(self, evaluate: Evaluate, count: int) -> None:
        leaves = self._leaves
        masks = leaves.masks[:count].view(np.bool_)
        answer = evaluate(leaves.observations[:count].reshape(count, *self._planes.shape), masks)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise TypeError(f"`evaluate` must return priors and values, not {answer!r:.60}")
        priors, values = np.asarray(answer[0]), np.asarray(answer[1], np.float64)
        if priors.shape != masks.shape:
            raise ValueError(f"`evaluate` gave priors of shape {priors.shape}, not {masks.shape}")
        leaves.priors[:count] = priors
        if not 0 <= leaves.priors[:count].min() <= leaves.priors[:count].max() < np.inf:
            raise ValueError("`evaluate` must give priors from 0 up: probabilities, not logits")
        leaves.values[:count] = self._by_seat(values, count)
        if not 0 <= values.min() <= values.max() <= 1:
            raise ValueError("`evaluate` must give values from 0, for a loss, to 1, for a win")

    def _by_seat(self, values: Floats, count: int) -> Floats:
        sides, movers = np.array(self._runner.program.sides), self._leaves.movers[:count, None]
        seats = np.arange(len(sides))
        if values.shape == (count, len(sides)):
            return np.take_along_axis(values, (seats - movers * self._turned) % len(sides), 1)
        is_mover_enough = len(set(sides)) <= 2
        if is_mover_enough and values.shape in ((count,), (count, 1)):
            own = values.reshape(count, 1)
            return np.where(sides == sides[movers], own, 1 - own)
        wanted = f"{(count,)} or " * is_mover_enough + str((count, len(sides)))
        raise ValueError(f"`evaluate` gave values of shape {values.shape}, not {wanted}")
