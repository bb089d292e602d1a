"""Tree search that a policy and a value guide, in restricted Python, from many roots at once.

A simulation follows the edge with the highest

    mean + EXPLORATION * prior * sqrt(the node's visits + 1) / (the edge's visits + 1)

which is PUCT as in Silver and others, "Mastering the game of Go without human knowledge" (2017).
An untried edge has its node's own value for a mean. Chance picks by its odds.

`gather` runs simulations as far as their leaves, which the caller evaluates together, and `back_up`
ends them. In between, each counts as a loss, which steers the next one elsewhere (Chaslot, Winands
and van den Herik, "Parallel Monte-Carlo tree search", 2008).
"""

import math
from typing import NamedTuple

import numpy as np

from rulerun.engine.native.abi import NO_ROOM
from rulerun.engine.native.restricted.primitives import fill
from rulerun.search.kernels import (
    CHANCE,
    Kernels,
    final_values,
    is_over,
    list_moves,
    make_move,
    mover_of,
    stage_of,
)
from rulerun.search.words import NONE, Floats, Records, Words, copy, mix
from rulerun.selfplay.numbering import Numbering, number_of
from rulerun.selfplay.observing import Drawing, Singles, draw
from rulerun.selfplay.stepping import Flags, NoRoom, weighted

EXPLORATION = 1.25  # for values from 0 to 1

ROOT = np.dtype(
    [
        ("node", "i8"),  # or `NONE`
        ("simulations", "i8"),  # that have begun
        ("waiting", "i8"),  # leaves
        ("draws", "i8"),  # counts out its random numbers
    ]
)
NODE = np.dtype(
    [
        *((name, "i4") for name in ("parent", "edge", "first", "count", "mover", "depth")),
        ("visits", "i8"),
        ("value", "f8"),  # to the mover, as evaluated; negative until then
    ]
)
EDGE = np.dtype(
    [("move", "i8"), ("visits", "i4"), ("child", "i4"), ("prior", "f4"), ("total", "f4")]
)
USED = np.dtype([("nodes", "i8"), ("edges", "i8"), ("leaves", "i8")])


class Forest(NamedTuple):
    """A node's moves are a run of `edges`, and its position is its row of `positions`."""

    roots: Records
    starts: Words  # by root: its position
    nodes: Records
    edges: Records
    positions: Words
    used: Records
    moves: Words
    weights: Words
    values: Floats  # by seat
    par: float  # the value of a game that reaches the `move_limit`
    move_limit: int


class Leaves(NamedTuple):
    """Each array has a row for each leaf. The caller fills in the last two."""

    nodes: Words
    observations: Singles
    masks: Flags
    movers: Words
    priors: Singles
    values: Floats  # by seat


class ForestFull(Exception):
    """There is no room for another node or its edges."""


def gather(
    game: Kernels,
    numbering: Numbering,
    drawing: Drawing,
    forest: Forest,
    leaves: Leaves,
    simulations: int,
) -> int:
    """Returns how many leaves wait: none once each root has had its simulations.

    After `NoRoom` or `ForestFull`, it can be called again with larger arrays.
    """
    used, share = forest.used[0], len(leaves.nodes) // len(forest.roots)
    for i in range(len(forest.roots)):
        root = forest.roots[i]
        while root["waiting"] < share and root["simulations"] < simulations:
            leaf = _descend(game, forest, i)
            if leaf == NONE:
                break
            root["simulations"] += leaf != root["node"]
            _count(forest, leaf)
            position, node, row = forest.positions[leaf], forest.nodes[leaf], used["leaves"]
            if node["count"] == 0:
                fill(forest.values, forest.par)
                if is_over(position):
                    final_values(game, position, forest.values)
                _credit(forest, leaf, forest.values)
                continue
            leaves.nodes[row], leaves.movers[row] = leaf, node["mover"]
            draw(drawing, position, leaves.observations[row], node["mover"])
            fill(leaves.masks[row], 0)
            for edge in edges_of(forest, leaf):
                leaves.masks[row, number_of(numbering, stage_of(position), edge["move"])] = 1
            used["leaves"] += 1
            root["waiting"] += 1
    return int(used["leaves"])


