"""What a search sees of a game: positions and moves as words, and four calls.

The modules listed in `compiled.SEARCH_MODULES` are written once and run two ways: compiled by
Numba, with each kernel the address of machine code, or as they stand, with each kernel a function
over the reference engine. So their functions use only numbers, arrays and named tuples, allocate
nothing, and let no integer overflow except in `times`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulerun.engine.native.abi import FAULT, SEATS_MASK, STAGE_MASK, WINNERS_SHIFT

Words: TypeAlias = NDArray[np.int64]
Numbers: TypeAlias = NDArray[np.int32]
Records: TypeAlias = NDArray[Any]
Kernel: TypeAlias = int | Callable[..., int]

CHANCE = -1
NONE = -1


class Kernels(NamedTuple):
    """`movers[stage]` is a seat or `CHANCE`. `scene` takes the evidence of a fault."""

    moves: Kernel
    tally: Kernel
    apply: Kernel
    playout: Kernel
    movers: Words
    scene: Words


class MoveFaulted(Exception):
    """`Kernels.scene` holds the move, a spare word, then the position."""


class PlayoutFaulted(Exception):
    """`Kernels.scene` holds the generator's state, the move limit, then the position."""


def call(kernel: Kernel, arguments: tuple[Words | int, ...]) -> int:
    """Compiled, this is a C call that passes each array as a pointer."""
    assert callable(kernel)
    return kernel(*arguments)


def times(left: int, right: int) -> int:
    """The low 63 bits of a product."""
    return int(left) * int(right) & 0x7FFF_FFFF_FFFF_FFFF


def prefetch(row: Words) -> None:
    """Compiled, this asks the processor to start loading the row."""


def scramble(word: int) -> int:
    """A number from 0 up, each of whose bits depends on all of the word's."""
    word = times(word ^ (word >> 32 & 0xFFFF_FFFF), 0x5851_F42D_4C95_7F2D)
    word = times(word ^ word >> 29, 0x2545_F491_4F6C_DD1D)
    return word ^ word >> 32


def digest(position: Words) -> int:
    mixed = 0
    for i in range(len(position)):
        mixed = scramble(mixed ^ position[i])
    return mixed


def same(left: Words, right: Words) -> bool:
    difference = 0
    for i in range(len(left)):
        difference |= left[i] ^ right[i]
    return difference == 0


def copy(source: Words, target: Words) -> None:
    for i in range(len(source)):
        target[i] = source[i]


def find(index: Numbers, positions: Words, position: Words) -> int:
    """The place in a hash index that holds the position's row plus one, or else should.

    The index's length is a power of two, and it is never full.
    """
    last = len(index) - 1
    place = digest(position) & last
    while index[place] != 0 and not same(positions[index[place] - 1], position):
        place = (place + 1) & last
    return place


def stage_of(position: Words) -> int:
    return int(position[0] & STAGE_MASK) - 1


def is_over(position: Words) -> bool:
    return stage_of(position) < 0


def winners_of(position: Words) -> int:
    return int(position[0] >> WINNERS_SHIFT & SEATS_MASK)


def mover_of(game: Kernels, position: Words) -> int:
    return int(game.movers[stage_of(position)])


def list_moves(game: Kernels, position: Words, moves: Words, weights: Words) -> int:
    return call(game.moves, (position, moves, weights))


def count_moves(game: Kernels, position: Words) -> int:
    return call(game.tally, (position,))


def make_move(game: Kernels, position: Words, move: int, after: Words) -> None:
    if call(game.apply, (position, move, after)) == FAULT:
        game.scene[0] = move
        copy(position, game.scene[2:])
        raise MoveFaulted


def play_out(game: Kernels, position: Words, rng: Words, limit: int) -> int:
    """Plays at random, in place, and returns the number of moves made."""
    length = call(game.playout, (position, rng, limit))
    if length == FAULT:
        game.scene[0] = rng[0]
        game.scene[1] = limit
        copy(position, game.scene[2:])
        raise PlayoutFaulted
    return length
