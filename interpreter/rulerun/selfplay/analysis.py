"""`rulerun.analyse`: what tree search makes of a position."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import index
from typing import overload

from rulerun import limits
from rulerun.engine.rng import fresh_seed, stream
from rulerun.play import Move, State, internal
from rulerun.play.match import Match
from rulerun.search.agents import searcher
from rulerun.search.bot import check_choice
from rulerun.search.runner import Runner
from rulerun.search.words import Records
from rulerun.selfplay.guided import Evaluate, GuidedSearch


@dataclass(frozen=True)
class Analysis:
    """`visits` has each legal move, in the order of `moves()`, and adds up to the simulations.

    `value` is the mover's outlook after the best `move`: 1 for a win, 0 for a loss.
    """

    move: Move
    visits: dict[Move, int] = field(hash=False)
    value: float


@overload
def analyse(
    subject: State | Match,
    simulations: int = ...,
    seed: int | None = ...,
    *,
    evaluate: Evaluate | None = ...,
    leaves: int = ...,
    noise: float = ...,
    turned: bool = ...,
    compact: bool = ...,
    engine: str = ...,
) -> Analysis: ...
@overload
def analyse(
    subject: Iterable[State | Match],
    simulations: int = ...,
    seed: int | None = ...,
    *,
    evaluate: Evaluate | None = ...,
    leaves: int = ...,
    noise: float = ...,
    turned: bool = ...,
    compact: bool = ...,
    engine: str = ...,
) -> list[Analysis]: ...
def analyse(
    subject: State | Match | Iterable[State | Match],
    simulations: int = 1000,
    seed: int | None = None,
    *,
    evaluate: Evaluate | None = None,
    leaves: int = 8,
    noise: float = 0.0,
    turned: bool = False,
    compact: bool = False,
    engine: str = "auto",
) -> Analysis | list[Analysis]:
    """Searches a state or a match, or each of several, using only what the mover has seen.

    `evaluate(observations, masks)` gives priors and values for PUCT, in place of random playouts.
    It gets up to `leaves` rows for each state, which are `turned` and `compact` as a batch's are.
    `noise` is the share of the first move's priors that is drawn at random.
    """
    is_one = not isinstance(subject, Iterable)
    states = list(map(_seen, subject if isinstance(subject, Iterable) else [subject]))
    simulations, seed = index(simulations), fresh_seed() if seed is None else index(seed)
    if not 1 <= simulations <= limits.SIMULATIONS.value:
        raise ValueError(f"simulations are from 1 to {limits.SIMULATIONS.value:,}")
    if index(leaves) < 1 or not 0 <= noise <= 1:
        raise ValueError("`leaves` is at least 1, and `noise` from 0 to 1")
    if not states:
        return []
    game = states[0].game
    if any(state.game != game for state in states):
        raise ValueError("the states are of different games")
    runner = Runner(internal.engine(game), engine)
    if evaluate is None:
        if noise:
            raise ValueError("`noise` is added to priors, so it needs `evaluate`")
        seeds = (stream(seed, number).draw() for number in range(len(states)))
        found = [_by_bot(runner, *each, simulations) for each in zip(states, seeds, strict=True)]
    elif internal.has_secrets(game):
        raise ValueError("`evaluate` cannot guide a game with secrets: its search would see them")
    else:
        search = GuidedSearch(runner, states, seed, index(leaves), turned, compact)
        found = list(map(_by_visits, states, search.run(evaluate, simulations, noise)))
    return found[0] if is_one else found


def _seen(subject: object) -> State:
    if not isinstance(subject, State | Match):
        raise TypeError(f"only a state or a match can be analysed, not {subject!r:.60}")
    if isinstance(subject, Match) and subject.is_over:
        raise ValueError("the game is over")
    check_choice(state := subject.state if isinstance(subject, Match) else subject)
    return subject.view(state.player)


def _by_bot(runner: Runner, state: State, seed: int, simulations: int) -> Analysis:
    bot = searcher(runner, seed)
    decision = bot.think(state, simulations, None)
    visits = dict(zip(state.moves(), bot.visits(state), strict=True))
    visits[decision.move] += simulations - sum(visits.values())  # those that a proof has saved
    return Analysis(decision.move, visits, decision.value)


def _by_visits(state: State, edges: Records) -> Analysis:
    moves, visits, totals = state.moves(), edges["visits"].tolist(), edges["total"].tolist()
    best = max(range(len(moves)), key=lambda k: (visits[k], totals[k]))
    return Analysis(moves[best], dict(zip(moves, visits, strict=True)), totals[best] / visits[best])
