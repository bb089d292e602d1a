"""The board's picture with things drawn over it: names, a path, or the cells of a move."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import atan2, degrees, dist
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from rulerun.core.bits import bits
from rulerun.core.program import Program
from rulerun.drawing.look import Look
from rulerun.drawing.svg import svg
from rulerun.drawing.svg.layout import BoardLayout, Point
from rulerun.drawing.svg.markup import badge, element, placed
from rulerun.play import State, internal

_INK, _HALO = "#c2185b", "#ffffff"
_LARGEST_WHOLE, _SURROUNDINGS = 1100, 500  # a cell is 100 wide
_CLEARANCE = 26  # between an arrow's end and the middle of a cell


def named_board(program: Program, look: Look) -> Markup:
    """With its name on each cell. Stores have theirs already."""
    centres = BoardLayout(program, look).centres
    names = (
        placed([badge(cell.name, 0, 0, _HALO)], *centres[cell.bit], min(1.6, 4 / len(cell.name)))
        for cell in program.board.fields
    )
    return _over(svg(program, look), names)


def route(program: Program, look: Look, path: Sequence[int]) -> Markup:
    """With an arrow from each place of a path to the next."""
    centres = BoardLayout(program, look).centres
    arrows = (part for a, b in pairwise(path) for part in _arrow(centres[a], centres[b]))
    return _over(svg(program, look), arrows)


def marked(state: State, look: Look, cells: int, way: tuple[int, int] | None = None) -> Markup:
    """The position with some cells outlined, and perhaps an arrow between two."""
    program, picture = internal.program(state.game), internal.picture(state, look)
    if not cells:
        return Markup(picture)
    layout = BoardLayout(program, look)
    marks = [
        placed(_stroke(layout.outline(cell), 6), *layout.centres[cell.bit])
        for cell in program.board.cells
        if cells >> cell.bit & 1
    ]
    arrow = _arrow(layout.centres[way[0]], layout.centres[way[1]]) if way else ()
    return _over(_close_up(picture, layout, cells), [*marks, *arrow])


def _close_up(picture: str, layout: BoardLayout, cells: int) -> str:
    """Of a large board, only the part round some cells."""
    if max(layout.box[2:]) <= _LARGEST_WHOLE:
        return picture
    window = []
    for axis, along in enumerate(zip(*(layout.centres[bit] for bit in bits(cells)), strict=True)):
        start, whole = layout.box[axis], layout.box[axis + 2]
        size = min(whole, max(along) - min(along) + _SURROUNDINGS)
        middle = (max(along) + min(along)) / 2
        window.append((max(start, min(middle - size / 2, start + whole - size)), size))
    (left, width), (top, height) = window
    size_of_whole = r'viewBox="[^"]*" width="[^"]*" height="[^"]*"'
    part = f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}"'
    return re.sub(
        size_of_whole, f'{part} width="{width / 2:.0f}" height="{height / 2:.0f}"', picture, count=1
    )


def _arrow(start: Point, end: Point) -> Iterator[Element]:
    if (tip := dist(start, end) - _CLEARANCE) > _CLEARANCE:
        angle = degrees(atan2(end[1] - start[1], end[0] - start[0]))
        line = f"M{_CLEARANCE} 0H{tip:.0f}m-17-14l17 14-17 14"
        width = 8 if tip < 200 else 4  # a long one must not hide what it crosses
        yield placed([element("g", _stroke(line, width), transform=f"rotate({angle:.1f})")], *start)


def _stroke(line: str, width: int) -> Iterator[Element]:
    for colour, thickness in (_HALO, width + 5), (_INK, width):
        yield element("path", d=line, fill="none", stroke=colour, stroke_width=thickness)


def _over(picture: str, marks: Iterable[Element]) -> Markup:
    layer = tostring(element("g", marks), encoding="unicode")
    return Markup(f"{picture.removesuffix('</svg>')}{layer}</svg>")
