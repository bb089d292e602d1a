"""A position as a stack of planes, for a neural network."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import floor
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulerun.adapters.actions import cells_in_order
from rulerun.core.bits import bits as members
from rulerun.core.board import Board
from rulerun.core.ir import Slot
from rulerun.core.program import (
    OVER,
    Layer,
    Position,
    Program,
    Secret,
    Stacks,
    Variable,
    counter,
    stage_of,
    value,
)
from rulerun.core.secrets import unseen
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
    elif variable.sort in ("player", "direction", "kind", "trait"):
        names = {"player": program.players, "kind": program.kinds, "trait": program.deck.word_list}
        words = names.get(variable.sort, program.directions)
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


def _unseen(program: Program, secret: Secret, position: Position) -> float:
    count = unseen(program, position).get(secret, 0)
    if secret.kind == "variable":
        return count
    return count / program.deck.mask.bit_count() if secret.kind == "pile" else 1 - 1 / (1 + count)


def _card_readers(program: Program) -> Iterator[tuple[str, _Reader]]:
    """Each gives a number for each card in order."""
    cards = list(members(program.deck.mask))

    def read(held: Variable, position: Position) -> list[float]:
        found = value(position, held.slot)
        return [found == bit if held.sort == "card" else found >> bit & 1 for bit in cards]

    if cards:
        yield "cards", partial(_fixed, [1.0] * len(cards))
    for each in program.named:
        if each.sort in ("card", "cards") and each not in program.notes:
            yield _owned(program, each.name, each.owner), partial(read, each)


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
    if deals := [index for index, stage in enumerate(program.stages) if stage.is_deal]:
        yield "dealing", partial(_among, deals)
    if program.repetitions:
        yield "repetitions", partial(_repeated, program.repetitions)
    for variable in program.variables:
        if variable.sort != "card":
            yield from _variable(program, variable, bits)
    for secret in program.secrets:
        if secret.kind == "variable" or secret.counted:
            name = (
                secret.name
                if secret.kind == "store"
                else _owned(program, secret.name, secret.owner)
            )
            yield f"unseen {name}", partial(_unseen, program, secret)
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

    `names` says what each plane holds, and `places` gives the row and column of each cell and card.
    """

    def __init__(self, game: Game) -> None:
        program = internal.program(game)
        of_cells, of_cards = [*_readers(program)], [*_card_readers(program)]
        self._game = game
        names = (name for name, _ in of_cells + of_cards)
        self.names: tuple[str, ...] = (*names, *(f"seen by {name}" for name in game.players))
        places, cells = _places(program.board), cells_in_order(program.board)
        cards = [program.deck.cards[bit].name for bit in members(program.deck.mask)]
        height, width = (max((at[n] + 1 for at in places), default=0) for n in range(2))
        width = width or len(cards)
        spread = [(height + n // width, n % width) for n in range(len(cards))]
        self.places = dict(
            zip([*cards, *(cell.name for cell in cells)], spread + places, strict=True)
        )
        self._readers = [
            (read, tuple(np.array(where, np.intp).reshape(-1, 2).T))
            for readers, where in ((of_cells, places), (of_cards, spread))
            for _, read in readers
        ]
        self.shape = (
            len(self.names),
            spread[-1][0] + 1 if cards else max(height, 1),
            max(width, 1),
        )

    def __reduce__(self) -> tuple[type["Planes"], tuple[Game]]:
        return Planes, (self._game,)

    def observe(self, state: State, player: str) -> NDArray[np.float32]:
        """What the player sees. The last planes say who that is."""
        planes = np.zeros(self.shape, dtype=np.float32)
        seen = internal.visible_position(state.view(player))
        for plane, (read, places) in zip(planes, self._readers, strict=False):
            values = read(seen)
            if isinstance(values, list):
                plane[places] = values
            elif values:
                plane.fill(values)
        planes[len(self._readers) + self._game.players.index(player)] = 1
        return planes
