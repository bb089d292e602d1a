"""Information-set Monte Carlo tree search, in restricted Python.

Each simulation plays on from another world that agrees with what the seat has seen, and all share
one tree (Cowling, Powley and Whitehouse, "Information set Monte Carlo tree search", 2012).

- **A seat chooses by what it has seen.** Its node is named by a hash of the moves since the root,
  as it saw them. So no seat's choice depends on a move that was hidden from it.
- **A node splits by the mover's view** once that has come up `RIPE` times. Until then, what is
  learnt with one hand serves for all.
- **A move is not legal in every world**, so its bound counts the times when it was:

      mean + EXPLORATION * sqrt(ln(the times it was legal) / its visits)

The tree is one hash table, of edges and of the counts of views. When it is full it stops growing.
As in `mcts`, where the search is paused changes nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from rulerun.search.evaluators import PAUSED, Evaluator
from rulerun.search.kernels import (
    CHANCE,
    Kernels,
    final_values,
    is_over,
    make_move,
    mover_of,
    stage_of,
)
from rulerun.search.mcts import log
from rulerun.search.secret.guessing import guess
from rulerun.search.secret.worlds import (
    Known,
    Scratch,
    World,
    below,
    copy_world,
    distance,
    index_of,
    listed,
    stir,
)
from rulerun.search.sight import Sight, seen_bits, view_of
from rulerun.search.words import NONE, Floats, Records, Words, copy, hash_of, mix

EXPLORATION = 0.6
RIPE = 24
# The moves that are replayed to change the world between two simulations. It is more at first,
# since the world that was found is no fair sample.
STIRRING, FIRST_STIRRING, FIRST_SIMULATIONS = 40, 400, 32

ENTRY = np.dtype(
    [
        ("key", "i8"),
        ("search", "i8"),  # an entry from an earlier search is empty
        ("visits", "i8"),
        ("offers", "i8"),  # the times when it was legal
        ("mean", "f8"),  # of the values to the mover
        ("reach", "f8"),  # EXPLORATION * sqrt(ln(offers))
    ]
)
STEP = np.dtype([("entry", "i8"), ("mover", "i8")])
COUNTERS = np.dtype(
    [
        ("search", "i8"),  # counts the calls of `begin`
        ("length", "i8"),  # of the moves seen
        ("legal", "i8"),  # of the seat's moves
        ("entries", "i8"),
        ("stirring", "i8"),  # what is owed before the next simulation
        ("simulations", "i8"),  # that are complete
        ("guesses", "i8"),  # of those, how many had no history behind them
        ("effort", "i8"),
        ("depth", "i8"),  # the length of the path; 0 between simulations
        ("spent", "i8"),  # the evaluator's effort on the present leaf
    ]
)


class Tree(NamedTuple):
    """`legal` has the seat's moves at the root, whose edges are the first of the `entries`.

    Beyond `len(legal)`, the entries are a hash table whose length is a power of two.
    """

    legal: Words
    entries: Records
    world: World
    keys: Words  # by seat: a hash of what it has seen since the root
    leaf: Words
    values: Floats
    path: Records
    counters: Records


def begin(found: World, tree: Tree, length: int, legal: int, seed: int) -> None:
    """Starts a search after so many moves, with so many legal ones, from what `find` has left."""
    counters = tree.counters[0]
    copy_world(found, tree.world)
    tree.world.totals[0]["draws"] = mix(seed ^ mix(length)) >> 1
    counters["search"] += 1
    counters["length"], counters["legal"], counters["stirring"] = length, legal, 0
    counters["entries"] = counters["simulations"] = counters["guesses"] = counters["depth"] = 0
    for i in range(legal):
        _clear(tree, i, 0)


def search(
    game: Kernels,
    sight: Sight,
    known: Known,
    work: Scratch,
    tree: Tree,
    evaluator: Evaluator,
    simulations: int,
    effort: int,
) -> int:
    """Simulates until a counter reaches its bound. Returns the index of the best legal move."""
    counters, totals = tree.counters[0], tree.world.totals[0]
    is_replayed = totals["reached"] == counters["length"]
    while counters["effort"] < effort:
        if counters["depth"] == 0:
            if counters["simulations"] >= simulations:
                break
            if counters["stirring"] > 0 and is_replayed and totals["hidden"] > 0:
                before = int(totals["effort"])
                stir(game, sight, known, work, tree.world)
                replayed = max(1, totals["effort"] - before)
                counters["effort"] += replayed
                counters["stirring"] = max(0, counters["stirring"] - replayed)
                continue
            is_early = counters["simulations"] < FIRST_SIMULATIONS
            counters["stirring"], counters["spent"] = FIRST_STIRRING if is_early else STIRRING, 0
            _set_leaf(sight, known, tree, is_replayed)
            _descend(game, sight, work, tree)
        if is_over(tree.leaf):
            final_values(game, tree.leaf, tree.values)
        elif counters["depth"] > 0:
            allowed = max(1, effort - counters["effort"])
            made = evaluator.evaluate(game, tree.leaf, tree.values, counters["spent"], allowed)
            counters["spent"] += allowed if made == PAUSED else made
            counters["effort"] += allowed if made == PAUSED else made
            if made == PAUSED:
                break
        for step in tree.path[: counters["depth"]]:
            edge = tree.entries[step["entry"]]
            edge["visits"] += 1
            edge["mean"] += (tree.values[step["mover"]] - edge["mean"]) / edge["visits"]
        counters["simulations"] += 1
        counters["depth"] = 0
    return best_move(tree)


def best_move(tree: Tree) -> int:
    """By a lower confidence bound, so that a lucky few visits do not count."""
    best, highest = 0, -2.0
    for i in range(tree.counters[0]["legal"]):
        edge = tree.entries[i]
        if edge["visits"] > 0 and edge["mean"] - 1 / math.sqrt(edge["visits"]) > highest:
            best, highest = i, edge["mean"] - 1 / math.sqrt(edge["visits"])
    return best


def _set_leaf(sight: Sight, known: Known, tree: Tree, is_replayed: bool) -> None:
    length = tree.counters[0]["length"]
    if is_replayed and distance(sight, known, tree.world.positions[length], length) == 0:
        copy(tree.world.positions[length], tree.leaf)
    else:
        copy(known.views[length], sight.view)
        guess(sight, tree.world, known.seat[0], sight.view, tree.leaf)
        tree.counters[0]["guesses"] += 1


def _descend(game: Kernels, sight: Sight, work: Scratch, tree: Tree) -> None:
    """Plays on from the leaf until a move is new. The path is empty if no legal move can be."""
    counters, leaf = tree.counters[0], tree.leaf
    for seat in range(len(tree.keys)):
        tree.keys[seat] = mix(seat + 1)
    for _ in range(len(tree.path)):
        counters["effort"] += 1
        moves, stage, mover = listed(game, work, leaf), stage_of(leaf), mover_of(game, leaf)
        is_new = False
        if mover == CHANCE:
            move = int(moves[_by_weight(tree.world, work.weights[: len(moves)])])
        else:
            node = NONE if counters["depth"] == 0 else _node(sight, tree, mover)
            index, entry = _select(tree, node, moves)
            if entry == NONE:
                return
            move, is_new = int(moves[index]), tree.entries[entry]["visits"] == 0
            step = tree.path[counters["depth"]]
            step["entry"], step["mover"] = entry, mover
            counters["depth"] += 1
        for seat in range(len(tree.keys)):
            seen = move & seen_bits(sight, stage, move, seat)
            tree.keys[seat] = mix(mix(tree.keys[seat] ^ stage) ^ seen)
        make_move(game, leaf, move, leaf)
        if is_new or is_over(leaf):
            return


def _by_weight(world: World, weights: Words) -> int:
    total = 0
    for weight in weights:
        total += weight
    left = below(world, 2**31) / 2.0**31 * total
    for i in range(len(weights) - 1):
        left -= weights[i]
        if left < 0:
            return i
    return len(weights) - 1


def _node(sight: Sight, tree: Tree, mover: int) -> int:
    """The key of the mover's node."""
    key = mix(tree.keys[mover] ^ hash_of(view_of(sight, tree.leaf, mover)))
    entry = _entry(tree, key, True)
    if entry != NONE:
        tree.entries[entry]["visits"] += 1
        if tree.entries[entry]["visits"] > RIPE:
            return key
    return int(tree.keys[mover])


