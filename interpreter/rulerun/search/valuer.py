"""Solves by value iteration: grows the graph within its memory, then sweeps it."""

from collections.abc import Callable

import numpy as np

from rulerun.search import components, graph, iteration
from rulerun.search.budget import Bounds, Budget
from rulerun.search.components import Walk
from rulerun.search.graph import ROOT, TALLY, Graph
from rulerun.search.iteration import SETTLED, TOLERANCE
from rulerun.search.kernels import Numbers, Words
from rulerun.search.machine import Machine
from rulerun.search.pace import Pace

_REPEATS = 100
_MOST_NODES = 2**31 - 2
_EDGE_BYTES = 12
# Beside its position, a node has its first edge, its chooser, and up to six places in the old and
# new index. Once all is explored, its values and its place in the order take over that room.
_NODE_BYTES = 8 + 1 + 28


class Valuer:
    """`ours` has a bit for each seat of the first side. The position is not over."""

    def __init__(self, machine: Machine, budget: Budget, ours: int, position: Words) -> None:
        self._machine = machine
        self._budget = budget
        self._graph = Graph(
            positions=np.zeros((ROOT + 1, machine.words), np.int64),
            lookup=np.zeros(8, np.int32),
            firsts=np.zeros(ROOT + 2, np.int64),
            choosers=np.zeros(ROOT + 1, np.int8),
            targets=np.zeros(0, np.int32),
            odds=np.zeros(0),
            tally=np.array([(ROOT + 1, ROOT, 0, ours)], TALLY),
        )
        self._tally = self._graph.tally[0]
        self._graph.positions[ROOT] = position
        self._ceilings = np.array([[0, 1], [0.5, 0.5], [1, 0], [1, 1]])
        self._batches: list[Numbers] = []
        self._paces: dict[Callable[..., object], Pace] = {}
        self.is_out_of_memory = False

    @property
    def positions(self) -> int:
        return int(self._tally["nodes"]) - ROOT

    @property
    def is_complete(self) -> bool:
        return bool(self._tally["expanded"] == self._tally["nodes"])

    def bounds(self, node: int = ROOT) -> Bounds:
        if node >= len(self._ceilings):
            return Bounds()
        return Bounds(1 - float(self._ceilings[node, 1]), float(self._ceilings[node, 0]))

    def move_bounds(self) -> list[Bounds]:
        """The bounds after each move from the root; empty if it is not yet expanded."""
        return [self.bounds(int(node)) for node in self._children()]

    def explore(self, positions: float, seconds: float) -> None:
        """Stops when all are found, at about so many positions, or short of time or memory."""
        machine, pace = self._machine, Pace(self._machine)
        buffers = machine.move_buffer(), machine.move_buffer(), np.zeros(machine.words, np.int64)
        stop = machine.now() + seconds
        while not self.is_complete and self.positions < positions and machine.now() < stop:
            self._budget.check("listing positions", self.positions)
            steps = int(min(pace.steps(stop), positions - self.positions))
            pace.record(machine.run(graph.expand, machine.game, self._graph, *buffers, steps))
            if self._tally["wanted"] and not self._grow(int(self._tally["wanted"])):
                self.is_out_of_memory = True
                return

    def iterate(self, sweeps: float) -> None:
        """Sweeps until the root's value is known or the bounds stop closing. Ends exploring."""
        self._sort()
        known = len(self._ceilings)
        self._ceilings.resize((int(self._tally["nodes"]), 2), refcheck=False)
        self._ceilings[known:] = 1
        made, patience = 0, 0
        while made < sweeps:
            made += 1
            change = self._sweep(iteration.lower, self._ceilings)
            gap = max(each.gap for each in (self.bounds(), *self.move_bounds()))
            if gap < TOLERANCE / 100 and change < 10 * SETTLED:
                return
            is_stalled = change <= gap * (1e-13 if self.is_complete else 1e-6)
            if is_stalled or (change < gap * 1e-3 and made >= patience):
                gained = self._deflate()
                if is_stalled and gained < SETTLED:
                    return
                patience = made + 1 if gained > gap * 1e-3 else 2 * made

    def distances(self, side: int) -> tuple[float, list[float]]:
        """How soon a side can end the game at no loss: from the root, and after each move."""
        distances = np.full(len(self._ceilings), np.inf)
        distances[:ROOT] = 0
        while self._sweep(iteration.hasten, self._ceilings, distances, side):
            pass
        return float(distances[ROOT]), [float(distances[node]) for node in self._children()]

    def _children(self) -> list[int]:
        firsts = self._graph.firsts
        return [int(node) for node in self._graph.targets[firsts[ROOT] : firsts[ROOT + 1]]]

    def _deflate(self) -> float:
        """Takes away what rings of positions add to the ceilings. Returns the largest change."""
        exits = np.minimum(self._ceilings, 0.5)
        exits[:ROOT] = self._ceilings[:ROOT]
        exits[self._tally["expanded"] :] = 1
        while self._sweep(iteration.widen, self._ceilings, exits):
            pass
        self._ceilings -= exits
        gained, self._ceilings = float(self._ceilings.max()), exits
        return gained

    def _sweep(self, function: Callable[..., float], *arguments: object) -> float:
        """Goes through the batches once, repeating each until it settles or has had its share."""
        pace = self._paces.setdefault(function, Pace(self._machine))
        doing = f"narrowing the value, now within {max(0, self.bounds().gap):.1e}"
        largest = 0.0
        for batch in self._batches:
            for _ in range(_REPEATS):
                change = 0.0
                for start, stop in pace.slices(0, len(batch)):
                    self._budget.check(doing, self.positions)
                    nodes = batch[start:stop]
                    change = max(
                        change, self._machine.run(function, self._graph, *arguments, nodes)
                    )
                largest = max(largest, change)
                if change < SETTLED / 100:
                    break
        return largest

    def _sort(self) -> None:
        # The positions are no longer needed, and their memory is.
        self._graph.positions.resize((1, 1), refcheck=False)
        self._graph.lookup.resize(1, refcheck=False)
        expanded = int(self._tally["expanded"])
        walk = Walk(
            visits=np.zeros(expanded, components.VISIT),
            stack=np.full(expanded, ROOT, np.int32),
            waiting=np.empty(expanded, np.int32),
            order=np.empty(expanded - ROOT, np.int32),
            cuts=np.zeros(expanded // components.BATCH + 2, np.int32),
            tally=np.zeros(1, components.TALLY),
        )
        pace = Pace(self._machine)
        while walk.tally[0]["placed"] < len(walk.order):
            self._budget.check("sorting positions", self.positions)
            pace.record(self._machine.run(components.sort, self._graph, walk, pace.steps()))
        self._batches = np.split(walk.order, walk.cuts[1 : walk.tally[0]["batches"]])

    def _grow(self, wanted: int) -> bool:
        """Makes room for a position's moves, if memory allows. Arrays grow where they lie."""
        old, node_bytes = self._graph, _NODE_BYTES + 8 * self._machine.words
        needed_nodes = int(self._tally["nodes"]) + wanted
        needed_edges = int(old.firsts[self._tally["expanded"]]) + wanted
        for growth in (1.5, 1.1, 1.02):
            nodes, edges = len(old.positions), len(old.targets)
            nodes = nodes if needed_nodes <= nodes else int(needed_nodes * growth) + 64
            edges = edges if needed_edges <= edges else int(needed_edges * growth) + 64
            if nodes * node_bytes + edges * _EDGE_BYTES <= self._budget.memory:
                break
        else:
            return False
        if nodes > _MOST_NODES:
            return False
        try:
            old.firsts.resize(nodes + 1, refcheck=False)
            old.choosers.resize(nodes, refcheck=False)
            old.odds.resize(edges, refcheck=False)
            old.targets.resize(edges, refcheck=False)
            old.positions.resize((nodes, self._machine.words), refcheck=False)
            if len(old.lookup) < 2 * nodes:
                self._reindex(1 << (2 * nodes - 1).bit_length())
        except MemoryError:
            return False
        return True

    def _reindex(self, places: int) -> None:
        self._graph = self._graph._replace(lookup=np.zeros(places, np.int32))
        for start, stop in Pace(self._machine).slices(ROOT, int(self._tally["nodes"])):
            self._budget.check("listing positions", self.positions)
            self._machine.run(graph.reindex, self._graph, start, stop)
