"""A position as a stack of planes, for a neural network."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import floor
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulerun.adapters.actions import cells_in_order
from rulerun.core.board import Board
from rulerun.core.ir import Slot
from rulerun.core.program import (
    OVER,
    Layer,
    Position,
    Program,
    Stacks,
    Variable,
    counter,
    stage_of,
    value,
)
from rulerun.play import Game, State, internal

_DEPTHS = 12  # of an ordered stack, from its top, that have planes of their own

# One number for the whole plane, or one for each cell in order.
_Reader: TypeAlias = Callable[[Position], float | list[float]]


def _places(board: Board) -> list[tuple[int, int]]:
    """The row and column of each cell in order."""
    cells = cells_in_order(board)
    if board.kind not in ("square", "hex"):
        return [(0, index) for index in range(len(cells))]
    grid = [cell for cell in cells if not cell.is_store]
    rows, columns = [cell.row - 1 for cell in grid], [cell.column - 1 for cell in grid]
    if board.has_edges:  # a grid twice as fine has room for them between the cells
        rows = [round(2 * cell.y) + 1 for cell in grid]
        columns = [round(2 * cell.x) + 1 for cell in grid]
    elif board.kind == "hex":
        # Slanting the rows puts a cell's six neighbours at the same six offsets everywhere.
        slants = [[floor(cell.x + lean * cell.row + 0.25) for cell in grid] for lean in (-0.5, 0.5)]
        slanted = min(slants, key=lambda xs: max(xs) - min(xs))
        leftmost = min(slanted)
        columns = [x - leftmost for x in slanted]
    height, width = max(rows) + 1, max(columns) + 1
    stores = [(height + n // width, n % width) for n in range(len(cells) - len(grid))]
    return [*zip(rows, columns, strict=True), *stores]


def _scaled(number: int, slot: Slot) -> float:
    return (number - slot.low) / max(1, slot.high - slot.low)


def _heights(layer: Layer, bits: list[int], position: Position) -> list[float]:
    return [layer.height(position, bit) / layer.capacity for bit in bits]


def _variable(
    program: Program, variable: Variable, bits: list[int]
) -> Iterator[tuple[str, _Reader]]:
    slot, name = variable.slot, _owned(program, variable.name, variable.owner)
    if slot.shape == "counters":
        yield name, lambda position: [_scaled(counter(position, slot, bit), slot) for bit in bits]
    elif slot.shape == "set":
        yield name, lambda position: [value(position, slot) >> bit & 1 for bit in bits]
    elif variable.sort == "cell":
        yield name, lambda position: [value(position, slot) == bit for bit in bits]
    elif variable.sort in ("player", "direction", "kind"):
        words = {"player": program.players, "kind": program.kinds}.get(
            variable.sort, program.directions
        )
        for index, word in enumerate(words):
            yield f"{name} is {word}", partial(_holds, slot, index)
    else:
        yield name, lambda position: _scaled(value(position, slot), slot)


def _fixed(values: list[float], position: Position) -> list[float]:
    return values


def _lies_under(
    stacks: Stacks, layer: Layer, depth: int, bits: list[int], position: Position
) -> list[float]:
    return [stacks.on(position, bit)[::-1][depth : depth + 1] == [layer] for bit in bits]


def _repeated(slot: Slot, position: Position) -> float:
    return 1 - 1 / value(position, slot)


def _holds(slot: Slot, wanted: int, position: Position) -> float:
    return value(position, slot) == wanted


def _is_set(slot: Slot, position: Position) -> float:
    return value(position, slot) != 0


def _among(stages: Sequence[int], position: Position) -> float:
    return stage_of(position) != OVER and stage_of(position) in stages


def _owned(program: Program, name: str, owner: int | None) -> str:
    return name if owner is None else f"{name} of {program.players[owner]}"


def _readers(program: Program) -> Iterator[tuple[str, _Reader]]:
    bits = [cell.bit for cell in cells_in_order(program.board)]
    parts = [cell.part for cell in cells_in_order(program.board)]
    for part in ("cell", "edge", "corner") if program.board.has_edges else ("cell",):
        yield f"{part}s", partial(_fixed, [float(each == part) for each in parts])
    for layer in program.layers:
        yield _owned(program, layer.kind, layer.owner), partial(_heights, layer, bits)
    if stacks := program.stacks:
        for depth, layer in product(range(min(stacks.capacity, _DEPTHS)), stacks.layers):
            name = f"{_owned(program, layer.kind, layer.owner)} under {depth}"
            yield name, partial(_lies_under, stacks, layer, depth, bits)
    if program.repetitions:
        yield "repetitions", partial(_repeated, program.repetitions)
    for variable in program.variables:
        yield from _variable(program, variable, bits)
    for name, slot in zip(program.players, program.out, strict=False):
        yield f"{name} is out", partial(_is_set, slot)
    stages = list(enumerate(program.stages))
    for phase in dict.fromkeys(s.phase for s in program.stages if s.player is not None):
        indexes = [i for i, s in stages if s.phase == phase and s.player is not None]
        yield f"phase {phase}", partial(_among, indexes)
    for seat, name in enumerate(program.players):
        yield f"turn of {name}", partial(_among, [i for i, s in stages if s.player == seat])


class Planes:
    """Observations of `shape` (planes, rows, columns), each value from 0 to 1.

    `names` says what each plane holds, and `places` gives the row and column of each cell.
    """

    def __init__(self, game: Game) -> None:
        program = internal.program(game)
        names, self._readers = zip(*_readers(program), strict=True)
        self._game = game
        self.names: tuple[str, ...] = (*names, *(f"seen by {name}" for name in game.players))
        places = _places(program.board)
        cells = cells_in_order(program.board)
        self.places = {cell.name: place for cell, place in zip(cells, places, strict=True)}
        self._rows = np.array([row for row, _ in places], dtype=np.intp)
        self._columns = np.array([column for _, column in places], dtype=np.intp)
        height, width = int(self._rows.max(initial=0)) + 1, int(self._columns.max(initial=0)) + 1
        self.shape = (len(self.names), height, width)

    def __reduce__(self) -> tuple[type["Planes"], tuple[Game]]:
        return Planes, (self._game,)

    def observe(self, state: State, player: str) -> NDArray[np.float32]:
        """Everyone sees the same, but for the last planes, which say who is looking."""
        planes = np.zeros(self.shape, dtype=np.float32)
        for plane, read in zip(planes, self._readers, strict=False):
            values = read(internal.visible_position(state))
            if isinstance(values, list):
                plane[self._rows, self._columns] = values
            elif values:
                plane.fill(values)
        planes[len(self._readers) + self._game.players.index(player)] = 1
        return planes
