"""Proving outcomes inside the tree, in restricted Python.

This is the MCTS-Solver of Winands, Björnsson and Saito (2008), for any number of sides. An edge is
proven when its move ends the game or leads to a proven node. A node is proven when

- one edge is the mover's ideal, in which their side alone wins, by as much as it could; or
- every edge is proven, and those that are best for the mover all have one outcome.

So nothing is proven where chance, or a player who does not mind, decides how the others fare.
"""

from rulerun.play.result import LOSS
from rulerun.search.kernels import CHANCE, Kernels
from rulerun.search.tree import UNPROVEN, Tree, edges_of

# These stand in for the mean of a proven edge, and outweigh any real one with its bonus.
WON = 16.0
LOST = -16.0


def mark_edge(game: Kernels, tree: Tree, node: int, chosen: int, outcome: int) -> None:
    """A lost edge keeps some uncertainty, so that a lost player still tries every move."""
    edge, mover = tree.edges[chosen], int(tree.nodes[node]["mover"])
    edge["outcome"] = outcome
    if mover != CHANCE:
        value = game.values[outcome, mover]
        if value < 1 and game.scores[outcome, mover] != LOSS:
            edge["mean"], edge["uncertainty"] = value, 0.0
        else:
            edge["mean"] = WON if value == 1 else LOST + value
            edge["uncertainty"] = min(float(edge["uncertainty"]), 1.0)


def prove_edge(game: Kernels, tree: Tree, node: int, chosen: int, outcome: int) -> None:
    mark_edge(game, tree, node, chosen, outcome)
    tree.nodes[node]["outcome"] = proven_outcome(game, tree, node)


def proven_outcome(game: Kernels, tree: Tree, node: int) -> int:
    mover = int(tree.nodes[node]["mover"])
    best, highest, is_open = UNPROVEN, -1.0, False
    for edge in edges_of(tree, node):
        outcome = int(edge["outcome"])
        if outcome == UNPROVEN:
            is_open = True
            continue
        if mover != CHANCE and outcome == game.ideals[mover]:
            return outcome
        value = 0.0 if mover == CHANCE else game.values[outcome, mover]
        if value > highest:
            best, highest = outcome, value
        elif value == highest and outcome != best:
            best = UNPROVEN
    return UNPROVEN if is_open else best
