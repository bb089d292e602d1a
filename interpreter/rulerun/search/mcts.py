"""Monte Carlo tree search that also proves results.

Every edge is scored for the seat that chooses it, and chance is sampled by its weights. Nothing
assumes that players alternate, so extra turns, teams and elimination need no case of their own.
"""

import math

from rulerun.search.kernels import (
    CHANCE,
    NONE,
    Kernels,
    Words,
    copy,
    find,
    is_over,
    list_moves,
    make_move,
    mover_of,
    play_out,
    scramble,
    winners_of,
)
from rulerun.search.tree import DEEPEST, OPEN, Scratch, Tree

EXPLORATION = 0.6
NEAREST_HORIZON = 64

# These stand in for the mean or the doubt of an edge, and outweigh any real one.
WON = 16.0
LOST = -16.0
UNTRIED = 8.0


def search(
    game: Kernels, tree: Tree, scratch: Scratch, position: Words, simulations: int, effort: int
) -> int:
    """Simulates until a tally reaches its bound, the result is proven or the tree is full.

    Returns the position's node, or `NONE` if there is no room for it.
    """
    tally = tree.tally[0]
    root = NONE if is_over(position) else _node_for(game, tree, scratch, position)
    while (
        root != NONE
        and not tally["full"]
        and tree.nodes[root]["outcome"] == OPEN
        and tally["simulations"] < simulations
        and tally["effort"] < effort
    ):
        tally["simulations"] += 1
        depth, winners = _descend(game, tree, scratch, root)
        _back_up(tree, scratch, depth, winners)
        tally["gained"] += reward(winners, 0, tally["share"])
    return root


def reward(winners: int, seat: int, share: float) -> float:
    return share if winners == 0 else float(winners >> seat & 1)


def _descend(game: Kernels, tree: Tree, scratch: Scratch, node: int) -> tuple[int, int]:
    """Walks down to a leaf and plays on from it. Returns the path's length and the winners."""
    tally = tree.tally[0]
    depth = 0
    while True:
        tree.nodes[node]["stamp"] = tally["simulations"]
        is_detour = False
        if tree.nodes[node]["mover"] == CHANCE:
            chosen = _sample(tree, node)
        else:
            chosen = _select(tree, node)
            # A proven draw has nothing left to teach: count it, but look into another move.
            is_detour = tree.edges[chosen]["outcome"] == 0
            if is_detour:
                chosen = _least_known(tree, node)
        scratch.path[depth, 0] = node
        scratch.path[depth, 1] = chosen
        scratch.path[depth, 2] = is_detour
        depth += 1
        tally["effort"] += 1
        edge = tree.edges[chosen]
        if edge["outcome"] != OPEN:
            return depth, int(edge["outcome"])
        if edge["child"] == NONE:
            make_move(game, tree.positions[node], edge["move"], scratch.position)
            if edge["visits"] > 0:
                edge["child"] = _node_for(game, tree, scratch, scratch.position)
            if edge["child"] == NONE:
                break
        child = tree.nodes[edge["child"]]
        if child["outcome"] != OPEN:
            _prove_edge(tree, node, chosen, int(child["outcome"]))
            return depth, int(child["outcome"])
        node = int(edge["child"])
        if child["stamp"] == tally["simulations"] or depth == DEEPEST:
            copy(tree.positions[node], scratch.position)
            break
    return depth, _play_on(game, tree, scratch)


def _select(tree: Tree, node: int) -> int:
    """The edge with the highest upper confidence bound."""
    first, urge = tree.nodes[node]["first"], tree.nodes[node]["urge"]
    edges = tree.edges[first : first + tree.nodes[node]["count"]]
    best, highest = 0, edges[0]["mean"] + urge * edges[0]["doubt"]
    for i in range(1, len(edges)):
        bound = edges[i]["mean"] + urge * edges[i]["doubt"]
        best = i if bound > highest else best
        highest = max(highest, bound)
    return int(first + best)


def _least_known(tree: Tree, node: int) -> int:
    """The open edge with the fewest visits. A node with a drawn edge is proven if it has none."""
    first = int(tree.nodes[node]["first"])
    best = NONE
    for i in range(first, first + tree.nodes[node]["count"]):
        is_less = best == NONE or tree.edges[i]["visits"] < tree.edges[best]["visits"]
        if tree.edges[i]["outcome"] == OPEN and is_less:
            best = i
    return best


def _sample(tree: Tree, node: int) -> int:
    first = int(tree.nodes[node]["first"])
    last = first + int(tree.nodes[node]["count"]) - 1
    left = _draw(tree) / 2.0**31
    for i in range(first, last):
        left -= tree.edges[i]["mean"].item()
        if left < 0:
            return i
    return last


def _draw(tree: Tree) -> int:
    """A random number below 2**31."""
    tree.tally[0]["draws"] += 1
    return scramble(tree.tally[0]["draws"]) >> 32