def back_up(numbering: Numbering, forest: Forest, leaves: Leaves) -> None:
    """Gives each leaf its priors, scaled to add up to 1, and the moves above it its values."""
    for row in range(forest.used[0]["leaves"]):
        leaf = leaves.nodes[row]
        stage, edges, total = stage_of(forest.positions[leaf]), edges_of(forest, leaf), 0.0
        for edge in edges:
            edge["prior"] = leaves.priors[row, number_of(numbering, stage, edge["move"])]
            total += float(edge["prior"])
        for edge in edges:
            edge["prior"] = float(edge["prior"]) / total if total > 0 else 1 / len(edges)
        forest.nodes[leaf]["value"] = leaves.values[row, leaves.movers[row]]
        _credit(forest, leaf, leaves.values[row])
    forest.used[0]["leaves"] = 0
    for root in forest.roots:
        root["waiting"] = 0


def edges_of(forest: Forest, node: int) -> Records:
    first = forest.nodes[node]["first"]
    return forest.edges[first : first + forest.nodes[node]["count"]]


def _descend(game: Kernels, forest: Forest, i: int) -> int:
    """A new leaf, or one where the game ends. `NONE` if the way leads to one that waits."""
    root = forest.roots[i]
    node, draws = int(root["node"]), int(root["draws"])
    while True:
        chosen, child = NONE, NONE
        if node != NONE:
            if forest.nodes[node]["count"] == 0:
                break
            if forest.nodes[node]["mover"] == CHANCE:
                draws += 1
                count = list_moves(game, forest.positions[node], forest.moves, forest.weights)
                chosen = weighted(forest.weights[:count], mix(draws))
            elif forest.nodes[node]["value"] < 0:
                return NONE
            else:
                chosen = _select(forest, node)
            chosen += int(forest.nodes[node]["first"])
            child = int(forest.edges[chosen]["child"])
        node = _expand(game, forest, i, node, chosen) if child == NONE else child
        if child == NONE and forest.nodes[node]["mover"] != CHANCE:
            break
    root["draws"] = draws
    return node


def _select(forest: Forest, node: int) -> int:
    edges, untried = edges_of(forest, node), float(forest.nodes[node]["value"])
    scale = EXPLORATION * math.sqrt(forest.nodes[node]["visits"] + 1)
    best, highest = 0, -1.0
    for k in range(len(edges)):
        visits = int(edges[k]["visits"])
        mean = float(edges[k]["total"]) / visits if visits > 0 else untried
        bound = mean + scale * float(edges[k]["prior"]) / (visits + 1)
        if bound > highest:
            best, highest = k, bound
    return best


def _expand(game: Kernels, forest: Forest, i: int, parent: int, edge: int) -> int:
    """Makes the node that an edge leads to, or with `NONE` the root's."""
    used = forest.used[0]
    made, first, depth = int(used["nodes"]), int(used["edges"]), 0
    if made == len(forest.nodes) or first + len(forest.moves) > len(forest.edges):
        raise ForestFull
    position, node = forest.positions[made], forest.nodes[made]
    if parent == NONE:
        copy(forest.starts[i], position)
    else:
        make_move(game, forest.positions[parent], forest.edges[edge]["move"], position)
        depth = int(forest.nodes[parent]["depth"] + 1)
    count = list_moves(game, position, forest.moves, forest.weights)
    if count == NO_ROOM:
        raise NoRoom
    count = count if depth < forest.move_limit else 0
    node["parent"], node["edge"], node["first"], node["count"] = parent, edge, first, count
    node["mover"] = mover_of(game, position) if count > 0 else CHANCE
    node["depth"], node["visits"], node["value"] = depth, 0, -1.0
    for k in range(count):
        new = forest.edges[first + k]
        new["move"], new["visits"], new["child"], new["total"] = forest.moves[k], 0, NONE, 0.0
    used["nodes"], used["edges"] = made + 1, first + count
    if parent == NONE:
        forest.roots[i]["node"] = made
    else:
        forest.edges[edge]["child"] = made
    return made


def _count(forest: Forest, node: int) -> None:
    while forest.nodes[node]["parent"] != NONE:
        forest.edges[forest.nodes[node]["edge"]]["visits"] += 1
        node = int(forest.nodes[node]["parent"])
        forest.nodes[node]["visits"] += 1


def _credit(forest: Forest, node: int, values: Floats) -> None:
    while forest.nodes[node]["parent"] != NONE:
        edge, node = forest.edges[forest.nodes[node]["edge"]], int(forest.nodes[node]["parent"])
        if forest.nodes[node]["mover"] != CHANCE:
            edge["total"] = float(edge["total"]) + values[forest.nodes[node]["mover"]]
