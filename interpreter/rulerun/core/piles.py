"""What lies on a cell, and in which order."""

from dataclasses import dataclass

from rulerun.core.program import Layer, Position, Program, value


@dataclass(frozen=True)
class Pile:
    """Pieces of one kind and owner that lie on top of one another."""

    layer: Layer
    count: int


def piles_on(program: Program, position: Position, bit: int) -> list[Pile]:
    """From the bottom: kinds in the order of the file, and each kind's owners in seat order."""
    return [
        Pile(layer, layer.height(position, bit))
        for layer in program.layers
        if value(position, layer.planes[0]) >> bit & 1
    ]
