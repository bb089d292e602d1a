"""What the tuner found: as tables, sentences and JSON."""

from math import inf
from typing import Any

from rulerun.diagnostics import counted, listing
from rulerun.playtest.tables import ReportTable
from rulerun.playtest.targets import Estimate, Target
from rulerun.playtest.tuner import Trial, Tuning
from rulerun.playtest.wording import percent

_ROWS = 12
_NAMED_RIVALS = 5


def search_table(tuning: Tuning) -> ReportTable:
    rows = [
        (
            trial.label,
            f"{trial.series.tally.games:,}",
            *(_figure(target, found.value) for target, found in trial.figures),
            f"{100 * trial.miss.value:,.1f}",
        )
        for trial in tuning.trials[:_ROWS]
    ]
    names = [target.name for target in tuning.trials[0].targets]
    more = len(tuning.trials) - len(rows)
    note = f"And {more:,} more, which --format json lists." if more else ""
    return ReportTable(("Setting", "games", *names, "miss"), rows, note)


def confirmation_table(fresh: Trial) -> ReportTable:
    rows = [
        (target.text, _figure(target, found.value), _interval(target, found), target.verdict(found))
        for target, found in fresh.figures
    ]
    games = counted(fresh.series.tally.games, "fresh game")
    heading = f"{fresh.label} in {games}, seed {fresh.series.plan.seed}"
    return ReportTable((heading, "found", "95% interval", "verdict"), rows)


def findings(tuning: Tuning) -> list[str]:
    best = tuning.confirmation or tuning.trials[0]
    sentences = [_verdict(tuning)]
    if rivals := listing((trial.label for trial in tuning.rivals), "or", _NAMED_RIVALS):
        sentences.append(f"These games do not rule out that {rivals} would do as well.")
    if tuning.skipped:
        sentences.append(
            f"Not every value of {listing(tuning.skipped, 'and')} was tried: "
            "the search closed in on the best of a few."
        )
    if unfinished := best.series.tally.unfinished:
        sentences.append(
            f"{unfinished:,} of its {counted(best.series.tally.games, 'game')} had not ended at "
            f"the limit of {counted(best.series.plan.move_limit, 'move')}."
        )
    return sentences


def _verdict(tuning: Tuning) -> str:
    label = f"`{tuning.trials[0].label}`"
    if tuning.confirmation is None:
        return f"{label} was in the lead, but is not confirmed: its figures may flatter it."
    verdicts = [
        (target.text, target.verdict(found)) for target, found in tuning.confirmation.figures
    ]
    if missed := [text for text, verdict in verdicts if verdict == "missed"]:
        return f"{label} came nearest, but in fresh games it misses {listing(missed, 'and')}."
    if all(verdict == "met" for _, verdict in verdicts):
        return f"{label} came out best, and in fresh games it meets every target."
    return f"{label} came nearest, and fresh games do not show it to miss a target."


def as_dict(tuning: Tuning) -> dict[str, Any]:
    """The JSON of `rulerun tune`."""
    plan, best = tuning.trials[0].series.plan, tuning.confirmation or tuning.trials[0]
    return {
        "game": plan.game.name,
        "seed": plan.seed,
        "agents": [agent.text for agent in plan.agents],
        "games": tuning.games,
        "partial": tuning.partial,
        "best": _trial_dict(best) | {"confirmed": tuning.confirmation is not None},
        "rivals": [trial.label for trial in tuning.rivals],
        "settings": [_trial_dict(trial) for trial in tuning.trials],
        "findings": findings(tuning),
    }


def _trial_dict(trial: Trial) -> dict[str, Any]:
    plan = trial.series.plan
    return {
        "label": trial.label,
        "options": plan.game.options,
        "players": len(plan.game.players),
        "games": trial.series.tally.games,
        "seed": plan.seed,
        "miss": trial.miss.value,
        "targets": [
            {
                "target": target.text,
                "value": found.value,
                "low": found.low if found.high < inf else None,
                "high": found.high if found.high < inf else None,
                "verdict": target.verdict(found),
            }
            for target, found in trial.figures
        ],
    }


def _figure(target: Target, value: float) -> str:
    return percent(value) if target.is_share else f"{value:,.1f}"


def _interval(target: Target, found: Estimate) -> str:
    if found.high == inf:
        return "-"
    return f"{_figure(target, found.low)} to {_figure(target, found.high)}"
