"""Hex grids: outlined and named where there is room, else as offset rows."""

from collections.abc import Iterator

from rulerun.core.board import Cell
from rulerun.drawing.text.boxes import letters
from rulerun.drawing.text.canvas import FAINT, Canvas, Run, centred, widest, width_of
from rulerun.drawing.text.contents import Contents

# The rising and the falling side of a hexagon, by its width.
_SLOPES = {8: (".-'", "'-."), 6: (".'", "'.")}
_OUTLINED_ROWS = 9


def layouts(contents: Contents, cells: list[Cell]) -> Iterator[Canvas]:
    """From the handsomest to the smallest."""
    left, top = min(cell.x for cell in cells), max(cell.y for cell in cells)
    # Columns are counted in half cells, as each row is offset by one.
    places = {(round(2 * (cell.x - left)), round(top - cell.y)): cell for cell in cells}
    if max(row for _, row in places) < _OUTLINED_ROWS:
        for pitch in _SLOPES:
            yield _outlined(contents, places, pitch)
    snug = max(contents.snug, widest(map(letters, cells))) | 1
    for room in dict.fromkeys((max(snug, 3), snug)):
        yield _bare(contents, places, room)


def _outlined(contents: Contents, places: dict[tuple[int, int], Cell], pitch: int) -> Canvas:
    canvas = Canvas(unicode=contents.glyphs.unicode)
    rising, falling = _SLOPES[pitch]
    half = pitch // 2
    wall = "│" if canvas.unicode else "|"
    for (column, row), cell in places.items():
        x, y = column * half, 3 * row
        for line, (first, second) in ((y, (rising, falling)), (y + 3, (falling, rising))):
            canvas.label(x + 1, line, first)
            canvas.label(x + half + 1, line, second)
        for line in (y + 1, y + 2):
            canvas.label(x, line, wall)
            canvas.label(x + pitch, line, wall)
        canvas.write(x + 1, y + 1, centred((Run(cell.name, FAINT),), pitch - 1))
        canvas.write(x + 1, y + 2, contents.fitted(cell, pitch - 1))
    return canvas


def _bare(contents: Contents, places: dict[tuple[int, int], Cell], room: int) -> Canvas:
    """Letters count each row's own cells, so they can head columns only if the rows are alike."""
    canvas = Canvas(unicode=contents.glyphs.unicode)
    half = (room + 1) // 2
    rows: dict[int, list[tuple[int, Cell]]] = {}
    for (column, row), cell in sorted(places.items()):
        canvas.write(column * half, row, contents.fitted(cell, room, dotted=True))
        rows.setdefault(row, []).append((column * half, cell))
    alike = len({tuple(x - row[0][0] for x, _ in row) for row in rows.values()}) == 1
    for y, members in rows.items():
        (start, first), (end, last) = members[0], members[-1]
        before, after = (str(first.row), str(last.row)) if alike else (first.name, last.name)
        canvas.label(start - width_of(before) - 1, y, before)
        canvas.label(end + room + 1, y, after)
    if alike and len(rows) > 1:
        for edge, inner, outward in ((min(rows), 1, -1), (max(rows), -1, 1)):
            slant = rows[edge][0][0] - rows.get(edge + inner, rows[edge])[0][0]
            for x, cell in rows[edge]:
                canvas.write(x + slant, edge + outward, centred((Run(letters(cell), FAINT),), room))
    return canvas
