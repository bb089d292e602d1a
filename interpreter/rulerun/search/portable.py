"""The `mcts` player for a host without Python: what `bot.Bot` does, in fixed memory."""

import numpy as np

from rulerun.engine.native import webassembly
from rulerun.engine.reference import Reference
from rulerun.search.bot import Bot
from rulerun.search.evaluators import RandomPlayout
from rulerun.search.kernels import Kernels
from rulerun.search.learning.guide import Guide
from rulerun.search.learning.model import Model, guide_for
from rulerun.search.mcts import Workspace, search
from rulerun.search.runner import Runner
from rulerun.search.secret import portable as secret
from rulerun.search.tree import EDGE, NODE, UNPROVEN, Tree, edges_of
from rulerun.search.verdict import GO_ON, Verdict
from rulerun.search.words import NONE

# In bytes, which a phone can spare. The search ends when either is full.
_NODES, _EDGES = 24 * 2**20, 64 * 2**20
_WORST = -1e300


def bot(reference: Reference, room: int, model: Model | None = None) -> webassembly.Bound:
    """`think`, for positions of at most `room` moves."""
    runner = Runner(reference, "reference")
    game = runner.game._replace(
        list_moves=webassembly.address("moves"),
        count_moves=webassembly.address("count"),
        apply=webassembly.address("apply"),
        playout=webassembly.address("playout"),
    )
    if runner.program.secrets:
        return webassembly.bind(secret.think, *secret.arguments(runner, game, room))
    if guide := guide_for(runner, model, 0):
        inputs = guide.network.inputs._replace(hint=webassembly.address("evaluate"))
        guide = guide._replace(network=guide.network._replace(inputs=inputs))
    bot, words = Bot(runner, 0, evaluator=guide), runner.words
    nodes = _NODES // (NODE.itemsize + 8 * words + 16)
    tree = Tree(
        nodes=np.zeros(nodes, NODE),
        edges=np.zeros(_EDGES // EDGE.itemsize, EDGE),
        positions=np.zeros((nodes, words), np.int64),
        lookup=np.zeros(2 << nodes.bit_length(), np.int32),
        used=np.zeros(2, np.int64),
    )
    work = bot._work._replace(moves=np.zeros(room, np.int64), weights=np.zeros(room, np.int64))
    verdict = Verdict(*np.zeros((3, 1), np.int64))
    return webassembly.bind(think, game, tree, work, bot._evaluator, verdict)


def think(
    game: Kernels,
    tree: Tree,
    work: Workspace,
    evaluator: RandomPlayout | Guide,
    verdict: Verdict,
    seed: int,
    simulations: int,
    effort: int,
) -> None:
    """Searches `work.root` for so much more effort: afresh, unless the seed is `GO_ON`."""
    counters = work.counters[0]
    if seed != GO_ON:
        for slot in range(len(tree.lookup)):
            tree.lookup[slot] = 0
        tree.used[0], tree.used[1] = 0, 0
        counters["simulations"], counters["needs"], counters["depth"] = 0, 0, 0
        counters["draws"] += seed
        evaluator.reseed(seed)
    root = search(game, tree, work, evaluator, simulations, counters["effort"] + effort)
    verdict.simulations[0], verdict.is_final[0] = counters["simulations"], 1
    if root == NONE:
        return
    outcome, best = tree.nodes[root]["outcome"], _WORST
    for edge in edges_of(tree, root):
        # By a lower confidence bound, so that a lucky few visits do not count.
        bound = float(edge["mean"] - edge["uncertainty"])
        if (outcome == UNPROVEN or edge["outcome"] == outcome) and bound > best:
            verdict.move[0], best = edge["move"], bound
    if outcome == UNPROVEN and counters["needs"] == 0 and counters["simulations"] < simulations:
        verdict.is_final[0] = 0
