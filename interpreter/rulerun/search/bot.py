"""The `mcts` player: gives the search its budget, tends its tree, and picks the move."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rulerun.core.bits import mask_of
from rulerun.engine.rng import stream
from rulerun.play import Move, State
from rulerun.search import mcts
from rulerun.search.kernels import NONE, Records, Words
from rulerun.search.machine import Machine
from rulerun.search.pace import Pace
from rulerun.search.tree import DEEPEST, EDGE, NODE, OPEN, TALLY, Scratch, Tree, transplant

# The most that one bot's trees take: the old and the new one, while nodes are moved over.
MEMORY = 256 * 2**20

_FIRST_TREE = 2**19
_UNBOUNDED = 2**62
# The worst-case steps of the rules that one playout may take, which keeps Ctrl-C prompt.
_PLAYOUT_WORK = 2 * 10**9


@dataclass(frozen=True)
class Choice:
    """`value` is the mover's expected reward; `simulations` counts those made for this move."""

    move: Move
    value: float
    proven: bool
    simulations: int


class Bot:
    """Keeps what it has learnt for as long as it can still be reached."""

    def __init__(self, machine: Machine, seed: int, memory: int = MEMORY) -> None:
        self._machine = machine
        self._pace = Pace(machine)
        self._root = NONE
        self._largest = memory // 2
        self._size = min(_FIRST_TREE, self._largest)
        program, rng = machine.program, stream(seed, 1)
        self._scratch = Scratch(
            position=np.zeros(machine.words, np.int64),
            after=np.zeros(machine.words, np.int64),
            moves=machine.move_buffer(),
            weights=machine.move_buffer(),
            rng=np.array([rng.draw()], np.uint64).view(np.int64),
            path=np.zeros((DEEPEST, 3), np.int64),
        )
        farthest = min(program.move_limit, 100_000, _PLAYOUT_WORK // max(1, program.work))
        tally = np.zeros(1, TALLY)
        tally["farthest"] = tally["horizon"] = max(farthest, mcts.NEAREST_HORIZON)
        tally["draws"] = rng.draw() >> 2
        tally["share"] = 1 / max(2, len(set(program.sides)))
        for seat, own in enumerate(program.sides):
            tally["sides"][0, seat] = mask_of(i for i, s in enumerate(program.sides) if s == own)
        self._tree = self._plant(tally, branching=12, room=0)

    @property
    def effort(self) -> int:
        """The moves made so far, in the tree and in playouts."""
        return int(self._tree.tally[0]["effort"])

    def compile(self) -> None:
        """Does now what would otherwise delay the first move."""
        finished = np.zeros(self._machine.words, np.int64)
        self._machine.run(transplant, self._tree, self._tree, finished, 0)
        self._machine.listed(finished)
        self._search(finished, 0, 0)

    def think(self, state: State, simulations: int | None, seconds: float | None) -> Choice:
        """Searches until either bound is reached, or the result is proven."""
        if state.is_over or state.is_chance:
            raise ValueError("the game is over" if state.is_over else "chance makes the next move")
        position = self._machine.pack(state._position)
        before = int(self._tree.tally[0]["simulations"])
        edges = self.explore(position, simulations, seconds)
        # By a lower confidence bound, so that a lucky few visits do not count.
        best = edges[np.argmax(edges["mean"] - edges["doubt"])]
        raw = state._raw_moves()[self._machine.listed(position).index(best["move"])]
        proven = bool(self._tree.nodes[self._root]["outcome"] != OPEN or best["mean"] == mcts.WON)
        is_drawn = proven and best["outcome"] == 0
        return Choice(
            state.game._move(state._position, raw),
            0.5 if is_drawn else min(1.0, max(0.0, float(best["mean"]))),
            proven,
            int(self._tree.tally[0]["simulations"]) - before,
        )

    def outlook(self, position: Words, seconds: float) -> float:
        """The first seat's mean reward once the search has settled down."""
        self.explore(position, None, seconds / 2)
        before = self._tree.tally[0].copy()
        self.explore(position, None, seconds / 2)
        after, outcome = self._tree.tally[0], int(self._tree.nodes[self._root]["outcome"])
        if outcome != OPEN:
            return mcts.reward(outcome, 0, float(after["share"]))
        simulations = max(1, after["simulations"] - before["simulations"])
        return float((after["gained"] - before["gained"]) / simulations)

    def explore(
        self,
        position: Words,
        simulations: int | None,
        seconds: float | None,
        between: Callable[[], None] = lambda: None,
    ) -> Records:
        """Searches a position that is not over, calling `between` slices. Returns its edges."""
        tally = self._tree.tally[0]
        deadline = self._machine.now() + (math.inf if seconds is None else seconds)
        goal = _UNBOUNDED if simulations is None else int(tally["simulations"]) + simulations
        while True:
            between()
            tally = self._tree.tally[0]
            effort = int(tally["effort"])
            self._root = self._search(position, goal, effort + self._pace.steps(deadline))
            self._pace.record(int(tally["effort"]) - effort)
            if self._root == NONE or tally["full"]:
                self._make_room(position)
                continue
            root = self._tree.nodes[self._root]
            is_late = self._machine.now() >= deadline
            if root["outcome"] != OPEN or tally["simulations"] >= goal or is_late:
                return self._tree.edges[root["first"] : root["first"] + root["count"]]

    def _search(self, position: Words, goal: int, effort: int) -> int:
        machine = self._machine
        arguments = machine.game, self._tree, self._scratch, position, goal, effort
        return int(machine.run(mcts.search, *arguments))

    def _make_room(self, position: Words) -> None:
        """Drops what lies behind; at the limit of memory, also the least visited nodes."""
        old = self._tree
        tally = old.tally[0]
        least = 0
        if self._size < self._largest:
            self._size = min(2 * self._size, self._largest)
        elif tally["nodes"]:
            least = int(np.quantile(old.nodes["visits"][: tally["nodes"]], 0.75)) + 1
        # However little memory there is, the position's own moves must fit.
        room = 2 * len(self._machine.listed(position))
        branching = int(tally["edges"] // max(1, tally["nodes"])) + 1
        self._tree = self._plant(old.tally, branching, room)
        self._machine.run(transplant, old, self._tree, position, least)

    def _plant(self, tally: Records, branching: int, room: int) -> Tree:
        """An empty tree, with so many edges for each node and at least `room` in all."""
        words = self._machine.words
        nodes = max(4, self._size // (NODE.itemsize + 8 * words + 16 + branching * EDGE.itemsize))
        tally = tally.copy()
        tally["nodes"] = tally["edges"] = tally["full"] = 0
        return Tree(
            nodes=np.empty(nodes, NODE),
            edges=np.empty(max(nodes * branching, room), EDGE),
            positions=np.empty((nodes, words), np.int64),
            lookup=np.zeros(2 << nodes.bit_length(), np.int32),
            tally=tally,
        )
