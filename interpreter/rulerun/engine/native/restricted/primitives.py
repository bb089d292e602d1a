"""What restricted Python can do that Python cannot, with the meaning that each has uncompiled."""

from collections.abc import Callable
from typing import TypeAlias

# The address of a C function from words and pointers to a word, or uncompiled its stand-in.
CFunction: TypeAlias = int | Callable[..., int]


def call(function: CFunction, *arguments: object) -> int:
    """Compiled, this passes each array as a pointer."""
    assert callable(function)
    return function(*arguments)


def bit_count(word: int) -> int:
    """How many of a word's 64 bits are set."""
    return (int(word) & 0xFFFF_FFFF_FFFF_FFFF).bit_count()


def prefetch(array: object) -> None:
    """Compiled, this asks the processor to start loading the array's first items."""
