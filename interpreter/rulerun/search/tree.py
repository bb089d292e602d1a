"""The tree of a Monte Carlo search, in flat arrays and restricted Python.

Equal positions share a node, so it is really a graph and may have cycles. Statistics are kept on
the edges, as in Childs, Brodeur and Kocsis, "Transpositions and move groups in Monte Carlo tree
search" (2008).
"""

from typing import NamedTuple

import numpy as np

from rulerun.search.words import NONE, Indexes, Records, Words, copy, find

# In place of an outcome.
UNPROVEN = -1

NODE = np.dtype(
    [
        ("visits", "i8"),
        ("last_visit", "i8"),  # the number of that simulation, which shows a repetition
        ("exploration", "f4"),  # c * sqrt(ln(visits + 1)): the node's factor of the UCT bonus
        ("first", "i4"),
        ("count", "i4"),
        ("mover", "i2"),
        ("outcome", "i2"),
    ],
    align=True,
)
EDGE = np.dtype(  # type: ignore[call-overload]  # each field has a type and an offset
    {
        "move": ("i8", 0),
        "visits": ("i8", 8),
        "mean": ("f4", 16),  # of the values to the mover
        "prior": ("f4", 16),  # the probability of a move of chance, which has no mean
        "uncertainty": ("f4", 20),  # 1 / sqrt(visits): the edge's factor of the UCT bonus
        "child": ("i4", 24),
        "outcome": ("i4", 28),
    }
)


class Tree(NamedTuple):
    """A node's moves are a run of `edges`, and its position is its row of `positions`.

    `used` is how many nodes there are, then how many edges.
    """

    nodes: Records
    edges: Records
    positions: Words
    lookup: Indexes
    used: Words


def edges_of(tree: Tree, node: int) -> Records:
    first = tree.nodes[node]["first"]
    return tree.edges[first : first + tree.nodes[node]["count"]]


def add_node(tree: Tree, slot: int, position: Words, count: int) -> int:
    """Claims a node and so many edges. `slot` is the empty one that `find` gave."""
    node = int(tree.used[0])
    tree.nodes[node]["first"], tree.nodes[node]["count"] = tree.used[1], count
    copy(position, tree.positions[node])
    tree.lookup[slot] = node + 1
    tree.used[0] += 1
    tree.used[1] += count
    return node


def copy_subtree(old: Tree, new: Tree, position: Words, least: int) -> None:
    """Copies what can be reached from a position into an empty tree, leaving that half free.

    A node with fewer than `least` visits is left behind; the edge to it keeps its statistics.
    """
    root = old.lookup[find(old.lookup, old.positions, position)] - 1
    if root == NONE or _copy_node(old, new, root) == NONE:
        return
    scanned = 0
    while scanned < new.used[1]:
        edge = new.edges[scanned]
        if edge["child"] != NONE:
            is_kept = old.nodes[edge["child"]]["visits"] >= least or edge["outcome"] != UNPROVEN
            edge["child"] = _copy_node(old, new, edge["child"]) if is_kept else NONE
        scanned += 1


def _copy_node(old: Tree, new: Tree, node: int) -> int:
    slot = find(new.lookup, new.positions, old.positions[node])
    if new.lookup[slot] != 0:
        return int(new.lookup[slot] - 1)
    edges = edges_of(old, node)
    if new.used[0] >= len(new.nodes) // 2 or new.used[1] + len(edges) > len(new.edges) // 2:
        return NONE
    new.nodes[new.used[0]] = old.nodes[node]
    made = add_node(new, slot, old.positions[node], len(edges))
    copy(edges, edges_of(new, made))
    return made
