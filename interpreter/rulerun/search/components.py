"""Sorts a graph's nodes so that what a position leads to comes before it, as far as rings allow.

This is Tarjan's walk for strongly connected components, with its stack explicit so that it can
stop after any step.
"""

from typing import NamedTuple

import numpy as np

from rulerun.search.graph import ROOT, Graph
from rulerun.search.kernels import Numbers, Records

# Whole components are gathered into batches of at least this many nodes, which stay in the cache.
BATCH = 1_024

_PLACED = 2**31 - 1

VISIT = np.dtype(
    [
        ("followed", "i4"),  # how many of the node's edges
        ("number", "i4"),  # from 1, in order of arrival
        ("lowest", "i4"),  # the least number that it is known to lead back to
    ]
)
TALLY = np.dtype([(name, "i8") for name in ("depth", "visited", "waiting", "placed", "batches")])


class Walk(NamedTuple):
    """Batch n is `order[cuts[n] : cuts[n + 1]]`. `waiting` nodes are done, but not yet placed."""

    visits: Records
    stack: Numbers
    waiting: Numbers
    order: Numbers
    cuts: Numbers
    tally: Records


def sort(graph: Graph, walk: Walk, steps: int) -> int:
    """Walks on by so many steps, or to the end. Returns how many."""
    tally = walk.tally[0]
    done = 0
    while done < steps and tally["depth"] >= 0:
        done += 1
        node = int(walk.stack[tally["depth"]])
        visit = walk.visits[node]
        if visit["number"] == 0:
            tally["visited"] += 1
            visit["number"] = visit["lowest"] = tally["visited"]
        edge = graph.firsts[node] + visit["followed"]
        if edge == graph.firsts[node + 1]:
            _leave(walk, node)
            continue
        target = graph.targets[edge]
        if ROOT <= target < len(walk.visits):
            if walk.visits[target]["number"] == 0:
                tally["depth"] += 1
                walk.stack[tally["depth"]] = target
                continue
            visit["lowest"] = min(visit["lowest"], walk.visits[target]["lowest"])
        visit["followed"] += 1
    return done


def _leave(walk: Walk, node: int) -> None:
    tally, number = walk.tally[0], walk.visits[node]["number"]
    end = first = int(tally["waiting"])
    walk.waiting[end] = node
    tally["depth"] -= 1
    tally["waiting"] += 1
    if walk.visits[node]["lowest"] < number:
        return
    while first > 0 and walk.visits[walk.waiting[first - 1]]["number"] > number:
        first -= 1
    for member in walk.waiting[first : end + 1]:
        walk.visits[member]["lowest"] = _PLACED
        walk.order[tally["placed"]] = member
        tally["placed"] += 1
    tally["waiting"] = first
    if tally["placed"] - walk.cuts[tally["batches"]] >= BATCH or tally["depth"] < 0:
        tally["batches"] += 1
        walk.cuts[tally["batches"]] = tally["placed"]
