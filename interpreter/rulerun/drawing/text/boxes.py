"""Square grids and tracks: cells in rows and columns, boxed where there is room."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

from rulerun.core.board import Cell
from rulerun.drawing.steps import path_steps
from rulerun.drawing.text.canvas import FAINT, Canvas, Run, widest, width_of
from rulerun.drawing.text.contents import Contents

# Cells by column and row, both from 0 at the top left.
Places: TypeAlias = dict[tuple[int, int], Cell]


def places_of(cells: list[Cell]) -> Places:
    left, top = min(cell.x for cell in cells), max(cell.y for cell in cells)
    return {(round(cell.x - left), round(top - cell.y)): cell for cell in cells}


def layouts(contents: Contents, places: Places, width: int) -> Iterator[Canvas]:
    """From the handsomest to the smallest."""
    steps = path_steps(contents.program, contents.position)
    names = {cell.bit: steps.get(cell.bit, "") if steps else cell.name for cell in places.values()}
    has_axes = contents.program.board.kind == "square" and not steps
    named_inside = not has_axes and not _is_ring(places)
    for room in (4, 3) if named_inside else dict.fromkeys((contents.roomy, 3)):
        for ruled in (True, False):
            shown = None if has_axes else names
            yield _Boxes(contents, places, shown, room, ruled, named_inside).canvas
    if has_axes:
        yield _bare(contents, places)
    elif contents.program.board.kind == "track":
        last_row = max(row for _, row in places)
        if not named_inside and last_row > 1:  # a loop may stand on its end
            upright = {(last_row - row, column): cell for (column, row), cell in places.items()}
            for room in dict.fromkeys((contents.roomy, 3)):
                yield _Boxes(contents, upright, names, room, ruled=False, inside=False).canvas
        # Too long for its shape: the fields run on like words.
        across = max((width - 1) // (widest(names.values()) + 4), 1)
        fields = enumerate(places.values())
        rows = {(index % across, index // across): cell for index, cell in fields}
        canvas = _Boxes(contents, rows, names, 3, ruled=True, inside=True).canvas
        canvas.is_last_resort = True
        yield canvas


def _is_ring(places: Places) -> bool:
    """Whether every cell lies on the edge, so that its name can stand outside the board."""
    last_column, last_row = (max(axis) for axis in zip(*places, strict=True))
    return all(column in (0, last_column) or row in (0, last_row) for column, row in places)


class _Boxes:
    """Without `names` the board has axes. Unless `ruled`, like rows have no line between them."""

    def __init__(
        self,
        contents: Contents,
        places: Places,
        names: dict[int, str] | None,
        room: int,
        ruled: bool,
        inside: bool,
    ) -> None:
        self.canvas = Canvas(unicode=contents.glyphs.unicode)
        self.places = places
        self.last_column, self.last_row = (max(axis) for axis in zip(*places, strict=True))
        if names is not None:
            longest = widest(names.values())
            room = longest + room if inside else max(room, longest)
        self.pitch = room + 1
        self.lines = self._row_lines(ruled)
        for (column, row), cell in places.items():
            x, y = column * self.pitch, self.lines[row]
            self._walls(column, row)
            name = names[cell.bit] if names is not None and inside else ""
            # Only an arrow may touch the name: a count of pieces would read as part of it.
            if inside and (contents.in_full(cell) or contents.needs(cell) < room - width_of(name)):
                name += " "
            held = contents.fitted(cell, room - width_of(name), dotted=not (ruled or inside))
            self.canvas.write(x + 1, y, (Run(name, FAINT), *held))
        if names is None:
            axes(self.canvas, places, self.pitch, self.lines, margin=1)
        elif not inside:
            self._name_from_outside(names)
            self._find_hollow()

    def _row_lines(self, ruled: bool) -> list[int]:
        columns: list[set[int]] = [set() for _ in range(self.last_row + 1)]
        for column, row in self.places:
            columns[row].add(column)
        lines = [1]
        for above, below in pairwise(columns):
            lines.append(lines[-1] + (2 if ruled or above != below else 1))
        return lines

    def _walls(self, column: int, row: int) -> None:
        left, y = column * self.pitch, self.lines[row]
        for x in (left, left + self.pitch):
            self.canvas.down(x, y - 1, y + 1)
        for edge in (y - 1, y + 1):
            if edge not in self.lines:
                self.canvas.across(left, left + self.pitch, edge)

    def _name_from_outside(self, names: dict[int, str]) -> None:
        for (column, row), cell in self.places.items():
            name, x, y = names[cell.bit], column * self.pitch, self.lines[row]
            if row in (0, self.last_row):
                x += (self.pitch + 1 - width_of(name)) // 2
                y += 2 if row == self.last_row else -2
            else:
                x += self.pitch + 2 if column else -1 - width_of(name)
            self.canvas.label(x, y, name)

    def _find_hollow(self) -> None:
        if self.last_column > 1 and self.last_row > 1:
            left, right = self.pitch + 2, self.last_column * self.pitch - 1
            self.canvas.hollow = (left, self.lines[1], right, self.lines[-2] + 1)


def _bare(contents: Contents, places: Places) -> Canvas:
    canvas = Canvas(unicode=contents.glyphs.unicode)
    room = max(contents.snug, widest(map(letters, places.values())))
    for (column, row), cell in places.items():
        canvas.write(column * (room + 1) + 1, row, contents.fitted(cell, room, dotted=True))
    axes(canvas, places, room + 1, list(range(max(row for _, row in places) + 1)), margin=0)
    return canvas


def letters(cell: Cell) -> str:
    return cell.name.rstrip("0123456789")


def axes(canvas: Canvas, places: Places, pitch: int, lines: list[int], margin: int) -> None:
    for row, number in {row: str(cell.row) for (_, row), cell in places.items()}.items():
        canvas.label(-margin - len(number), lines[row], number)
    for column, name in {column: letters(cell) for (column, _), cell in places.items()}.items():
        canvas.label(column * pitch + (pitch + 1 - len(name)) // 2, lines[-1] + margin + 1, name)
