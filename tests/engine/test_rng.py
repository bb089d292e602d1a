"""The random generator."""

from collections import Counter

from rulerun.engine.rng import Rng, stream


def test_draws_are_those_of_wyrand():
    """The values are from wyrand written in C, with an `unsigned __int128` product."""
    rng = Rng(42)
    assert [rng.draw() for _ in range(3)] == [
        0xAE4A7CBFDDA9B434,
        0xE9CC09D33D38D9D2,
        0xCB5756512B93433A,
    ]


def test_every_bound_takes_one_draw():
    rng = Rng(2**64 - 1)
    assert rng.below(1) == 0
    assert rng.below(2**70) < 2**70
    assert rng.state == Rng(2**64 - 1).after(2).state


def test_neighbouring_seeds_and_games_have_streams_of_their_own():
    rngs = [stream(seed, number) for seed in range(-20, 40) for number in range(60)]
    draws = [rng.draw() for rng in rngs for _ in range(3)]
    assert len(set(draws)) == len(draws)


def test_the_first_throws_of_neighbouring_games_are_even_and_independent():
    throws = [stream(1, number).below(6) for number in range(20_000)]
    pairs = Counter(zip(throws[::2], throws[1::2], strict=True))
    assert len(pairs) == 36
    # 66.6 is the chi-squared value that 35 degrees of freedom pass once in a thousand times.
    even = pairs.total() / 36
    assert sum((count - even) ** 2 / even for count in pairs.values()) < 66.6
