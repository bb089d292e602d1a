import shlex

import numpy as np
import pytest

import rulerun as library
from rulerun.playtest.precision import next_look
from rulerun.playtest.statistics import Share
from tests.cli.commands import rulerun
from tests.playtest.runs import TOSS, figures, game


@pytest.mark.parametrize("chance", [0.005, 0.02, 0.1, 0.3, 0.5])
def test_intervals_still_hold_the_truth_when_their_width_ends_the_run(chance):
    rng, held = np.random.default_rng(1), 0
    for _ in range(2000):
        share = Share(0, 0)
        while (look := next_look([share], 0.02)) > share.total:
            share = Share(share.count + int(rng.binomial(look - share.total, chance)), look)
        low, high = share.interval
        assert high - low <= 0.02
        held += low <= chance <= high
    assert held / 2000 > 0.935  # three standard errors below 95%


def test_a_run_stops_near_the_textbook_number_of_games():
    played = library.simulate(game(TOSS, odds=3), until=0.02, seed=1, sample=0)
    needed = 0.8 * 0.2 * (2 * 1.96 / 0.02) ** 2  # the first mover wins 1 / (2 - 3/4)
    assert 0.95 * needed < played.games < 1.15 * needed
    assert not played.partial
    found = figures(played)
    assert found.pop("until")["widest"] <= 0.02
    assert found == figures(library.simulate(game(TOSS, odds=3), played.games, seed=1, sample=0))


def test_where_it_stops_does_not_depend_on_the_threads():
    one, many = (library.simulate(game(TOSS), until=0.05, seed=2, jobs=n) for n in (1, 5))
    assert figures(one) == figures(many)


def test_each_variant_stops_by_itself_or_at_the_limit():
    line = f"simulate {shlex.quote(TOSS)} --sweep odds=4,1 --until 2% --games 3000 --seed 1"
    certain, close = rulerun(f"{line} --format json").json["results"]
    assert certain["games"] < 600
    assert (close["games"], close["partial"]) == (3000, False)
    assert "`odds=1`: After 3,000 games the widest interval is still 3.5" in rulerun(line).out


@pytest.mark.parametrize("width", ["0%", "100%", "1", "0.01", "-1%", "nan%", "0.00001%"])
def test_a_wrong_width(width):
    done = rulerun(f"simulate sputnik --until={width}")
    assert done.status == 2
    assert "is not a width such as 1%" in done.err


@pytest.mark.parametrize("width", [0, 1, "1%", float("nan")])
def test_a_wrong_width_from_python(width):
    with pytest.raises(ValueError, match="until must be a width"):
        library.simulate(game(TOSS), until=width)
