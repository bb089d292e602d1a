"""Boards of points and links, at the smallest scale that keeps the points apart."""

from collections.abc import Iterator
from math import dist
from statistics import fmean

from rulerun.core.board import Cell
from rulerun.drawing.text.boxes import Places, axes
from rulerun.drawing.text.canvas import Canvas, Run, flowed, widest, width_of
from rulerun.drawing.text.contents import Contents

_TALLEST = 60
_WIDEST = 240
_MOST_POINTS = 400  # more than these cannot be told apart on a screen


def layouts(contents: Contents, cells: list[Cell], width: int) -> Iterator[Canvas]:
    """From the handsomest to the smallest; the last is a plain list, which always fits."""
    room = max(contents.snug, 3)
    reach = room + widest(cell.name for cell in cells)
    if len(cells) <= _MOST_POINTS:
        # A character is about twice as tall as wide, and a name needs room beside its point.
        for aspect, gap in ((3.0, (reach + 1, 3)), (3.0, (reach, 2)), (2.0, (room + 1, 2))):
            if points := _spread(cells, aspect, gap):
                yield _drawn(contents, points, room)
    yield _listed(contents, cells, width)


def grid_layouts(contents: Contents, places: Places) -> Iterator[Canvas]:
    """Of a square grid whose lines are drawn. Its axes name the points."""
    room = max(contents.snug, 3) | 1
    for pitch in room + 3, room + 1:
        points = {cell: (x * pitch + pitch // 2, 2 * y) for (x, y), cell in places.items()}
        canvas = _linked(contents, points, room)
        axes(canvas, places, pitch, [2 * y for y in range(max(y for _, y in places) + 1)], 0)
        yield canvas


def _spread(
    cells: list[Cell], aspect: float, gap: tuple[int, int]
) -> dict[Cell, tuple[int, int]] | None:
    left, top = min(cell.x for cell in cells), max(cell.y for cell in cells)
    across, down = max(cell.x for cell in cells) - left, top - min(cell.y for cell in cells)
    extent = max(down, across * aspect * _TALLEST / _WIDEST) or 1
    # Whole numbers of lines to the unit keep an even grid even.
    even = all(float(cell.y).is_integer() for cell in cells) and 1 <= extent <= _TALLEST / 2
    scales = range(1, int(_TALLEST / extent) + 1) if even else range(1, _TALLEST + 1)
    for scale in (float(step) if even else step / extent for step in scales):
        points = {
            cell: (round((cell.x - left) * scale * aspect), round((top - cell.y) * scale))
            for cell in cells
        }
        if _apart(list(points.values()), *gap):
            return points
    return None


def _apart(points: list[tuple[int, int]], columns: int, lines: int) -> bool:
    return not any(
        abs(x - other_x) < columns and abs(y - other_y) < lines
        for index, (x, y) in enumerate(points)
        for other_x, other_y in points[:index]
    )


def _linked(contents: Contents, points: dict[Cell, tuple[int, int]], room: int) -> Canvas:
    canvas = Canvas(unicode=contents.glyphs.unicode)
    board = contents.program.board
    for cell, (x, y) in points.items():
        canvas.write(x - room // 2, y, contents.fitted(cell, room, dotted=True))
    ends = ([board.by_bit[bit] for bit in link] for link in board.links)
    links = [(points[a], points[b]) for a, b in ends if a in points and b in points]
    for start, end in sorted(links, key=lambda link: not _is_straight(*link)):
        _link(canvas, start, end)
    return canvas


def _drawn(contents: Contents, points: dict[Cell, tuple[int, int]], room: int) -> Canvas:
    canvas = _linked(contents, points, room)
    middle = fmean(x for x, _ in points.values()), fmean(y for _, y in points.values())
    for cell, (x, y) in points.items():
        _name(canvas, cell.name, x, y, room, middle)
    return canvas


def _is_straight(start: tuple[int, int], end: tuple[int, int]) -> bool:
    return start[0] == end[0] or start[1] == end[1]


def _link(canvas: Canvas, start: tuple[int, int], end: tuple[int, int]) -> None:
    (x0, y0), (x1, y1) = sorted((start, end))
    if y0 == y1:
        canvas.across(x0, x1, y0)
    elif x0 == x1:
        canvas.down(x0, min(y0, y1), max(y0, y1))
    else:
        across, down = x1 - x0, y1 - y0
        shallow = across > 3 * abs(down) or abs(down) == 1
        steps = max(across // 2, abs(down)) if shallow else abs(down)
        for step in range(1, steps):
            exact = y0 + down * step / steps
            x, y = x0 + round(across * step / steps), round(exact)
            stroke = "\\" if down > 0 else "/"
            if shallow:  # the height of the mark within its line follows the slope
                stroke = "'" if exact - y < -0.17 else "." if exact - y > 0.17 else "-"
            if canvas.is_free(x, y):
                canvas.label(x, y, stroke)


def _name(
    canvas: Canvas, name: str, x: int, y: int, room: int, middle: tuple[float, float]
) -> None:
    """Above and to the right of its point; or else as far out, and as clear of links, as can be."""
    width = width_of(name)
    right, left = x + room // 2 + 1, x - room // 2 - width
    if canvas.is_free(x + 1, y - 1, width + 2):
        canvas.label(x + 1, y - 1, name)
        return
    spots = [(column, y + rise) for rise in (-1, 1) for column in (x + 1, x - width)]
    spots += [(right, y), (left, y)]
    spots.sort(key=lambda spot: -dist((spot[0] + width / 2, spot[1]), middle))
    for margin, of_rules in (1, True), (0, True), (0, False):
        for column, line in spots:
            if canvas.is_free(column - margin, line, width + 2 * margin, of_rules=of_rules):
                canvas.label(column, line, name)
                return


def _listed(contents: Contents, cells: list[Cell], width: int) -> Canvas:
    canvas = Canvas(unicode=contents.glyphs.unicode)
    canvas.is_last_resort = True
    entries = (
        (Run(f"{cell.name}: "), *(contents.in_full(cell) or (contents.glyphs.vacant(),)))
        for cell in cells
    )
    for y, line in enumerate(flowed(entries, width)):
        canvas.write(0, y, line)
    return canvas
