"""Figures and rules as people read them."""

from collections.abc import Iterable

from rulerun.diagnostics import Span
from rulerun.playtest.statistics import Share

UNSETTLED = "Luck could still explain that: play more games."

_RULE_WIDTH = 72


def percent(share: float) -> str:
    """Never 0% for what happened, nor 100% for what did not always."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def interval(share: Share) -> str:
    low, high = share.interval
    return f"{percent(low)} to {percent(high)}"


def estimate(share: Share) -> str:
    return f"{percent(share.value)} ({interval(share)})"


def rule_text(span: Span, rules: Iterable[Span]) -> str:
    """The line that a rule starts on, without list mark or comment, unless others share it."""
    line = span.source.text.split("\n")[span.line - 1]
    text = line.partition(" #")[0].strip().removeprefix("- ")
    if any(each != span and (each.source, each.line) == (span.source, span.line) for each in rules):
        text = " ".join(span.text.split())
    return text if len(text) <= _RULE_WIDTH else f"{text[: _RULE_WIDTH - 3]}..."
