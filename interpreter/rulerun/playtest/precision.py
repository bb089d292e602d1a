"""Playing until the intervals are narrow enough.

To stop at the first moment that they are would favour runs in which a rare result happened to be
rarer still. So the figures are looked at only a few times, and each share is taken to be the one
in its interval that needs the most games. The looks do not depend on how games are shared out.
"""

from collections.abc import Callable, Sequence

from rulerun.playtest import standings
from rulerun.playtest.plan import Plan
from rulerun.playtest.series import Series
from rulerun.playtest.statistics import Share, games_for_width
from rulerun.playtest.tally import Tally

NARROWEST = 0.00001  # which takes 38 billion games, within the limit of one playtest

_FIRST_LOOK = 32
_GROWTH = 4


def play_until(
    series: Series, width: float, most: int, progress: Callable[[int, int], None]
) -> bool:
    """Plays at most `most` games. False if it was called off first."""

    def report(done: int) -> None:
        progress(done, min(most, _needed(shares, width)))

    while True:
        shares = _shares(series.plan, series.tally)
        look = min(most, next_look(shares, width))
        if look <= series.tally.games:
            return True
        if not series.play_to(look, report):
            return False


def next_look(shares: Sequence[Share], width: float) -> int:
    """The number of games at which to look again; no more than were played, if those will do."""
    return min(_needed(shares, width), max(_FIRST_LOOK, _GROWTH * shares[0].total))


def widest(plan: Plan, tally: Tally) -> float:
    return max(high - low for low, high in (share.interval for share in _shares(plan, tally)))


def _needed(shares: Sequence[Share], width: float) -> int:
    intervals = (share.interval for share in shares)
    return max(games_for_width(width, min(max(0.5, low), high)) for low, high in intervals)


def _shares(plan: Plan, tally: Tally) -> list[Share]:
    tables = (standings.by_seat, standings.by_order, standings.by_agent)
    wins = [each.wins for table in tables for each in table(plan, tally)]
    return [*wins, Share(tally.draws, tally.games), Share(tally.unfinished, tally.games)]
