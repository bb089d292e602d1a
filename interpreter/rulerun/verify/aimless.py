"""Warns of a game that random play hardly ever ends, since bots judge moves by such play."""

from collections.abc import Iterator

from rulerun.diagnostics import Code, Diagnostic, RuleError
from rulerun.engine.native import choose_engine
from rulerun.play import internal
from rulerun.verify.sampling import Sampler

RARELY_ENDS = Code(
    "rarely-ends",
    "Random games almost never come to an end. `mcts` judges a move by random games, so it would "
    "play aimlessly, and a playtest would say little. Give bots a hint with `evaluate`.",
    "warning",
)

_GAMES, _ENOUGH = 40, 2
_LONGEST = 10_000  # moves
_MOST_WORK = 5_000_000  # in the lightest moves


def aimless(sampler: Sampler) -> Iterator[Diagnostic]:
    """Only a game that the short sample could not end is compiled, and played at length."""
    game, program = sampler.game, internal.program(sampler.game)
    if sampler.has_ended_at_random or not sampler.unfinished:
        return
    longest = min(program.move_limit, _LONGEST)
    if program.evaluation or program.secrets or _GAMES * longest * sampler.move_cost > _MOST_WORK:
        return
    if (native := choose_engine(program)) is None:
        return
    try:
        totals = native.simulate(internal.engine(game).start(), 0, range(_GAMES), longest)
    except RuleError:  # those games were cut short, and show nothing
        return
    if (ended := totals.games - totals.unfinished) < _ENOUGH:
        keys = internal.document(game).root.keys
        yield RARELY_ENDS.at(
            keys["end" if "end" in keys else "turn"].span,
            f"{ended} of {_GAMES} random games ended within {longest:,} moves",
            "bots would play aimlessly: say how well a player stands, as in `evaluate: my points`",
        )
