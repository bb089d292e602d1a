"""A playtest or a sweep as one HTML page that needs no other file and runs no script."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from markupsafe import Markup

from rulerun.diagnostics import counted
from rulerun.drawing.svg import svg
from rulerun.drawing.templates import fill
from rulerun.play import internal
from rulerun.playtest import charts, tables
from rulerun.playtest.comparison import compare
from rulerun.playtest.heat import heat_maps
from rulerun.playtest.standings import Standing
from rulerun.playtest.summary import Playtest
from rulerun.playtest.tables import ReportTable

_CHARTED_VARIANTS = 12  # beyond these, a variant has its tables only
_CHARTED_MEASURES = 16
_COLUMNS = 6  # of variants, in the width of the page
_INTERVALS = "Whiskers are 95% intervals"


@dataclass(frozen=True)
class _Panel:
    """Any of a chart (an address for `img`), a board (inline, for its tooltips) and a table."""

    title: str = ""
    chart: str = ""
    board: Markup | None = None
    table: ReportTable | None = None
    caption: str = ""


@dataclass(frozen=True)
class _Part:
    title: str
    subtitle: str
    findings: Sequence[str]
    overview: Sequence[ReportTable] = ()
    sections: dict[str, list[_Panel]] = field(default_factory=dict)


def page(
    playtests: Sequence[Playtest], labels: Sequence[str] | None = None, *, partial: bool = False
) -> str:
    """Several playtests are compared with the first. `partial` says that more were to come."""
    labels = labels or [playtest.label for playtest in playtests]
    parts = [
        _playtest_part(playtest, label, charted=number < _CHARTED_VARIANTS)
        for number, (playtest, label) in enumerate(zip(playtests, labels, strict=True))
    ]
    return fill(
        Path(__file__).with_name("report.html"),
        title=", ".join(dict.fromkeys(playtest.game.name for playtest in playtests)),
        partial=partial or any(playtest.partial for playtest in playtests),
        main=_comparison_part(playtests, labels) if parts[1:] else parts[0],
        variants=parts if parts[1:] else [],
        mark=tables.MARK,
    )


def _comparison_part(playtests: Sequence[Playtest], labels: Sequence[str]) -> _Part:
    comparison = compare(playtests, labels)
    one_size = len({len(playtest.wins) for playtest in playtests}) == 1
    measures = [each for each in comparison._measures if one_size or not each.per_table]
    table, columns = tables.side_by_side(comparison, playtests), range(1, len(labels) + 1)
    caption = "Lines are 95% intervals; a diamond differs from the first row."
    panels = [
        _Panel(each.name, _address(charts.across(each, labels)), caption="" if number else caption)
        for number, each in enumerate(measures[:_CHARTED_MEASURES])
    ]
    return _Part(
        "",
        f"{len(playtests)} variants; for the first, {tables.describe(playtests[0])}",
        comparison.findings(),
        [table.part(columns[at : at + _COLUMNS]) for at in range(0, len(columns), _COLUMNS)],
        {"Measure by measure": panels},
    )


def _playtest_part(playtest: Playtest, label: str, *, charted: bool) -> _Part:
    part = _Part(label, f"{label}: {tables.describe(playtest)}", playtest.findings())
    if not playtest.games:
        return part
    program = internal.program(playtest.game)
    look = internal.look(playtest.game)

    def wins(standings: list[Standing], table: ReportTable) -> _Panel:
        if not charted:
            return _Panel(table=table)
        colours = [charts.PLAIN] * len(standings)
        if standings is playtest._seats:
            colours = [style.colour for style in look.players]
        even = len(standings) == len(program.players) > 1
        caption = f"{_INTERVALS}; the dotted line is an even share." if even else f"{_INTERVALS}."
        chart = _address(charts.shares(standings, colours, even=even))
        return _Panel(
            table.header[0],
            chart,
            table=replace(table, header=("", *table.header[1:])),
            caption=caption,
        )

    part.sections["Who wins"] = [wins(*each) for each in tables.wins(playtest)]
    part.sections["How much skill counts"] = _ladder_panels(playtest, charted=charted)
    part.sections["What they score"] = [_Panel(table=each) for each in tables.scores(playtest)]
    part.sections["How long it takes"] = [
        _Panel(f"{unit.capitalize()} in a game", _address(charts.histogram(spread, unit)))
        for unit, spread in (("moves", playtest._lengths), ("turns", playtest._turns))
        if charted and spread.counts
    ] + [_Panel(table=tables.lengths(playtest))]
    part.sections["Where it is played"] = [
        _Panel(
            heat.title,
            board=Markup(svg(program, look, heat=heat.times)),
            caption=f"From never (palest) to {counted(max(heat.times.values()), 'time')} "
            f"in {counted(heat.games, 'game')}.",
        )
        for heat in (heat_maps(playtest) if charted else ())
    ]
    part.sections["Which rules come into play"] = [
        _Panel(table=table)
        for table in (tables.actions(playtest), tables.endings(playtest))
        if table.rows
    ]
    if (cards := tables.cards(playtest)).rows:
        part.sections["How each card fares"] = [_Panel(table=cards)]
    return part


def _ladder_panels(playtest: Playtest, *, charted: bool) -> list[_Panel]:
    if not playtest._ladder:
        hint = "Add --ladder to see how much each doubling of a bot's thought wins."
        return [_Panel(caption=hint)] if internal.count_sides(playtest.game) > 1 else []
    panels = [_Panel(table=tables.ladder(playtest))]
    if charted and (rungs := [r.standing for r in playtest._ladder if r.standing.wins.total]):
        chart = _address(charts.shares(rungs, [charts.PLAIN] * len(rungs), even=True))
        caption = f"{_INTERVALS}; the dotted line is an even share."
        panels.insert(0, _Panel("Wins of the bot with twice the thought", chart, caption=caption))
    return panels


def _address(picture: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"
