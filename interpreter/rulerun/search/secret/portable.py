"""What `bot.SecretBot` does, for a host without Python and in fixed memory."""

from typing import NamedTuple

import numpy as np

from rulerun.engine.native import webassembly
from rulerun.search.evaluators import RandomPlayout, random_playout
from rulerun.search.kernels import Kernels, mover_of, stage_of
from rulerun.search.runner import Runner
from rulerun.search.secret.arrays import Sizes, lay_out
from rulerun.search.secret.ismcts import Tree, begin, search
from rulerun.search.secret.worlds import PATIENCE, Known, Scratch, World, find, forget, listed
from rulerun.search.sight import Sight, seen_bits, view_of
from rulerun.search.sight_tables import sight_of
from rulerun.search.verdict import GO_ON, Verdict
from rulerun.search.words import NONE, Words, copy

_LONGEST, _ENTRIES = 2_048, 2**18
_MOST_FINDING = 2_000_000  # moves replayed, which take about a second


class Past(NamedTuple):
    """The game so far: `positions[n]` follows `n` of the `moves`, of which there are `length[0]`.

    If there is no room for it, the host gives the present position alone.
    """

    positions: Words
    moves: Words
    length: Words


def arguments(runner: Runner, game: Kernels, room: int) -> tuple[object, ...]:
    """The leading ones of `think`."""
    longest = min(runner.program.move_limit, _LONGEST) + 1
    known, work, found, tree = lay_out(runner, Sizes(longest, room, _ENTRIES))
    work = work._replace(attempt=webassembly.address("apply"))
    past = Past(np.zeros_like(found.positions), np.zeros(longest, np.int64), np.zeros(1, np.int64))
    evaluator = random_playout(0, runner.program.move_limit, runner.par)
    verdict = Verdict(*np.zeros((3, 1), np.int64))
    return (
        game,
        tree,
        past,
        evaluator,
        verdict,
        sight_of(runner.program, runner.layout),
        known,
        work,
        found,
    )


def think(
    game: Kernels,
    tree: Tree,
    past: Past,
    evaluator: RandomPlayout,
    verdict: Verdict,
    sight: Sight,
    known: Known,
    work: Scratch,
    found: World,
    seed: int,
    simulations: int,
    effort: int,
) -> None:
    """Searches for so much more effort: afresh, unless the seed is `GO_ON`."""
    counters, legal, race = tree.counters[0], tree.race.legal, tree.race.totals[0]
    if seed != GO_ON:
        race["count"] = _observe(game, sight, past, known, work, legal)
        counters["length"] = NONE  # until the search begins
        forget(found, seed, PATIENCE)
        evaluator.restart()
        verdict.move[0], verdict.is_final[0], verdict.simulations[0] = legal[0], 0, 0
    if counters["length"] == NONE:
        is_found = find(game, sight, known, work, found, past.length[0], effort)
        if is_found or found.totals[0]["effort"] >= _MOST_FINDING:
            drawn = found.totals[0]["draws"]
            begin(sight, known, work, found, tree, past.length[0], race["count"], drawn)
        return
    effort += int(counters["effort"])
    best = search(game, sight, known, work, tree, evaluator, simulations, effort)
    verdict.move[0], verdict.simulations[0] = legal[best], counters["simulations"]
    verdict.is_final[0] = counters["simulations"] >= simulations


def _observe(
    game: Kernels, sight: Sight, past: Past, known: Known, work: Scratch, legal: Words
) -> int:
    """Notes what the mover has seen, and counts their moves. Nothing else reads the true game."""
    length = past.length[0]
    seat = known.seat[0] = mover_of(game, past.positions[length])
    for at in range(length + 1):
        copy(view_of(sight, past.positions[at], seat), known.views[at])
    for at in range(length):
        mask = seen_bits(sight, stage_of(past.positions[at]), past.moves[at], seat)
        known.moves[at]["move"], known.moves[at]["mask"] = past.moves[at] & mask, mask
    moves = listed(game, work, past.positions[length])
    copy(moves, legal)
    return len(moves)
