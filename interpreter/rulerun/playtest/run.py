"""`simulate`: from a game and some settings to a `Playtest`."""

from collections.abc import Callable, Sequence
from numbers import Integral, Real
from threading import Event
from time import monotonic
from typing import TYPE_CHECKING

from rulerun import limits
from rulerun.engine import ENGINES
from rulerun.engine.rng import fresh_seed
from rulerun.play import Game, IllegalPosition, internal
from rulerun.playtest.batches import Batches
from rulerun.playtest.cluster import connect
from rulerun.playtest.ladder import climb_ladder, steps
from rulerun.playtest.plan import Plan
from rulerun.playtest.precision import NARROWEST, play_until
from rulerun.playtest.schedule import Threads, share_out
from rulerun.playtest.series import Execution, Series
from rulerun.playtest.statistics import games_for_width
from rulerun.playtest.summary import Playtest
from rulerun.playtest.tally import Details, Tally
from rulerun.search.agents import AgentFunction, UnknownAgent, parse_agents

if TYPE_CHECKING:
    from distributed import Client


# Unless asked for more, the sample is about this many moves, and at most this many games.
_SAMPLE_MOVES = 200_000
_SAMPLE_GAMES = 10_000
_LAST_LOOK = 0.3  # seconds of sampling after a run is called off


class _Usual(int):
    """A default that can be told from the same number when it is given."""


_GAMES = _Usual(1_000)


def simulate(
    game: Game,
    games: int | None = _GAMES,
    *,
    agents: str | AgentFunction | Sequence[str | AgentFunction] = "random",
    position: str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    engine: str = "auto",
    rotate: bool = False,
    move_limit: int | None = None,
    sample: int | None = None,
    until: float | None = None,
    ladder: tuple[int, int] | None = None,
    ladder_games: int = 100,
    cluster: "str | Client | None" = None,
    progress: Callable[[int, int], None] | None = None,
    cancel: Event | None = None,
    notify: Callable[[str], None] | None = None,
) -> Playtest:
    """Plays many games, 1,000 unless told, and reports on them.

    With `until`, it plays until no share of wins or draws has a wider interval than that, and
    `games` is only a limit. `ladder` is the least and the most simulations of a skill ladder, which
    has `ladder_games` on each rung.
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
    if until is not None and not (isinstance(until, Real) and NARROWEST <= until < 1):
        raise ValueError(f"until must be a width from {NARROWEST} to below 1, not {until!r}")
    if games is None or games is _GAMES:
        games = _GAMES if until is None else limits.GAMES.value
    games = _whole("games", games, 1, limits.GAMES.value)
    jobs = None if jobs is None else _whole("jobs", jobs, 1, limits.JOBS.value)
    sample = None if sample is None else _whole("sample", sample, 0, limits.GAMES.value)
    plan = make_plan(game, agents, seed, rotate, move_limit, engine, position)
    if jobs is None and cluster is None and any(each.function is not None for each in plan.agents):
        jobs = 1  # every game shares the function, and whatever it remembers
    climb = [] if ladder is None else steps(game, *ladder)
    rung_games = _whole("ladder_games", ladder_games, 1, limits.GAMES.value)
    rung_games += -rung_games % len(game.players)  # as many from every seat
    stop = cancel or Event()

    def report(done: int, planned: int) -> None:
        """`done` counts the games, then the sample if its size was asked for, then the ladder."""
        if progress:
            total = planned + asked(planned) + len(climb) * rung_games
            progress(min(done, total), total)

    def asked(played: int) -> int:
        return min(sample, played) if sample and plan.is_random else 0

    with connect(cluster, jobs) as client:
        execution = Execution(jobs, client, stop, notify)
        if until is None:
            series = Series(plan, games, execution)
            is_whole = series.play_to(games, lambda done: report(done, games))
        else:
            series = Series(plan, min(games, games_for_width(until, 0.5)), execution)
            is_whole = play_until(series, until, games, report)
        tally = series.tally
        played = tally.games
        planned = played if is_whole or until else games
        if plan.is_random:
            size = _sample_size(tally) if sample is None else min(sample, played)
            tally.details = _sample(
                series.batches, size, lambda done: report(played + asked(done), planned), stop
            )
            is_whole &= tally.details.games == size
        before = played + asked(played)
        rungs = climb_ladder(
            plan, climb, rung_games, execution, lambda n: report(before + n, planned)
        )
    is_whole &= sum(rung.games for rung in rungs) == len(climb) * rung_games
    if is_whole:
        report(before + len(climb) * rung_games, planned)
    return Playtest(series, not is_whole, until, rungs)


def make_plan(
    game: Game,
    agents: str | AgentFunction | Sequence[str | AgentFunction],
    seed: int | None,
    rotate: bool,
    move_limit: int | None,
    engine: str,
    position: str | None = None,
) -> Plan:
    """Checks the settings that decide the games, which are as for `simulate`."""
    seed = (
        fresh_seed(internal.has_secrets(game))
        if seed is None
        else _whole("seed", seed, 0, 2**64 - 1)
    )
    move_limit = internal.move_limit(game) if move_limit is None else move_limit
    move_limit = _whole("move_limit", move_limit, 1, limits.MOVE_LIMIT.value)
    if engine not in ENGINES:
        raise ValueError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
    seats = parse_agents(agents, len(game.players))
    if any(agent.kind == "human" for agent in seats):
        raise UnknownAgent("`human` cannot take part in a playtest: name a bot for every seat")
    start = game.start(position)
    if position is not None and start.is_over:
        raise IllegalPosition(f"the game is over ({start.result}), so there is nothing to playtest")
    return Plan(game, internal.position(start), seats, seed, rotate, move_limit, engine)


def _whole(name: str, number: object, least: int, most: int) -> int:
    if (
        isinstance(number, Integral)
        and not isinstance(number, bool)
        and least <= int(number) <= most
    ):
        return int(number)
    raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {number!r}")


def _sample_size(tally: Tally) -> int:
    affordable = max(1, _SAMPLE_MOVES * tally.games // max(tally.moves, 1))
    rounded: int = affordable - affordable % pow(10, len(str(affordable)) - 1)
    return min(tally.games, _SAMPLE_GAMES, rounded)


def _sample(batches: Batches, size: int, report: Callable[[int], None], stop: Event) -> Details:
    deadline = monotonic() + _LAST_LOOK
    workers, tally = Threads(batches.sample, 1), Tally()
    share_out(workers, tally, size, 1, report, lambda: stop.is_set() and monotonic() > deadline)
    return tally.details
