"""Searching a game's options for the setting that comes nearest to some targets.

The games are split evenly into rounds. The first round tries every setting, and each later one
the better half of as many: successive halving (Karnin, Koren and Somekh, 2013). The half is chosen
from all settings, so one that was dropped by bad luck can come back. The winner was picked for
looking good, which flatters its figures, so the last round plays it alone from another seed.
A wide range of values gets rounds before those, which narrow it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil

from rulerun.play import Game
from rulerun.playtest.plan import Plan
from rulerun.playtest.series import Execution, Series
from rulerun.playtest.space import Space
from rulerun.playtest.sweep import SweepError
from rulerun.playtest.targets import Estimate, Target

# The default number of games, for each setting of the first round.
_RANDOM_GAMES = 20_000
_BOT_GAMES = 200


@dataclass(frozen=True)
class Trial:
    """A setting and its games so far, of which there is at least one."""

    label: str
    series: Series
    targets: Sequence[Target]

    @property
    def figures(self) -> list[tuple[Target, Estimate]]:
        return [(each, each.measure(self.series.plan, self.series.tally)) for each in self.targets]

    @property
    def miss(self) -> Estimate:
        """The sum of its distances from the targets."""
        misses = [target.miss(found) for target, found in self.figures]
        return Estimate(*map(sum, zip(*misses, strict=True)))

    def rank(self) -> tuple[float, float]:
        """Of settings that meet every target, the one with the most to spare comes first."""
        return self.miss.value, max(target.excess(found.value) for target, found in self.figures)


@dataclass(frozen=True)
class Tuning:
    """`trials` has the winner first. `confirmation` is the winner again, on fresh games.

    `skipped` names the options of which only some values were tried.
    """

    trials: Sequence[Trial]
    confirmation: Trial | None
    skipped: Sequence[str]
    partial: bool

    @property
    def games(self) -> int:
        return sum(each.series.tally.games for each in (*self.trials, self.confirmation) if each)

    @property
    def rivals(self) -> list[Trial]:
        """The other settings that, by their intervals, may be as near as the winner."""
        most = (self.confirmation or self.trials[0]).miss.high
        return [trial for trial in self.trials[1:] if trial.miss.low <= most]


def tune(
    space: Space,
    targets: Sequence[Target],
    plan_for: Callable[[Game], Plan],
    games: int | None,
    execution: Execution,
    progress: Callable[[int, int], None],
) -> Tuning | None:
    """Plays `games` in all. None if it was called off before any was complete."""

    def grid() -> dict[str, Plan]:
        return {variant.label: plan_for(variant.game) for variant in space.variants}

    plans = grid()
    size = len(plans)
    halvings = max(1, (size - 1).bit_length())
    rounds = space.zooms + halvings + 1
    if games is None:
        games = size * (_RANDOM_GAMES if next(iter(plans.values())).is_random else _BOT_GAMES)
    if games < size * rounds:
        raise SweepError(
            f"there are too few games to try every setting: ask for {size * rounds:,} or more"
        )
    search = _Search(targets, games, games // rounds, execution, progress)
    for _ in range(space.zooms):
        if not search.play_round(plans):
            break
        space.zoom(search.leader.series.plan.game)
        plans = grid()
    for halving in range(1, halvings + 1):
        if not search.play_round(plans):
            break
        contenders = search.ranked()[: ceil(size / 2**halving)]
        plans = {trial.label: trial.series.plan for trial in contenders}
    return search.confirm([*space.windows])


class _Search:
    def __init__(
        self,
        targets: Sequence[Target],
        games: int,
        games_a_round: int,
        execution: Execution,
        progress: Callable[[int, int], None],
    ) -> None:
        self._targets, self._execution, self._progress = targets, execution, progress
        self._games, self._games_a_round = games, games_a_round
        self._trials: dict[str, Trial] = {}
        self._latest: list[Trial] = []
        self._played = 0

    @property
    def leader(self) -> Trial:
        """Of the latest round: one that had few games must earn its place with more."""
        return min(self._latest, key=Trial.rank)

    def ranked(self) -> list[Trial]:
        return sorted(self._trials.values(), key=Trial.rank)

    def play_round(self, plans: Mapping[str, Plan]) -> bool:
        """False if it was called off."""
        games, played = self._games_a_round // len(plans), []
        for label, plan in plans.items():
            if self._execution.stop.is_set():
                break
            trial = self._trials.get(label) or self._trial(label, plan)
            self._play(trial, games)
            if trial.series.tally.games:
                self._trials[label] = trial
                played.append(trial)
        is_whole = not self._execution.stop.is_set()
        self._latest = played if is_whole else self._latest or played
        return is_whole

    def confirm(self, skipped: Sequence[str]) -> Tuning | None:
        if not self._latest:
            return None
        winner, fresh = self.leader, None
        if not self._execution.stop.is_set():
            plan = winner.series.plan
            fresh = self._trial(winner.label, replace(plan, seed=(plan.seed + 1) % 2**64))
            self._play(fresh, self._games - self._played)
        return Tuning(
            [winner, *(trial for trial in self.ranked() if trial is not winner)],
            fresh if fresh and fresh.series.tally.games else None,
            skipped,
            self._played < self._games,
        )

    def _trial(self, label: str, plan: Plan) -> Trial:
        return Trial(label, Series(plan, self._games_a_round, self._execution), self._targets)

    def _play(self, trial: Trial, games: int) -> None:
        tally = trial.series.tally
        others = self._played - tally.games
        trial.series.play_to(
            tally.games + games, lambda done: self._progress(others + done, self._games)
        )
        self._played = others + tally.games