def _select(tree: Tree, node: int, moves: Words) -> tuple[int, int]:
    """The index and the entry of the move with the highest bound, or of one that is untried."""
    best, chosen, highest, untried = NONE, NONE, -1.0, 0
    for i in range(len(moves)):
        if node == NONE:
            entry = index_of(tree.legal[: tree.counters[0]["legal"]], moves[i])
            if entry == NONE:
                continue
        else:
            entry = _entry(tree, _edge_key(node, moves[i]), False)
        if entry == NONE or tree.entries[entry]["visits"] == 0:
            untried += 1
            if below(tree.world, untried) == 0:
                best, chosen = i, entry
            continue
        edge = tree.entries[entry]
        edge["offers"] += 1
        if edge["offers"] < 32 or edge["offers"] % 16 == 0:  # it changes slowly
            edge["reach"] = EXPLORATION * math.sqrt(log(edge["offers"] + 1))
        bound = edge["mean"] + edge["reach"] / math.sqrt(edge["visits"])
        if untried == 0 and bound > highest:
            best, chosen, highest = i, entry, bound
    if chosen == NONE and best != NONE:
        chosen = _entry(tree, _edge_key(node, moves[best]), True)
    return best, chosen


def _edge_key(node: int, move: int) -> int:
    return mix(mix(node + 1) ^ move)


def _entry(tree: Tree, key: int, is_wanted: bool) -> int:
    """Finds the key's entry, or adds one if that is wanted and there is room. Else `NONE`."""
    counters, table = tree.counters[0], tree.entries[len(tree.legal) :]
    slot = key & len(table) - 1
    while table[slot]["search"] == counters["search"]:
        if table[slot]["key"] == key:
            return len(tree.legal) + slot
        slot = slot + 1 & len(table) - 1
    if not is_wanted or 4 * counters["entries"] >= 3 * len(table):
        return NONE
    counters["entries"] += 1
    _clear(tree, len(tree.legal) + slot, key)
    return len(tree.legal) + slot


def _clear(tree: Tree, index: int, key: int) -> None:
    entry = tree.entries[index]
    entry["key"], entry["search"] = key, tree.counters[0]["search"]
    entry["visits"], entry["offers"], entry["mean"], entry["reach"] = 0, 0, 0.0, 0.0
