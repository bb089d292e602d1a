"""The skill ladder: how much each doubling of thought wins.

On each rung one seat searches twice as many simulations as the others, and moves on a seat after
every game. A game of luck gives level rungs, and so does one that the bots have mastered.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rulerun import limits
from rulerun.diagnostics import listing
from rulerun.play import Game, internal
from rulerun.playtest.plan import Plan
from rulerun.playtest.series import Execution, Series
from rulerun.playtest.standings import Standing, by_agent
from rulerun.playtest.statistics import Share, supported
from rulerun.playtest.tally import Tally
from rulerun.playtest.wording import estimate, percent
from rulerun.search.agents import parse_agents


class NoLadder(ValueError):
    """The ladder's ends are wrong, or the game has no sides to set against each other."""


@dataclass(frozen=True)
class Rung:
    """`standing` is the stronger bot's, in those of the `games` that had a winner."""

    simulations: int
    games: int
    standing: Standing

    @staticmethod
    def of(plan: Plan, tally: Tally) -> "Rung":
        simulations = plan.agents[0].simulations or 0
        name = f"{simulations:,} against {simulations // 2:,}"
        return Rung(
            simulations, tally.games, replace(by_agent(plan, tally.decided())[0], name=name)
        )

    def as_dict(self) -> dict[str, object]:
        wins = self.standing.wins
        return {
            "simulations": self.simulations,
            "against": self.simulations // 2,
            "games": self.games,
            "decided": wins.total,
            "wins": wins.count,
            **wins.as_dict(),
            "even": self.standing.even_share,
        }


def steps(game: Game, least: int, most: int) -> list[int]:
    """The weaker bot's simulations on each rung."""
    if not 1 <= least <= most // 2 or most > limits.SIMULATIONS.value:
        raise NoLadder(
            f"a ladder cannot go from {least:,} to {most:,} simulations: it starts at 1 or more, "
            f"doubles at least once, and ends by {limits.SIMULATIONS.value:,}"
        )
    if internal.count_sides(game) < 2:
        raise NoLadder(
            f"a ladder sets bots against each other, and {game.name} has only one side: "
            "compare runs with `--agents mcts:100` and `--agents mcts:200` instead"
        )
    return [least << rung for rung in range((most // least).bit_length() - 1)]


def climb_ladder(
    plan: Plan,
    climb: Sequence[int],
    games: int,
    execution: Execution,
    progress: Callable[[int], None],
) -> list[Rung]:
    """Plays `games` on each step of the climb, until it is called off."""
    rungs: list[Rung] = []
    seats = len(plan.agents)
    for weaker in climb:
        if execution.stop.is_set():
            break
        agents = parse_agents([f"mcts:{2 * weaker}", *[f"mcts:{weaker}"] * (seats - 1)], seats)
        # A seed of its own, so that the rungs' games can be counted together.
        seed = (plan.seed + weaker) % 2**64
        series = Series(replace(plan, agents=agents, seed=seed, rotate=True), games, execution)
        series.play_to(games, lambda done: progress(len(rungs) * games + done))
        if series.tally.games:
            rungs.append(Rung.of(series.plan, series.tally))
    return rungs


def finding(rungs: Sequence[Rung]) -> str:
    standings = [rung.standing for rung in rungs]
    pooled = Share(sum(s.wins.count for s in standings), sum(s.wins.total for s in standings))
    if not pooled.total:
        return "No game of the skill ladder had a winner."
    even = sum(each.even_share * each.wins.total for each in standings) / pooled.total
    gains = [
        rung.standing.name
        for rung, stands in zip(rungs, supported([each.luck for each in standings]), strict=True)
        if stands and rung.standing.looks_uneven and rung.standing.edge.value > 0
    ]
    overall = (
        f"From {rungs[0].simulations // 2:,} to {rungs[-1].simulations:,} simulations, twice the "
        f"thought wins {estimate(pooled)} of decided games, where an even share is {percent(even)}."
    )
    if not gains:
        return f"{overall} No rung alone shows a gain."
    where = "on every rung" if len(gains) == len(rungs) else f"at {listing(gains, 'and')}"
    return f"{overall} The gain is more than luck {where}."
