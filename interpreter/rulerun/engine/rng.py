"""The one random generator that every engine shares, so that a seed repeats its game anywhere.

It is Wang Yi's wyrand: a 64-bit counter, scrambled by one wide multiplication.
"""

import os

INCREMENT = 0xA0761D6478BD642F
SCRAMBLE = 0xE7037ED1A0B428DB
_WORD = (1 << 64) - 1


class Rng:
    __slots__ = ("state",)

    def __init__(self, state: int) -> None:
        self.state = state & _WORD

    def draw(self) -> int:
        """The next 64 bits."""
        self.state = state = (self.state + INCREMENT) & _WORD
        product = state * (state ^ SCRAMBLE)
        return (product >> 64) ^ (product & _WORD)

    def below(self, bound: int) -> int:
        """A number from 0 to `bound - 1`. It takes exactly one draw, even if `bound` is 1."""
        return self.draw() * bound >> 64

    def after(self, draws: int) -> "Rng":
        """A copy that has already made so many more draws."""
        return Rng(self.state + draws * INCREMENT)


def stream(seed: int, game_number: int) -> Rng:
    """The generator of one game of a run. It does not depend on the games before it."""
    return Rng(Rng(Rng(seed).draw() ^ game_number).draw())


def fresh_seed(is_secret: bool = False) -> int:
    """A seed that is short enough to type again.

    One that `is_secret` is too long to find by trying all, and still a whole number to JavaScript.
    """
    return int.from_bytes(os.urandom(8)) >> 64 - (53 if is_secret else 32)
