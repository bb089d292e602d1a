"""Value iteration that closes in from both sides, so that its error is known.

`ceilings[node, side]` is never below that side's true value, and the two values add up to 1. So
the first side's value lies between `1 - ceilings[node, 1]` and `ceilings[node, 0]`. Play that goes
on for ever is worth a half to each.

Each function sweeps some `nodes` in order, and returns the largest change.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulerun.search.graph import Graph
from rulerun.search.kernels import CHANCE, Numbers

Pairs: TypeAlias = NDArray[np.float64]

TOLERANCE = 1e-9
# A node this well known is not worth another look.
SETTLED = 1e-13


def lower(graph: Graph, ceilings: Pairs, nodes: Numbers) -> float:
    """Lowers each ceiling to what the moves from there allow."""
    change = 0.0
    for node in nodes:
        if ceilings[node, 0] + ceilings[node, 1] - 1 < SETTLED:
            continue
        chooser = graph.choosers[node]
        edges = range(graph.firsts[node], graph.firsts[node + 1])
        if chooser == CHANCE:
            side, own, other = 0, 0.0, 0.0
            for edge in edges:
                own += graph.odds[edge] * ceilings[graph.targets[edge], 0]
                other += graph.odds[edge] * ceilings[graph.targets[edge], 1]
        else:
            side, own, other = int(chooser), 0.0, 1.0
            for edge in edges:
                own = max(own, ceilings[graph.targets[edge], side])
                other = min(other, ceilings[graph.targets[edge], 1 - side])
        change = max(change, ceilings[node, side] - own, ceilings[node, 1 - side] - other)
        ceilings[node, side] = min(ceilings[node, side], own)
        ceilings[node, 1 - side] = min(ceilings[node, 1 - side], other)
    return change


def widen(graph: Graph, ceilings: Pairs, exits: Pairs, nodes: Numbers) -> float:
    """Raises `exits` towards the best way out of endless play that each side can force.

    A ring of positions holds its own ceilings up, since each can move to the next. But to get more
    than a half a side must leave the ring, so once `exits` stop rising from a half they are
    ceilings too. This is the widest-path bound of Phalakarn, Takisaka, Haas and Hasuo (2020).
    """
    change = 0.0
    for node in nodes:
        for side in range(2):
            if exits[node, side] >= ceilings[node, side]:
                continue
            is_opposed = graph.choosers[node] == 1 - side
            width = 1.0 if is_opposed else 0.0
            for edge in range(graph.firsts[node], graph.firsts[node + 1]):
                beyond = exits[graph.targets[edge], side]
                width = min(width, beyond) if is_opposed else max(width, beyond)
            width = min(width, ceilings[node, side])
            if width > exits[node, side]:
                change = max(change, width - exits[node, side])
                exits[node, side] = width
    return change


def hasten(graph: Graph, ceilings: Pairs, distances: Pairs, side: int, nodes: Numbers) -> float:
    """Lowers `distances`: the moves that a side needs to end the game without losing value.

    A move can keep a win in hand and yet lead round in a circle; one that shortens this cannot.
    """
    change = 0.0
    for node in nodes:
        chooser = graph.choosers[node]
        is_opposed = chooser == 1 - side
        distance = 0.0 if is_opposed else np.inf
        for edge in range(graph.firsts[node], graph.firsts[node + 1]):
            target = graph.targets[edge]
            slip = abs(ceilings[target, 1 - side] - ceilings[node, 1 - side])
            if chooser == CHANCE or slip <= TOLERANCE:
                beyond = distances[target] + 1
                distance = max(distance, beyond) if is_opposed else min(distance, beyond)
        if 0 < distance < distances[node]:
            distances[node] = distance
            change = 1.0
    return change
