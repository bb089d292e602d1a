"""Several playtests side by side, with only the differences that their samples support."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from rulerun.diagnostics import listing
from rulerun.playtest.standings import only_starter
from rulerun.playtest.statistics import FEWEST_FOR_A_MEAN, Mean, Share, luck_of_gap, supported
from rulerun.playtest.summary import Playtest
from rulerun.playtest.wording import UNSETTLED, percent

Kind: TypeAlias = Literal["share", "mean"]

EDGE = "first mover's edge"
_TURNS = "mean turns"


@dataclass(frozen=True)
class Figure:
    """`differs` says that it is not the same as the first playtest's.

    `is_apart` says only that they were compared, and their intervals do not meet.
    """

    measured: Share | Mean
    differs: bool = False
    is_apart: bool = False

    def as_dict(self) -> dict[str, object]:
        low, high = self.measured.interval or (None, None)
        return {"value": self.measured.value, "low": low, "high": high, "differs": self.differs}


@dataclass(frozen=True)
class Measure:
    """A figure for each playtest; None where it has no such player or action."""

    name: str
    kind: Kind
    per_table: bool
    figures: tuple[Figure | None, ...]

    def text(self, figure: Figure) -> str:
        value = figure.measured.value
        if self.name == EDGE:
            return f"{round(value, 3) + 0:+.1%}"  # adding 0 makes -0.0 plain
        return percent(value) if self.kind == "share" else f"{value:,.1f}"


@dataclass(frozen=True)
class _Measurement:
    """Wins are `per_table`: with more players they fall, which is no news."""

    name: str
    measured: Share | Mean
    per_table: bool = False


class Comparison:
    """Made by `compare`."""

    def __init__(self, labels: Sequence[str], measures: Sequence[Measure]) -> None:
        self.labels = tuple(labels)
        self._measures = tuple(measures)

    def findings(self) -> list[str]:
        """The supported differences, in plain sentences."""
        if len(self.labels) == 1:
            return [f"There is nothing to compare `{self.labels[0]}` with."]
        sentences = []
        for measure in self._measures:
            marked = sorted(
                (figure.measured.value, index, measure.text(figure))
                for index, figure in enumerate(measure.figures)
                if figure and figure.differs
            )
            if marked and (base := measure.figures[0]):
                ends = [f"{text} in `{self.labels[at]}`" for _, at, text in (marked[0], marked[-1])]
                found = " and ".join(dict.fromkeys(ends))
                if len(marked) > 2:
                    found = f"{len(marked)} variants differ, from {ends[0]} to {ends[1]}"
                against = f"against {measure.text(base)} in `{self.labels[0]}`"
                subject = measure.name[0].upper() + measure.name[1:]
                sentences.append(
                    f"{measure.name if measure.per_table else subject}: {found}, {against}."
                )
        return [*(sentences or [self._nothing_certain()]), *self._too_few()]

    def _nothing_certain(self) -> str:
        base = f"`{self.labels[0]}`"
        if apart := [m.name for m in self._measures if any(f and f.is_apart for f in m.figures)]:
            return f"There may be a difference from {base} in {listing(apart, 'and')}. {UNSETTLED}"
        return f"These games show no difference from {base}."

    def _too_few(self) -> Iterator[str]:
        names = [
            measure.name
            for measure in self._measures
            if any(figure and figure.measured.interval is None for figure in measure.figures)
        ]
        if names:
            more = "a larger sample" if names == [_TURNS] else "more games"
            yield (
                f"Fewer than {FEWEST_FOR_A_MEAN} games were measured for {listing(names, 'and')}, "
                f"which is too few for an interval or a comparison: ask for {more}."
            )

    def as_dict(self) -> dict[str, Any]:
        return {
            "labels": list(self.labels),
            "measures": [
                {
                    "name": measure.name,
                    "kind": measure.kind,
                    "values": [figure and figure.as_dict() for figure in measure.figures],
                }
                for measure in self._measures
            ],
            "findings": self.findings(),
        }


def compare(playtests: Sequence[Playtest], labels: Sequence[str] | None = None) -> Comparison:
    """Tests each playtest against the first. If nothing differs, the risk of any mark is 5%."""
    labels = [playtest.label for playtest in playtests] if labels is None else labels
    if not playtests or len(labels) != len(playtests):
        raise ValueError("compare takes at least one playtest, and one label for each")
    base = playtests[0]
    with_order = any(only_starter(playtest._tally) != 0 for playtest in playtests)
    with_order |= len({playtest.game.players[0] for playtest in playtests}) > 1
    columns = [
        {(rank, reading.name): reading for rank, reading in _readings(playtest, with_order)}
        for playtest in playtests
    ]
    keys = sorted(dict.fromkeys(key for column in columns for key in column), key=lambda k: k[0])
    keys = [key for key in keys if not _is_dull([column.get(key) for column in columns])]

    lucks, apart = {}, {}
    for key in keys:
        for index, playtest in enumerate(playtests[1:], 1):
            before, after = columns[0].get(key), columns[index].get(key)
            if before and after and (len(playtest.wins) == len(base.wins) or not after.per_table):
                lucks[key, index] = luck_of_gap(
                    before.measured, after.measured, independent=playtest.seed != base.seed
                )
                apart[key, index] = _are_apart(before.measured, after.measured)
    differs = dict(zip(lucks, supported(list(lucks.values())), strict=True))

    measures = []
    for key in keys:
        figures = tuple(
            Figure(
                column[key].measured,
                differs.get((key, index), False),
                apart.get((key, index), False),
            )
            if key in column
            else None
            for index, column in enumerate(columns)
        )
        is_share = key[1] == EDGE or any(f and isinstance(f.measured, Share) for f in figures)
        per_table = any(column[key].per_table for column in columns if key in column)
        measures.append(Measure(key[1], "share" if is_share else "mean", per_table, figures))
    return Comparison(labels, measures)


def _are_apart(one: Share | Mean, other: Share | Mean) -> bool:
    if one.interval is None or other.interval is None:
        return False
    return one.interval[1] < other.interval[0] or other.interval[1] < one.interval[0]


def _readings(playtest: Playtest, with_order: bool) -> Iterator[tuple[int, _Measurement]]:
    """Each with the number of its group of rows."""
    if not playtest.games:
        return
    for agent in playtest._agents:
        yield 0, _Measurement(f"{agent.name} wins", agent.wins, per_table=True)
    for seat in playtest._seats:
        yield 1, _Measurement(f"{seat.name} wins", seat.wins, per_table=True)
    for name, mean in (*playtest._agent_scores.items(), *playtest._scores.items()):
        yield 2, _Measurement(f"{name}'s score", mean, per_table=True)
    if len(playtest.wins) > 1:
        if with_order:
            yield 3, _Measurement("first mover wins", playtest._order[0].wins, per_table=True)
        yield 3, _Measurement(EDGE, playtest._order[0].edge)
    yield 4, _Measurement("draws", Share(playtest.draws, playtest.games))
    yield 4, _Measurement("unfinished", Share(playtest.unfinished, playtest.games))
    yield 5, _Measurement("mean moves", playtest._lengths.mean)
    if playtest._tally.details.games:
        yield 5, _Measurement(_TURNS, playtest._turns.mean)
        for usage in playtest._usages:
            yield 6, _Measurement(f"games with {usage.action}", usage.games)
    for standing in (rung.standing for rung in playtest._ladder if rung.standing.wins.total):
        yield 7, _Measurement(f"ladder: {standing.name}", standing.wins, per_table=True)


def _is_dull(row: list[_Measurement | None]) -> bool:
    """Whether a row would say "never" or "always" throughout, of anything but wins."""
    if any(r is None or r.per_table or isinstance(r.measured, Mean) for r in row):
        return False
    return {reading.measured.value for reading in row if reading} in ({0.0}, {1.0})