def _play_on(game: Kernels, tree: Tree, scratch: Scratch) -> int:
    """The winners of a random game; one that passes the horizon is scored like a draw.

    The horizon follows the games that do end, so a game that never ends costs little.
    """
    tally = tree.tally[0]
    length = play_out(game, scratch.position, scratch.rng, tally["horizon"])
    tally["effort"] += length
    if is_over(scratch.position):
        tally["horizon"] = min(max(tally["horizon"], 8 * length), tally["farthest"])
        return winners_of(scratch.position)
    tally["horizon"] = max(tally["horizon"] - tally["horizon"] // 4, NEAREST_HORIZON)
    return 0


def _back_up(tree: Tree, scratch: Scratch, depth: int, winners: int) -> None:
    share = tree.tally[0]["share"]
    proven = OPEN
    for level in range(depth - 1, -1, -1):
        at, chosen = scratch.path[level, 0], scratch.path[level, 1]
        node, edge = tree.nodes[at], tree.edges[chosen]
        if proven != OPEN:
            _prove_edge(tree, at, chosen, proven)
        node["visits"] += 1
        edge["visits"] += 1
        if node["mover"] != CHANCE:
            if edge["outcome"] == OPEN:
                mean = edge["mean"].item()
                gain = reward(winners, int(node["mover"]), share) - mean
                edge["mean"] = mean + gain / edge["visits"]
            if edge["outcome"] != 0:
                edge["doubt"] = 1 / math.sqrt(edge["visits"])
            if node["visits"] < 32 or node["visits"] % 16 == 0:
                node["urge"] = EXPLORATION * math.sqrt(math.log(node["visits"] + 1))
        proven = int(node["outcome"])
        if proven != OPEN:
            winners = proven
        elif scratch.path[level, 2]:
            winners = 0


def _prove_edge(tree: Tree, at: int, chosen: int, outcome: int) -> None:
    _mark(tree, at, chosen, outcome)
    tree.nodes[at]["outcome"] = _verdict(tree, at)


def _mark(tree: Tree, at: int, chosen: int, outcome: int) -> None:
    edge, mover = tree.edges[chosen], int(tree.nodes[at]["mover"])
    edge["outcome"] = outcome
    if mover != CHANCE:
        if outcome == 0:
            edge["mean"], edge["doubt"] = tree.tally[0]["share"], 0.0
        else:
            edge["doubt"] = min(edge["doubt"], 1.0)
            edge["mean"] = WON if outcome >> mover & 1 else LOST


def _verdict(tree: Tree, at: int) -> int:
    """A node's outcome, if its edges prove one.

    Chance, a player who is lost whatever they do, or one who can win only together with another
    side, must have no say in who else wins.
    """
    node = tree.nodes[at]
    shared, joint = int(tree.edges[node["first"]]["outcome"]), 0
    is_open, can_draw = False, False
    for i in range(node["first"], node["first"] + node["count"]):
        outcome = int(tree.edges[i]["outcome"])
        if node["mover"] != CHANCE and tree.edges[i]["mean"] == WON:
            if outcome == tree.tally[0]["sides"][node["mover"]]:
                return outcome
            joint = outcome if joint == 0 or joint == outcome else OPEN
        is_open |= outcome == OPEN
        can_draw |= outcome == 0
        if outcome != shared:
            shared = OPEN
    if joint != 0:
        return OPEN if is_open else joint
    return 0 if can_draw and not is_open and node["mover"] != CHANCE else shared


def _node_for(game: Kernels, tree: Tree, scratch: Scratch, position: Words) -> int:
    """Finds the position's node, or makes it. `NONE` if there is no room."""
    tally = tree.tally[0]
    place = find(tree.lookup, tree.positions, position)
    if tree.lookup[place] != 0:
        return int(tree.lookup[place] - 1)
    count = list_moves(game, position, scratch.moves, scratch.weights)
    made, first = int(tally["nodes"]), int(tally["edges"])
    if made == len(tree.nodes) or first + count > len(tree.edges):
        tally["full"] = 1
        return NONE
    node = tree.nodes[made]
    node["visits"], node["stamp"], node["urge"] = 0, 0, EXPLORATION
    node["first"], node["count"] = first, count
    node["mover"] = mover_of(game, position)
    _lay_edges(tree, scratch, made)
    for i in range(first, first + count):
        make_move(game, position, tree.edges[i]["move"], scratch.after)
        if is_over(scratch.after):
            _mark(tree, made, i, winners_of(scratch.after))
    node["outcome"] = _verdict(tree, made)
    copy(position, tree.positions[made])
    tree.lookup[place] = made + 1
    tally["nodes"] += 1
    tally["edges"] += count
    tally["effort"] += count
    return made


def _lay_edges(tree: Tree, scratch: Scratch, at: int) -> None:
    """Gives a new node the listed moves: chances with their odds, choices in a random order."""
    node = tree.nodes[at]
    edges = tree.edges[node["first"] : node["first"] + node["count"]]
    total = 0
    for i in range(len(edges)):
        edge = edges[i]
        edge["visits"], edge["mean"], edge["doubt"] = 0, 0.0, UNTRIED
        edge["child"], edge["outcome"] = NONE, OPEN
        other = i
        if node["mover"] == CHANCE:
            total += scratch.weights[i]
        else:
            other = _draw(tree) * (i + 1) >> 31
            edge["move"] = edges[other]["move"]
        edges[other]["move"] = scratch.moves[i]
    if node["mover"] == CHANCE:
        for i in range(len(edges)):
            edges[i]["mean"] = scratch.weights[i] / total
