"""The tree of a Monte Carlo search, in flat arrays. Equal positions share a node."""

from typing import NamedTuple

import numpy as np

from rulerun import limits
from rulerun.search.kernels import NONE, Numbers, Records, Words, copy, find

# An outcome is the winners, a bit for each seat, or this while nothing is proven.
OPEN = -1

DEEPEST = 1_024

NODE = np.dtype(
    [
        ("visits", "i8"),
        ("stamp", "i8"),  # the last simulation to pass, which shows a repetition
        ("urge", "f4"),  # the weight of exploration, which grows with the visits
        ("first", "i4"),
        ("count", "i4"),
        ("mover", "i2"),
        ("outcome", "i2"),
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("move", "i8"),
        ("visits", "i8"),
        ("mean", "f4"),  # the mover's reward; for a chance outcome, its probability
        ("doubt", "f4"),  # one over the root of the visits
        ("child", "i4"),
        ("outcome", "i4"),
    ],
    align=True,
)
TALLY = np.dtype(
    [
        ("nodes", "i8"),
        ("edges", "i8"),
        ("full", "i8"),
        ("simulations", "i8"),
        ("effort", "i8"),  # moves made, in the tree and in playouts
        ("draws", "i8"),  # counts out the random numbers used inside the tree
        ("horizon", "i8"),  # where a playout is given up
        ("farthest", "i8"),  # the greatest horizon
        ("sides", "i8", limits.PLAYERS.value),  # for each seat, a bit for each player of its side
        ("gained", "f8"),  # the first seat's rewards, added up
        ("share", "f8"),  # the reward for a draw
    ],
    align=True,
)


class Tree(NamedTuple):
    """A node's moves are a run of `edges`, and its position is its row of `positions`."""

    nodes: Records
    edges: Records
    positions: Words
    lookup: Numbers
    tally: Records


class Scratch(NamedTuple):
    """Room for one simulation. A row of `path` is a node, its edge, and if that was a detour."""

    position: Words
    after: Words
    moves: Words
    weights: Words
    rng: Words
    path: Words


def transplant(old: Tree, new: Tree, position: Words, least: int) -> None:
    """Copies what can be reached from a position into an empty tree, leaving that half free.

    A node with fewer than `least` visits is left behind; the edge to it keeps its statistics.
    """
    root = old.lookup[find(old.lookup, old.positions, position)] - 1
    if root == NONE or _copy_node(old, new, root) == NONE:
        return
    scanned = 0
    while scanned < new.tally[0]["edges"]:
        edge = new.edges[scanned]
        if edge["child"] != NONE:
            is_kept = old.nodes[edge["child"]]["visits"] >= least or edge["outcome"] != OPEN
            edge["child"] = _copy_node(old, new, edge["child"]) if is_kept else NONE
        scanned += 1


def _copy_node(old: Tree, new: Tree, node: int) -> int:
    place = find(new.lookup, new.positions, old.positions[node])
    if new.lookup[place] != 0:
        return int(new.lookup[place] - 1)
    tally, first, count = new.tally[0], old.nodes[node]["first"], old.nodes[node]["count"]
    made = int(tally["nodes"])
    if made >= len(new.nodes) // 2 or tally["edges"] + count > len(new.edges) // 2:
        return NONE
    new.lookup[place] = made + 1
    copy(old.positions[node], new.positions[made])
    new.nodes[made] = old.nodes[node]
    new.nodes[made]["first"] = tally["edges"]
    for i in range(count):
        new.edges[tally["edges"] + i] = old.edges[first + i]
    tally["nodes"] += 1
    tally["edges"] += count
    return made
