import random
import statistics
from collections import Counter
from math import comb

import pytest

from rulerun.playtest.statistics import (
    Distribution,
    Mean,
    Share,
    luck_of_gap,
    luck_of_surplus,
    supported,
)
from rulerun.playtest.wording import percent


def binomial(count, total, chance):
    return comb(total, count) * chance**count * (1 - chance) ** (total - count)


@pytest.mark.parametrize(("count", "total"), [(81, 263), (15, 148), (1, 29), (999, 1000)])
def test_each_end_of_an_interval_is_1_96_of_its_own_errors_from_the_share(count, total):
    low, high = Share(count, total).interval
    assert low < count / total < high
    for end in (low, high):
        errors = abs(count / total - end) / (end * (1 - end) / total) ** 0.5
        assert errors == pytest.approx(1.959964)


def test_intervals_at_the_edges():
    assert Share(0, 20).interval == (0, pytest.approx(3.841459 / 23.841459))
    assert Share(20, 20).interval == (pytest.approx(20 / 23.841459), 1)
    assert Share(0, 0).interval == (0, 1)


def test_a_spread_agrees_with_the_standard_library():
    rng = random.Random(1)
    lengths = [rng.randrange(3, 500) for _ in range(1001)]
    spread = Distribution(Counter(lengths))
    assert spread.mean.value == pytest.approx(statistics.mean(lengths))
    assert spread.mean.deviation == pytest.approx(statistics.stdev(lengths))
    quantiles = [spread.quantile(share) for share in (0, 50, 100)]
    assert quantiles == [min(lengths), statistics.median(lengths), max(lengths)]
    bars = spread.histogram()
    assert len(bars) <= 40
    assert sum(games for *_, games in bars) == 1001
    for first, last, games in bars:
        assert games == sum(first <= length <= last for length in lengths)


def test_a_mean_of_few_games_has_no_interval_and_proves_nothing():
    few, others = Mean.of([(5, 3)]), Mean.of([(9, 3)])
    assert few.interval is None
    assert luck_of_gap(few, others, independent=True) == 1


@pytest.mark.parametrize("total", [5, 20, 60])
@pytest.mark.parametrize("chance", [0.03, 0.2, 0.5])
def test_equal_shares_are_told_apart_at_most_once_in_twenty(total, chance):
    risk = sum(
        binomial(one, total, chance) * binomial(other, total, chance)
        for one in range(total + 1)
        for other in range(total + 1)
        if luck_of_gap(Share(one, total), Share(other, total), independent=True) <= 0.05
    )
    assert risk <= 0.05


def test_mirrored_runs_of_one_seed_are_told_apart_at_most_once_in_twenty():
    def risk(independent):
        return sum(
            binomial(wins, 400, 0.5)
            for wins in range(401)
            if luck_of_gap(Share(wins, 400), Share(400 - wins, 400), independent=independent) < 0.05
        )

    assert risk(independent=False) <= 0.05 < risk(independent=True)


def test_a_surplus_is_judged_as_by_the_exact_sign_test():
    exact = 2 * sum(binomial(wins, 100, 0.5) for wins in range(62, 101))
    assert luck_of_surplus(12, 25) == pytest.approx(exact, rel=0.03)
    assert luck_of_surplus(2, 1) == 1  # four wins out of four


def test_holm_stops_at_the_first_claim_that_fails():
    # The thresholds, from the smallest p-value up, are 0.0125, 0.0167, 0.025 and 0.05.
    assert supported([0.04, 0.012, 0.03, 0.016]) == [False, True, False, True]
    assert supported([0.04, 0.012, 0.02, 0.016]) == [True] * 4
    assert supported([0.02] * 4) == [False] * 4


def test_rounding_never_says_never_or_always():
    assert [percent(s) for s in (0, 1e-7, 0.5, 1 - 1e-7, 1)] == [
        "0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%",
    ]  # fmt: skip
