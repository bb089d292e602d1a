"""Playtests in the terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from rulerun.cli.output import say
from rulerun.diagnostics import printable
from rulerun.playtest import Playtest, compare, tables
from rulerun.playtest.tables import Table

_GAP = "  "
_WIDEST = 100


def show_playtest(playtest: Playtest) -> None:
    say(f"{playtest.label}: {tables.describe(playtest)}")
    if playtest.partial:
        say("PARTIAL: interrupted, so this covers only the games that were complete.")
    if not playtest.games:
        return
    others = (tables.lengths(playtest), tables.actions(playtest), tables.endings(playtest))
    for table in (*(table for _, table in tables.wins(playtest)), *others):
        _show_table(table)
    _show_findings(playtest.findings())
    _show_speed([playtest])


def show_comparison(playtests: Sequence[Playtest], labels: Sequence[str], partial: bool) -> None:
    names = ", ".join(dict.fromkeys(playtest.game.name for playtest in playtests))
    say(f"{names}: {tables.describe(playtests[0])}")
    if partial:
        say("PARTIAL: interrupted, so this covers only the games that were complete.")
    comparison = compare(playtests, labels)
    _show_table(tables.side_by_side(comparison, playtests))
    _show_findings(comparison.findings())
    _show_speed(playtests)


def _show_findings(sentences: Sequence[str]) -> None:
    say()
    for sentence in sentences:
        say(textwrap.fill(sentence, _width(), initial_indent="- ", subsequent_indent="  "))


def _show_speed(playtests: Sequence[Playtest]) -> None:
    games, seconds = sum(p.games for p in playtests), sum(p.seconds for p in playtests)
    engines = " and ".join(sorted({playtest.engine for playtest in playtests}))
    rate = games / max(seconds, 1e-9)
    speed = f"{rate:,.0f}" if rate >= 10 else f"{rate:.2f}"
    say(f"\n{seconds:.2f} s on the {engines} engine, {speed} games a second")


def _show_table(table: Table) -> None:
    if not table.rows:
        return
    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for columns in _blocks(widths):
        say()
        for row in rows:
            name = row[0] + " " * (widths[0] - cell_len(row[0]))
            figures = (" " * (widths[at] - cell_len(row[at])) + row[at] for at in columns)
            say(_GAP.join((name, *figures)).rstrip())
    if table.note:
        say(textwrap.fill(table.note, _width()))


def _blocks(widths: Sequence[int]) -> Iterator[list[int]]:
    """The columns of figures, in as many groups as it takes to fit the screen."""
    block: list[int] = []
    for column in range(1, len(widths)):
        wide = widths[0] + sum(len(_GAP) + widths[at] for at in (*block, column))
        if wide > _width() and len(block) > 1:
            yield block
            block = []
        block.append(column)
    yield block


def _width() -> int:
    return max(40, shutil.get_terminal_size().columns) if sys.stdout.isatty() else _WIDEST
