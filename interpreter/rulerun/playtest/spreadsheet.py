"""Playtests as CSV: one row each."""

import csv
import io
import unicodedata
from collections.abc import Sequence

from rulerun.diagnostics import printable
from rulerun.play.settings import option_text
from rulerun.playtest.comparison import compare
from rulerun.playtest.statistics import Share
from rulerun.playtest.summary import Playtest


def spreadsheet(playtests: Sequence[Playtest], labels: Sequence[str]) -> str:
    """The last column names the measures that differ from the first row's."""
    rows = [_row(playtest, label) for playtest, label in zip(playtests, labels, strict=True)]
    measures = compare(playtests, labels)._measures
    columns = sorted(dict.fromkeys(key for row in rows for key in row), key=lambda key: key[0])
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([_inert(name) for _, name in columns] + ["differs"])
    for index, row in enumerate(rows):
        differs = [m.name for m in measures if (figure := m.figures[index]) and figure.differs]
        cells = [row.get(column, "") for column in columns] + ["; ".join(differs)]
        writer.writerow([_inert(cell) if isinstance(cell, str) else cell for cell in cells])
    return text.getvalue()


def _row(playtest: Playtest, label: str) -> dict[tuple[int, str], object]:
    """Each column's name has the number of its group, since rows differ in their columns."""
    row: dict[tuple[int, str], object] = {
        (0, "label"): label,
        (0, "players"): len(playtest.wins),
        (0, "games"): playtest.games,
        (0, "draws"): playtest.draws,
        (0, "unfinished"): playtest.unfinished,
        (0, "mean_moves"): round(playtest.mean_moves, 6),
        (0, "mean_turns"): round(playtest._turns.mean.value, 6),
        (0, "mean_branching"): round(playtest._branching.mean.value, 6),
        (0, "sample"): playtest._tally.details.games,
        (0, "seed"): playtest.seed,
        (0, "engine"): playtest.engine,
        (0, "seconds"): round(playtest.seconds, 6),
        (0, "partial"): str(playtest.partial).lower(),
    }

    def put(group: int, count: str, name: str, share: Share) -> None:
        row[group, f"{count}:{name}"] = share.count
        for part, number in share.as_dict().items():
            row[group, f"{count}_{part}:{name}"] = round(number, 6)

    for name, value in playtest.game.options.items():
        row[1, f"option:{name}"] = value if type(value) is int else option_text(value)
    for seat in playtest._seats:
        put(2, "wins", seat.name, seat.wins)
    for place, standing in enumerate(playtest._order, 1):
        put(3, "order", str(place), standing.wins)
    for agent in playtest._agents:
        put(4, "agent", agent.name, agent.wins)
    for usage in playtest._usages:
        put(5, "used", usage.action, usage.games)
    for name, spread in ("moves", playtest._lengths), ("turns", playtest._turns):
        for end, bound in zip(("low", "high"), spread.mean.interval or (None, None), strict=True):
            row[6, f"mean_{name}_{end}"] = bound and round(bound, 6)
    for whose, means in ("score", playtest._scores), ("agent_score", playtest._agent_scores):
        for name, mean in means.items():
            for part, number in mean.as_dict().items():
                row[7, f"{whose}_{part}:{name}"] = number and round(number, 6)
    for card in playtest._cards:
        row[8, f"card_per_game:{card.card}"] = round(card.per_game, 6)
        put(8, "card_played", card.card, card.games)
        for whose, wins in ("player", card.player_wins), ("holder", card.holder_wins):
            if wins.total:
                put(8, f"card_{whose}_wins", card.card, wins)
    for rung in playtest._ladder:
        if rung.standing.wins.total:
            put(9, "ladder", str(rung.simulations), rung.standing.wins)
    return row


def _inert(text: str) -> str:
    """Text that no spreadsheet takes for a formula, even one that splits cells at semicolons."""
    parts = printable(text).replace("\n", " ").split(";")
    return ";".join(f"'{part}" if _starts_formula(part) else part for part in parts)


def _starts_formula(text: str) -> bool:
    return unicodedata.normalize("NFKC", text).lstrip(' "').startswith(("=", "+", "-", "@"))
