"""What lies on a cell, and in which order."""

from dataclasses import dataclass
from itertools import groupby

from rulerun.core.program import Layer, Position, Program, value


@dataclass(frozen=True)
class Pile:
    """Pieces of one kind and owner that lie on top of one another."""

    layer: Layer
    count: int


def piles_on(program: Program, position: Position, bit: int) -> list[Pile]:
    """From the bottom: kinds in the order of the file and owners in seat order, then the stack of
    ordered kinds as it lies."""
    piles = [
        Pile(layer, layer.height(position, bit))
        for layer in program.layers
        if not layer.top and value(position, layer.planes[0]) >> bit & 1
    ]
    ordered = program.stacks.on(position, bit) if program.stacks else ()
    return piles + [Pile(layer, len([*run])) for layer, run in groupby(ordered)]
