"""A board or a deck at full size, on as many sheets of paper as it needs."""

from dataclasses import dataclass
from math import ceil
from typing import TypeAlias

Box: TypeAlias = tuple[float, float, float, float]

# In millimetres. This area fits both A4 and US Letter inside the page's margins.
_WIDTH, _HEIGHT = 184, 240
_SMALLEST_CELL, _LARGEST_CELL = 20, 35
CARD_HEIGHT = 79  # three rows to a sheet


@dataclass(frozen=True)
class Sheet:
    """`window` is the part of the picture that it shows; `width` and `height` are millimetres."""

    row: int
    column: int
    window: Box
    width: float
    height: float


def cell_size_for(box: Box) -> float:
    """As large as fits one sheet, but never too small for a coin or a counter."""
    fitting = int(100 * min(_WIDTH / box[2], _HEIGHT / box[3]))
    return max(_SMALLEST_CELL, min(_LARGEST_CELL, fitting))


def turned(box: Box) -> Box:
    """Where the picture lies after a quarter turn clockwise."""
    left, top, width, height = box
    return -top - height, left, height, width


def is_better_turned(box: Box, cell_size: float | None) -> bool:
    """Whether the board takes fewer sheets on its side."""
    upright, sideways = (sheets(b, cell_size or cell_size_for(b)) for b in (box, turned(box)))
    return len(sideways) < len(upright)


def sheets(box: Box, cell_size: float) -> list[Sheet]:
    left, top, width, height = box
    scale = cell_size / 100
    columns, rows = ceil(width * scale / _WIDTH), ceil(height * scale / _HEIGHT)
    across, down = width / columns, height / rows
    return [
        Sheet(
            row + 1,
            column + 1,
            (left + column * across, top + row * down, across, down),
            across * scale,
            down * scale,
        )
        for row in range(rows)
        for column in range(columns)
    ]


def card_sheets(pictures: list[str], shape: float) -> list[list[str]]:
    """Cards of `CARD_HEIGHT`, which are `shape` times as wide, as many to a sheet as fit."""
    most = int(_WIDTH / (shape * CARD_HEIGHT)) * int(_HEIGHT / CARD_HEIGHT)
    return [pictures[at : at + most] for at in range(0, len(pictures), most)]
