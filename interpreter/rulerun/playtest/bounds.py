"""What a figure should be, as balance tests and the tuner's targets write it."""

import re
from dataclasses import dataclass
from fractions import Fraction

_NUMBER = r"([0-9]{1,12}(?:\.[0-9]{1,12})?)"


class WrongBounds(ValueError):
    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


@dataclass(frozen=True)
class Bounds:
    """Both ends are allowed. A share is in percent."""

    low: Fraction
    high: Fraction | None

    def hold(self, found: Fraction) -> bool:
        return self.low <= found and (self.high is None or found <= self.high)


def read_bounds(written: str, unit: str) -> Bounds:
    """`at most 60`, `at least 40`, `40..60` or exactly `50`, with `%` if that is the `unit`."""
    text, number = " ".join(written.split()), f"{_NUMBER} ?{unit}"
    if found := re.fullmatch(f"at most {number}", text):
        bounds = Bounds(Fraction(0), Fraction(found[1]))
    elif found := re.fullmatch(f"at least {number}", text):
        bounds = Bounds(Fraction(found[1]), None)
    elif found := re.fullmatch(rf"{_NUMBER} ?(?:{unit})? ?\.\. ?{number}", text):
        bounds = Bounds(Fraction(found[1]), Fraction(found[2]))
    elif found := re.fullmatch(number, text):
        bounds = Bounds(Fraction(found[1]), Fraction(found[1]))
    else:
        hint = f"write `at most 60{unit}`, `at least 40{unit}` or `40{unit}..60{unit}`"
        raise WrongBounds(f"`{written}` is not a bound", hint)
    if bounds.high is not None and bounds.high < bounds.low:
        raise WrongBounds("nothing is in this range", "put the smaller end first")
    if unit and max(bounds.low, bounds.high or 0) > 100:
        raise WrongBounds("a share of the games cannot be over 100%")
    return bounds
