"""Values in generated code, with what is known of them while it is written."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Set:
    """`may` has every bit that can be set. Those that are not cells are litter, and mean nothing.

    Leaving litter on the unused bits between rows saves a mask at most steps. `cell` is given if
    the set is that one cell, or empty for `NOWHERE`.
    """

    ref: str
    may: int
    cell: "Number | None" = None


@dataclass(frozen=True)
class Number:
    """A word, with any other forms of it that came for free. LLVM drops those that go unused.

    `flag` is a truth as one bit, and `single` a cell as a set. `is_bit` says that the number was
    found among the bits of a set, so that it is a safe index whatever the rules say.
    """

    ref: str
    flag: str | None = None
    single: str | None = None
    is_bit: bool = False


Value: TypeAlias = Number | Set


def moved(value: Value, ref: str) -> Value:
    """The value as read back from memory."""
    return Set(ref, value.may) if isinstance(value, Set) else Number(ref)
