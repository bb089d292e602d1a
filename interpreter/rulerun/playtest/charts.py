"""The report's charts, drawn by Matplotlib as SVG."""

import io
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from rulerun.diagnostics import printable
from rulerun.playtest.comparison import EDGE, Measure
from rulerun.playtest.standings import Standing
from rulerun.playtest.statistics import Distribution
from rulerun.playtest.wording import percent

PLAIN = "#5b7fa6"
_INK, _FAINT, _MARKED = "#24272c", "#d9dce1", "#c8501e"
_HALO = [withStroke(linewidth=2.4, foreground="white")]  # a bar may be as dark as the ink
_WIDTH = 4.6  # inches
_LONGEST_LABEL = 34

_STYLE = {
    "axes.edgecolor": _FAINT,
    "axes.labelcolor": _INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "font.size": 9,
    "grid.color": "#eceef1",
    "svg.fonttype": "none",  # the browser has fonts for every script
    "svg.hashsalt": "rulerun",  # the same figures give the same page
    "text.color": _INK,
    "text.parse_math": False,  # a name may hold dollar signs
    "xtick.color": _FAINT,
    "xtick.labelcolor": _INK,
    "ytick.color": _FAINT,
    "ytick.labelcolor": _INK,
}

_lock = threading.Lock()  # Matplotlib's style is global


def shares(standings: Sequence[Standing], colours: Sequence[str], *, even: bool) -> str:
    """Bars with their intervals. `even` adds a line at the share that all would have if fair."""
    with _axes(0.75 + 0.36 * len(standings)) as axes:
        highest = max(each.wins.interval[1] for each in standings)
        for row, (standing, colour) in enumerate(zip(standings, colours, strict=True)):
            low, high = standing.wins.interval
            axes.barh(row, standing.wins.value, 0.62, color=colour, edgecolor="#00000055", lw=0.6)
            axes.plot((low, high), (row, row), "|-", color=_INK, lw=1.1, path_effects=_HALO)
            axes.text(highest * 1.04, row, percent(standing.wins.value), va="center")
        if even:
            axes.axvline(standings[0].even_share, color=_INK, ls=":", lw=1)
        axes.set_xlim(0, highest * 1.18)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.set_xticks([tick for tick in axes.get_xticks() if 0 <= tick <= min(1, highest * 1.18)])
        _name_rows(axes, [each.name for each in standings])
        return _svg(axes)


def histogram(spread: Distribution, unit: str) -> str:
    with _axes(2.3) as axes:
        bars = spread.histogram()
        total, width = sum(games for *_, games in bars), bars[0][1] - bars[0][0] + 1
        centres = [(first + last) / 2 for first, last, _ in bars]
        axes.bar(centres, [games / total for *_, games in bars], width * 0.88, color=PLAIN)
        axes.axvline(spread.mean.value, color=_INK, ls=":", lw=1)
        if len(bars) < 5:
            axes.set_xlim(max(-0.5, centres[0] - 2.5), centres[-1] + 2.5)
        axes.set_xlabel(f"{unit} (dotted: the mean, {spread.mean.value:,.1f})")
        axes.set_ylabel("games")
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        return _svg(axes)


def across(measure: Measure, labels: Sequence[str]) -> str:
    """One measure for every variant, with its interval. Those that differ stand out."""
    with _axes(0.6 + 0.27 * len(labels)) as axes:
        for row, figure in enumerate(measure.figures):
            if figure is not None:
                colour, marker = (_MARKED, "D") if figure.differs else (PLAIN, "o")
                if bounds := figure.measured.interval:
                    axes.plot(bounds, (row, row), color=colour, lw=1.6)
                axes.plot(figure.measured.value, row, marker, color=colour, markersize=5)
        if base := measure.figures[0]:
            axes.axvline(base.measured.value, color=PLAIN, ls=":", lw=1)
        if measure.name == EDGE:
            axes.axvline(0, color=_INK, lw=0.6)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        if measure.kind == "share":
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        _name_rows(axes, labels)
        return _svg(axes)


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    half = _LONGEST_LABEL // 2
    short = [n if len(n) <= _LONGEST_LABEL else f"{n[: half - 1]}…{n[-half:]}" for n in names]
    axes.set_yticks(range(len(names)), [printable(name) for name in short])
    axes.set_ylim(len(names) - 0.45, -0.55)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


@contextmanager
def _axes(height: float) -> Iterator[Axes]:
    with _lock, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure((_WIDTH, height), layout="constrained").subplots()


def _svg(axes: Axes) -> str:
    figure, text = axes.figure, io.StringIO()
    assert isinstance(figure, Figure)
    figure.savefig(text, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    return text.getvalue()
