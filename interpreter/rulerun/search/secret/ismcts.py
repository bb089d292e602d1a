"""Information-set Monte Carlo tree search, in restricted Python.

Simulations play on from many worlds that agree with what the seat has seen, and all share one tree
(Cowling, Powley and Whitehouse, "Information set Monte Carlo tree search", 2012).

- **The root's moves are raced** against each other in each world: see `racing`.
- **A seat chooses by what it has seen.** Its node is named by a hash of the moves since the root,
  as it saw them. So no seat's choice depends on a move that was hidden from it.
- **A node splits by the mover's view** once that has come up `RIPE` times. Until then, what is
  learnt with one hand serves for all.
- **A move is not legal in every world**, so its bound counts the times when it was:

      mean + EXPLORATION * sqrt(ln(the times it was legal) / its visits)

Where random play hardly ever decides a game, most playouts are cut short and count as draws. That
leaves the time for the wins that are near, which are those that the move at the root bears on.

The tree is one hash table, of edges and of the counts of views. When it is full it stops growing.
As in `mcts`, where the search is paused changes nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from rulerun.engine.rng import INCREMENT
from rulerun.search.evaluators import PAUSED, RandomPlayout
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
from rulerun.search.secret import racing
from rulerun.search.secret.guessing import guess
from rulerun.search.secret.racing import Race
from rulerun.search.secret.worlds import (
    Known,
    Scratch,
    World,
    below,
    copy_world,
    distance,
    index_of,
    listed,
    note_unseen,
    stir,
)
from rulerun.search.sight import Sight, seen_bits, view_of
from rulerun.search.words import NONE, Floats, Records, Words, copy, hash_of, mix

EXPLORATION = 0.6
RIPE = 24
# The moves that are replayed to change the world, for each simulation. After the first round there
# are more, since the world that was found is no fair sample.
STIRRING, FIRST_STIRRING = 16, 1_500
# If so many first playouts are all drawn, later ones are cut at so many moves, and stir less.
PROBES, SHORT_PLAYOUT, SHORT_STIRRING = 8, 20, 4

_HALF = 0xFFFF_FFFF
_UNCUT = 2**62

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
        ("entries", "i8"),
        ("stirring", "i8"),  # what is owed before the next round
        ("luck", "i8"),  # the seed of this round; `NONE` between rounds
        ("simulations", "i8"),  # that are complete
        ("drawn", "i8"),  # of the first `PROBES` of those, how many nobody won
        ("guesses", "i8"),  # the rounds that had no history behind them
        ("effort", "i8"),
        ("depth", "i8"),  # the length of the path; `NONE` between simulations
        ("spent", "i8"),  # the evaluator's effort on the present leaf
    ]
)


class Tree(NamedTuple):
    """The length of `entries` is a power of two. `root` is the position of this round."""

    race: Race
    entries: Records
    world: World
    keys: Words  # by seat: a hash of what it has seen since the root
    root: Words
    leaf: Words
    values: Floats
    path: Records
    counters: Records


def begin(
    sight: Sight,
    known: Known,
    work: Scratch,
    found: World,
    tree: Tree,
    length: int,
    legal: int,
    seed: int,
) -> None:
    """Starts a search after so many moves, with so many legal ones, from what `find` has left."""
    counters = tree.counters[0]
    copy_world(found, tree.world)
    note_unseen(sight, known, work, length)
    tree.world.totals[0]["draws"] = mix(seed ^ mix(length)) >> 1
    racing.start(tree.race, legal, below(tree.world, legal))
    counters["search"] += 1
    counters["drawn"] = 0
    counters["length"], counters["luck"], counters["depth"] = length, NONE, NONE
    counters["entries"] = counters["simulations"] = counters["guesses"] = counters["stirring"] = 0


def search(
    game: Kernels,
    sight: Sight,
    known: Known,
    work: Scratch,
    tree: Tree,
    playout: RandomPlayout,
    simulations: int,
    effort: int,
) -> int:
    """Simulates until a counter reaches its bound. Returns the index of the best legal move."""
    counters, race = tree.counters[0], tree.race.totals[0]
    while counters["effort"] < effort and counters["simulations"] < simulations:
        if counters["luck"] == NONE:
            _next_world(game, sight, known, work, tree)
            continue
        if counters["depth"] == NONE:
            made = _descend(game, sight, work, tree)
            counters["effort"] += 1 + made
            counters["spent"] = 0
            # Each later move has the same random number, however many were made in the tree.
            playout.rng[0] = _state_after(counters["luck"], made)
        value = float(NONE)
        if counters["depth"] != NONE:
            if not _evaluate(game, tree, playout, max(1, effort - counters["effort"])):
                break
            value = tree.values[known.seat[0]]
            if counters["simulations"] < PROBES and value == playout.playouts[0]["par"]:
                counters["drawn"] += 1
            for step in tree.path[: counters["depth"]]:
                edge = tree.entries[step["entry"]]
                edge["visits"] += 1
                edge["mean"] += (tree.values[step["mover"]] - edge["mean"]) / edge["visits"]
        counters["simulations"] += 1
        counters["stirring"] += SHORT_STIRRING if counters["drawn"] == PROBES else STIRRING
        counters["depth"] = NONE
        if racing.record(tree.race, value):
            counters["luck"] = NONE
            counters["stirring"] += FIRST_STIRRING if race["rounds"] == 1 else 0
    return racing.leader(tree.race)


def _next_world(game: Kernels, sight: Sight, known: Known, work: Scratch, tree: Tree) -> None:
    """Stirs once if that is owed, and else begins a round."""
    counters, world = tree.counters[0], tree.world
    totals, length = world.totals[0], counters["length"]
    is_replayed = totals["reached"] == length
    if counters["stirring"] > 0 and is_replayed and totals["hidden"] > 0:
        before = int(totals["effort"])
        stir(game, sight, known, work, world)
        counters["effort"] += 1 + totals["effort"] - before
        counters["stirring"] -= 1 + totals["effort"] - before
        return
    if is_replayed and distance(sight, known, world.positions[length], length) == 0:
        copy(world.positions[length], tree.root)
    else:
        copy(known.views[length], sight.view)
        guess(sight, world, known.seat[0], sight.view, tree.root)
        counters["guesses"] += 1
    counters["luck"] = below(world, 2**31) << 31 | below(world, 2**31)


def _state_after(state: int, draws: int) -> int:
    """As `Rng.after`, in halves so that nothing passes 64 bits."""
    low = (int(state) & _HALF) + draws * (INCREMENT & _HALF)
    high = (int(state) >> 32) + draws * (INCREMENT >> 32) + (low >> 32)
    return (high & _HALF ^ 2**31) - 2**31 << 32 | low & _HALF


def _evaluate(game: Kernels, tree: Tree, playout: RandomPlayout, allowed: int) -> bool:
    """Returns whether the leaf has its values."""
    counters = tree.counters[0]
    if is_over(tree.leaf):
        final_values(game, tree.leaf, tree.values)
        return True
    horizon = _short_horizon(tree.race) if counters["drawn"] == PROBES else _UNCUT
    allowed = min(allowed, horizon - counters["spent"])
    made = playout.evaluate(game, tree.leaf, tree.values, counters["spent"], allowed)
    counters["spent"] += allowed if made == PAUSED else made
    counters["effort"] += allowed if made == PAUSED else made
    if made == PAUSED and counters["spent"] == horizon:
        for seat in range(len(tree.values)):
            tree.values[seat] = playout.playouts[0]["par"]
        return True
    return made != PAUSED


def _short_horizon(race: Race) -> int:
    """It is doubled in every 4th round, again in every 16th, and so on, to reach any ending."""
    horizon, rounds = SHORT_PLAYOUT, int(race.totals[0]["rounds"]) + 1
    while rounds % 4 == 0:
        horizon, rounds = 2 * horizon, rounds // 4
    return horizon


def _descend(game: Kernels, sight: Sight, work: Scratch, tree: Tree) -> int:
    """Makes the move that is due, then others until one is new. Returns how many it made.

    There is no path if the move is not legal in this world.
    """
    counters, leaf = tree.counters[0], tree.leaf
    copy(tree.root, leaf)
    for seat in range(len(tree.keys)):
        tree.keys[seat] = mix(seat + 1)
    for made in range(len(tree.path)):
        moves, stage, mover = listed(game, work, leaf), stage_of(leaf), mover_of(game, leaf)
        is_new = False
        if made == 0:
            index = index_of(moves, tree.race.legal[racing.due(tree.race)])
            counters["depth"] = NONE if index == NONE else 0
        elif mover == CHANCE:
            index = _by_weight(mix(counters["luck"] + made), work.weights[: len(moves)])
        else:
            index, entry = _select(tree, _node(sight, tree, mover), moves)
            if index != NONE:
                step, is_new = tree.path[counters["depth"]], tree.entries[entry]["visits"] == 0
                step["entry"], step["mover"] = entry, mover
                counters["depth"] += 1
        if index == NONE:
            return made
        for seat in range(len(tree.keys)):
            seen = moves[index] & seen_bits(sight, stage, moves[index], seat)
            tree.keys[seat] = mix(mix(tree.keys[seat] ^ stage) ^ seen)
        make_move(game, leaf, moves[index], leaf)
        if is_new or is_over(leaf):
            return made + 1
    return len(tree.path)


def _by_weight(drawn: int, weights: Words) -> int:
    total = 0
    for weight in weights:
        total += weight
    left = drawn / 2.0**63 * total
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
    """The index and the entry of the move with the highest bound, or of one that is untried.

    The index is `NONE` if there is no room for its entry.
    """
    best, chosen, highest, untried = NONE, NONE, -1.0, 0
    spread = racing.spread(tree.race)
    for i in range(len(moves)):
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
        bound = edge["mean"] + spread * edge["reach"] / math.sqrt(edge["visits"])
        if untried == 0 and bound > highest:
            best, chosen, highest = i, entry, bound
    if chosen == NONE:
        chosen = _entry(tree, _edge_key(node, moves[best]), True)
    return NONE if chosen == NONE else best, chosen


def _edge_key(node: int, move: int) -> int:
    return mix(mix(node + 1) ^ move)


def _entry(tree: Tree, key: int, is_wanted: bool) -> int:
    """Finds the key's entry, or adds one if that is wanted and there is room. Else `NONE`."""
    counters, table = tree.counters[0], tree.entries
    slot = key & len(table) - 1
    while table[slot]["search"] == counters["search"]:
        if table[slot]["key"] == key:
            return slot
        slot = slot + 1 & len(table) - 1
    if not is_wanted or 4 * counters["entries"] >= 3 * len(table):
        return NONE
    counters["entries"] += 1
    entry = table[slot]
    entry["key"], entry["search"] = key, counters["search"]
    entry["visits"], entry["offers"], entry["mean"], entry["reach"] = 0, 0, 0.0, 0.0
    return slot
