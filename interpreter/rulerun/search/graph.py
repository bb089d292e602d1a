"""The graph of the positions that can be reached, explored breadth first."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulerun.search.kernels import (
    CHANCE,
    Kernels,
    Numbers,
    Records,
    Words,
    copy,
    find,
    is_over,
    list_moves,
    make_move,
    mover_of,
    winners_of,
)
from rulerun.search.table import score_of

# Nodes 0, 1 and 2 are every finished game that the first side has lost, drawn and won.
ROOT = 3

TALLY = np.dtype(
    [
        ("nodes", "i8"),
        ("expanded", "i8"),  # the nodes before this have their edges; the rest are the frontier
        ("wanted", "i8"),  # the moves of the position for which there was no room
        ("ours", "i8"),  # a bit for each seat of the first side
    ]
)


class Graph(NamedTuple):
    """Node n's edges are `firsts[n]` up to `firsts[n + 1]`, in the order of its moves.

    `choosers` holds a side, 0 or 1, or `CHANCE`; only the edges of chance have `odds`.
    """

    positions: Words
    lookup: Numbers
    firsts: Words
    choosers: NDArray[np.int8]
    targets: Numbers
    odds: NDArray[np.float64]
    tally: Records


def expand(
    game: Kernels, graph: Graph, moves: Words, weights: Words, after: Words, steps: int
) -> int:
    """Expands the frontier by about so many edges, or until there is no room. Returns how many."""
    tally = graph.tally[0]
    tally["wanted"] = 0
    done = 0
    while done < steps and tally["expanded"] < tally["nodes"]:
        node = tally["expanded"]
        position, first = graph.positions[node], graph.firsts[node]
        count = list_moves(game, position, moves, weights)
        if tally["nodes"] + count > len(graph.positions) or first + count > len(graph.targets):
            tally["wanted"] = count
            break
        for i in range(count):
            make_move(game, position, moves[i], after)
            graph.targets[first + i] = _node_for(graph, after)
        mover = mover_of(game, position)
        if mover == CHANCE:
            total = 0
            for i in range(count):
                total += weights[i]
            for i in range(count):
                graph.odds[first + i] = weights[i] / total
        graph.choosers[node] = CHANCE if mover == CHANCE else 1 - (tally["ours"] >> mover & 1)
        graph.firsts[node + 1] = first + count
        tally["expanded"] += 1
        done += count
    return done


def reindex(graph: Graph, start: int, stop: int) -> None:
    for node in range(start, stop):
        graph.lookup[find(graph.lookup, graph.positions, graph.positions[node])] = node + 1


def _node_for(graph: Graph, position: Words) -> int:
    tally = graph.tally[0]
    if is_over(position):
        return score_of(winners_of(position), int(tally["ours"]))
    place = find(graph.lookup, graph.positions, position)
    if graph.lookup[place] == 0:
        copy(position, graph.positions[tally["nodes"]])
        tally["nodes"] += 1
        graph.lookup[place] = tally["nodes"]
    return int(graph.lookup[place] - 1)
