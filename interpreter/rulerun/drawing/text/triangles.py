"""Boards of triangles: outlined and named where there is room, else one line to a row."""

from collections.abc import Iterator
from math import sqrt

from rulerun.core.board import Cell
from rulerun.drawing.text.canvas import Canvas, width_of
from rulerun.drawing.text.contents import Contents

_SIDES = {1: ("/", "\\"), -1: ("\\", "/")}  # by the apex


def layouts(contents: Contents, cells: list[Cell]) -> Iterator[Canvas]:
    """From the handsomest to the smallest."""
    # Columns are half a side apart, and rows count down.
    places = {cell: (round(2 * cell.x), -int(cell.y * 2 / sqrt(3))) for cell in cells}
    yield _outlined(contents, places)
    yield _bare(contents, places)


def _outlined(contents: Contents, places: dict[Cell, tuple[int, int]]) -> Canvas:
    canvas = Canvas(unicode=contents.glyphs.unicode)
    for cell, (column, row) in places.items():
        x, base = 4 * column, 4 * row + (3 if cell.apex > 0 else 0)
        left, right = _SIDES[cell.apex]
        for rise in range(4):
            canvas.label(x - 4 + rise, base - rise * cell.apex, left)
            canvas.label(x + 3 - rise, base - rise * cell.apex, right)
        canvas.write(x - 2, base - cell.apex, contents.fitted(cell, 4))
        canvas.label(x - 3, base, cell.name.center(6, "_" if cell.apex > 0 else " "))
        if cell.apex < 0 and canvas.is_free(x - 3, base - 1):
            canvas.label(x - 4, base - 1, "_" * 8)
    return canvas


def _bare(contents: Contents, places: dict[Cell, tuple[int, int]]) -> Canvas:
    canvas, room = Canvas(unicode=contents.glyphs.unicode), contents.snug
    taken = set(places.values())
    for cell, (column, row) in places.items():
        x, (left, right) = column * (room + 1), _SIDES[cell.apex]
        canvas.label(x - 1, row, left)
        canvas.write(x, row, contents.fitted(cell, room, dotted=True))
        canvas.label(x + room, row, right)
        if (column - 1, row) not in taken:
            canvas.label(x - 2 - width_of(cell.name), row, cell.name)
        if (column + 1, row) not in taken:
            canvas.label(x + room + 2, row, cell.name)
    return canvas
