"""Intervals and tests, which keep luck from being reported as a finding."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil, erfc, sqrt
from statistics import NormalDist

# The chance of any false claim in one table, and of the truth lying outside one interval.
RISK = 0.05
_Z = NormalDist().inv_cdf(1 - RISK / 2)

# With less than this, the normal curve is no guide, and nothing is claimed.
FEWEST_FOR_A_MEAN = 30
_LEAST_VARIANCE = 2.5

_BARS = 40


@dataclass(frozen=True)
class Share:
    """`count` games out of `total`."""

    count: int
    total: int

    @property
    def value(self) -> float:
        return self.count / self.total if self.total else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which holds up in small samples and near 0 and 1."""
        widened = self.total + _Z**2
        centre = (self.count + _Z**2 / 2) / widened
        reach = _Z * sqrt(self.count * (1 - self.value) + _Z**2 / 4) / widened
        return (
            centre - reach if self.count else 0.0,
            centre + reach if self.count < self.total else 1.0,
        )

    def as_dict(self) -> dict[str, float]:
        low, high = self.interval
        return {"share": self.value, "low": low, "high": high}


@dataclass(frozen=True)
class Mean:
    """The mean and standard deviation of something measured once in each of `total` games."""

    value: float
    deviation: float
    total: int

    @staticmethod
    def of(counts: Iterable[tuple[float, int]]) -> "Mean":
        """From pairs of a value and the games that had it."""
        pairs = sorted(counts)  # sums of floats depend on their order
        total = sum(games for _, games in pairs)
        mean = sum(value * games for value, games in pairs) / max(total, 1)
        squares = sum((value - mean) ** 2 * games for value, games in pairs)
        return Mean(mean, sqrt(squares / max(total - 1, 1)), total)

    @staticmethod
    def of_sums(values: int, squares: int, total: int, unit: int = 1) -> "Mean":
        """From the sums of some whole numbers and of their squares, in multiples of `unit`."""
        variance = (total * squares - values**2) / (total * max(total - 1, 1))
        return Mean(values / total / unit, sqrt(variance) / unit, total)

    @property
    def error(self) -> float:
        return self.deviation / sqrt(max(self.total, 1))

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.total < FEWEST_FOR_A_MEAN:
            return None
        return self.value - _Z * self.error, self.value + _Z * self.error

    def as_dict(self) -> dict[str, float | None]:
        low, high = self.interval or (None, None)
        return {"mean": self.value, "deviation": self.deviation, "low": low, "high": high}


@dataclass(frozen=True)
class Distribution:
    """How many games had each length."""

    counts: Mapping[int, int]

    @property
    def mean(self) -> Mean:
        return Mean.of(self.counts.items())

    def quantile(self, percent: int) -> int:
        """The least length that this share of the games does not exceed."""
        lengths = sorted(self.counts)
        if not lengths:
            return 0
        reached = list(accumulate(100 * self.counts[length] for length in lengths))
        return lengths[bisect_left(reached, reached[-1] // 100 * percent)]

    def histogram(self) -> list[tuple[int, int, int]]:
        """Equal bars, as first length, last length and games."""
        if not self.counts:
            return []
        least, most = min(self.counts), max(self.counts)
        width = (most - least) // _BARS + 1
        width += width % 2 * (width > 1)  # or games that favour odd lengths would look like a comb
        bars: Counter[int] = Counter()
        for length, games in self.counts.items():
            bars[length - (length - least) % width] += games
        return [(start, start + width - 1, bars[start]) for start in range(least, most + 1, width)]

    def as_dict(self) -> dict[str, object]:
        mean = self.mean
        return {
            "mean": mean.value,
            "deviation": mean.deviation,
            "shortest": self.quantile(0),
            "median": self.quantile(50),
            "longest": self.quantile(100),
            "percentiles": {str(percent): self.quantile(percent) for percent in (5, 25, 75, 95)},
            "histogram": [list(bar) for bar in self.histogram()],
        }


def games_for_width(width: float, share: float) -> int:
    """Enough games for an interval to be this narrow, if it holds no share nearer to a half."""
    return ceil(share * (1 - share) * (2 * _Z / width) ** 2)


def luck_of_gap(one: Share | Mean, other: Share | Mean, *, independent: bool) -> float:
    """The p-value: how likely a gap this wide is, if the two are truly equal.

    Runs from one seed share their draws, and may move together or oppositely. Their errors are
    then added outright, which bounds the error of the gap whatever the correlation.
    """
    gap = abs(one.value - other.value)
    if isinstance(one, Share) and isinstance(other, Share):
        if not (one.total and other.total):
            return 1.0
        pooled = (one.count + other.count) / (one.total + other.total)
        errors = [sqrt(pooled * (1 - pooled) / share.total) for share in (one, other)]
        gap -= (1 / one.total + 1 / other.total) / 2  # counts are whole numbers
    else:
        assert isinstance(one, Mean) and isinstance(other, Mean)
        if min(one.total, other.total) < FEWEST_FOR_A_MEAN:
            return 1.0
        errors = [one.error, other.error]
    return _two_sided(gap, sqrt(sum(e**2 for e in errors)) if independent else sum(errors))


def luck_of_surplus(surplus: float, variance: float) -> float:
    """The p-value of a count that lies `surplus` away from what fair play would give."""
    if variance < _LEAST_VARIANCE:
        return 1.0
    return _two_sided(abs(surplus) - 0.5, sqrt(variance))


def _two_sided(gap: float, error: float) -> float:
    if gap <= 0:
        return 1.0
    return erfc(gap / error / sqrt(2)) if error else 0.0


def supported(p_values: Sequence[float]) -> list[bool]:
    """Holm's method: which claims stand, with at most `RISK` of even one being false."""
    verdicts = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > RISK / (len(p_values) - rank):
            break
        verdicts[index] = True
    return verdicts
