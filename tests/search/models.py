"""Networks for tests, which are the same however busy the machine is."""

from dataclasses import replace
from functools import cache
from itertools import count
from unittest import mock

import numpy as np

from rulerun.play import internal
from rulerun.search.learning.model import untrained
from rulerun.search.learning.practice import practise
from rulerun.search.runner import Runner

CLIMB = """
language: 1
name: Climb
players: [one, two]
move_limit: 200
variables: {height: {per: player, start: 0, range: 0..30}}
turn:
  play:
    climb: {do: add 1 to my height}
    fall: {do: set my height to 0}
end: if my height is 30 then I win
"""


def counted_clock():
    """Each look at it takes a millisecond."""
    ticks = count()
    return mock.patch.object(Runner, "now", lambda self: next(ticks) / 1000)


@cache
def random_model(game):
    model = untrained(Runner(internal.engine(game), "native"), 1)
    rows = np.random.default_rng(1).normal(0, 0.1, model.rows.shape)
    return replace(model, rows=rows.astype(np.float32))


@cache
def taught(game, rounds):
    model = untrained(Runner(internal.engine(game), "native"), 1)
    with counted_clock():
        for number in range(rounds):
            lesson = practise(game, model, number, 0.025, 0.05 * (1 - number / rounds))
            model = replace(model, rows=lesson.rows)
    return model
