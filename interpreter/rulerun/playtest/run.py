"""`simulate`: from a game and some settings to a `Playtest`."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from math import inf
from numbers import Integral
from threading import Event
from time import monotonic, perf_counter
from typing import TYPE_CHECKING

from rulerun import limits
from rulerun.diagnostics import RuleError
from rulerun.engine import ENGINES
from rulerun.engine.rng import fresh_seed, stream
from rulerun.play import Game, IllegalPosition, internal
from rulerun.playtest.batches import Batches
from rulerun.playtest.plan import Plan
from rulerun.playtest.schedule import Threads, Workers, cores, share_out
from rulerun.playtest.summary import Playtest
from rulerun.playtest.tally import Details, Tally
from rulerun.search.agents import AgentFunction, UnknownAgent, parse_agents

if TYPE_CHECKING:
    from distributed import Client

# Unless asked for more, the sample is about this many moves, and at most this many games.
_SAMPLE_MOVES = 200_000
_SAMPLE_GAMES = 10_000
_LAST_LOOK = 0.3  # seconds of sampling after a run is called off

_PILOT_MOVES = 500
_USUAL_STEPS = 500  # of a move; a costlier one counts as several in choosing the engine
_FIRST_NATIVE_MOVES = 1_000_000  # smaller batches would cost more to start than to play


def simulate(
    game: Game,
    games: int = 1000,
    *,
    agents: str | AgentFunction | Sequence[str | AgentFunction] = "random",
    position: str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    engine: str = "auto",
    rotate: bool = False,
    move_limit: int | None = None,
    sample: int | None = None,
    cluster: "str | Client | None" = None,
    progress: Callable[[int, int], None] | None = None,
    cancel: Event | None = None,
    notify: Callable[[str], None] | None = None,
) -> Playtest:
    """Plays many games and reports on them.

    `agents` has one for each seat, or one for all: a name, or a function from a state to a move.
    Every game starts from `position`, if that is given.
    `rotate` moves them on a seat after every game. The result depends on `seed`, and not on `jobs`
    (threads), `engine` or `cluster` (a Dask address or client, or "local"). In random play the
    first `sample` games are played a second time for the details. `progress(done, total)` is
    called from this thread once play begins.
    Setting `cancel` returns the games that are complete, marked `partial`. `notify` is given
    remarks, such as that the native engine cannot run.

    Raises `RuleError` for a fault in the rules, and `ValueError` for a wrong argument.
    """
    if not isinstance(game, Game):
        raise TypeError("simulate takes a game: make one with rulerun.load(path_or_name)")
    games = _whole("games", games, 1, limits.GAMES.value)
    seed = (
        fresh_seed(internal.has_secrets(game))
        if seed is None
        else _whole("seed", seed, 0, 2**64 - 1)
    )
    jobs = None if jobs is None else _whole("jobs", jobs, 1, limits.JOBS.value)
    move_limit = internal.move_limit(game) if move_limit is None else move_limit
    move_limit = _whole("move_limit", move_limit, 1, limits.MOVE_LIMIT.value)
    sample = None if sample is None else _whole("sample", sample, 0, limits.GAMES.value)
    if engine not in ENGINES:
        raise ValueError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
    seats = parse_agents(agents, len(game.players))
    if any(agent.kind == "human" for agent in seats):
        raise UnknownAgent("`human` cannot take part in a playtest: name a bot for every seat")
    if jobs is None and cluster is None and any(agent.function is not None for agent in seats):
        jobs = 1  # every game shares the function, and whatever it remembers
    start = game.start(position)
    if position is not None and start.is_over:
        raise IllegalPosition(f"the game is over ({start.result}), so there is nothing to playtest")
    plan = Plan(game, internal.position(start), seats, seed, rotate, move_limit, engine)
    stop = cancel or Event()

    before, length = internal.engine(game).steps, _pilot_length(plan)
    work = max(length, (internal.engine(game).steps - before) // _USUAL_STEPS)
    batches = Batches(plan, games * work if length < _PILOT_MOVES else inf, notify)
    first_batch = _FIRST_NATIVE_MOVES // length if batches.native and plan.is_random else 1
    total = games + (min(sample, games) if sample and plan.is_random else 0)

    def report(done: int) -> None:
        if progress:
            progress(min(done, total), total)

    with ExitStack() as stack:
        workers: Workers
        if cluster is None:
            # Without machine code, threads would only take turns.
            workers = Threads(batches.play, jobs or (cores() if batches.native else 1))
        else:
            from rulerun.playtest.cluster import Cluster, connect

            client = stack.enter_context(connect(cluster, jobs))
            workers = Cluster(client, replace(plan, engine=batches.engine), batches.play)
        report(0)
        began = perf_counter()
        tally = share_out(workers, games, first_batch, report, stop.is_set)
        seconds = perf_counter() - began

    partial = tally.games < games
    if plan.is_random:
        size = _sample_size(tally) if sample is None else min(sample, tally.games)
        tally.details = _sample(batches, size, lambda done: report(tally.games + done), stop)
        partial |= tally.details.games < size
    if not partial:
        report(total)
    return Playtest(batches, tally, seconds, partial)


def _whole(name: str, number: object, least: int, most: int) -> int:
    if (
        isinstance(number, Integral)
        and not isinstance(number, bool)
        and least <= int(number) <= most
    ):
        return int(number)
    raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {number!r}")


def _pilot_length(plan: Plan) -> int:
    """The length of one random game, as a guess at the work."""
    start, limit = plan.start, min(_PILOT_MOVES, plan.move_limit)
    try:
        return internal.engine(plan.game).playout(start, stream(plan.seed, 0), limit)[1] or 1
    except RuleError:
        return 1  # if the run meets this fault too, it will say how


def _sample_size(tally: Tally) -> int:
    affordable = max(1, _SAMPLE_MOVES * tally.games // max(tally.moves, 1))
    rounded: int = affordable - affordable % pow(10, len(str(affordable)) - 1)
    return min(tally.games, _SAMPLE_GAMES, rounded)


def _sample(batches: Batches, size: int, report: Callable[[int], None], stop: Event) -> Details:
    deadline = monotonic() + _LAST_LOOK
    workers = Threads(batches.sample, 1)
    return share_out(
        workers, size, 1, report, lambda: stop.is_set() and monotonic() > deadline
    ).details
