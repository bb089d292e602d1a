"""The pieces on one cell: tiles pile up, and the others stand on top of them."""

from collections.abc import Iterable, Iterator
from math import ceil, cos, pi, sin, sqrt
from unicodedata import category
from xml.etree.ElementTree import Element

from rulerun.core.board import Cell
from rulerun.core.piles import Pile
from rulerun.drawing.colours import contrast, darker, ink, lighter, luminance, mix
from rulerun.drawing.look import Look, Style
from rulerun.drawing.shapes import OUTLINES, rectangle
from rulerun.drawing.svg.layout import GROOVE, SPIKE, STORE_SIZE, BoardLayout, along
from rulerun.drawing.svg.markup import badge, element, label, placed

_THICKNESS = 7
_MOST_TILES = 6
_MOST_STACKED = 8
_MOST_IN_FILE = 5
_MOST_PEBBLES = 30
_GOLDEN_ANGLE = pi * (3 - sqrt(5))


def _style(look: Look, pile: Pile) -> Style:
    return look.pieces[pile.layer.kind, pile.layer.owner]


def is_tiled(look: Look, piles: list[Pile]) -> bool:
    return any(_style(look, pile).shape == "tile" for pile in piles)


def lift(look: Look, piles: list[Pile]) -> float:
    """How far above the cell's centre the top of its tiles is."""
    tiles = sum(pile.count for pile in piles if _style(look, pile).shape == "tile")
    return _THICKNESS * (min(tiles, _MOST_TILES) - 1) if tiles else 0


def contents(layout: BoardLayout, cell: Cell, piles: list[Pile]) -> Iterator[Element]:
    look = layout.look
    if tray := layout.trays.get(cell.bit):
        gap = min(100, (tray.width - 16) / max(len(piles), 1))
        for index, pile in enumerate(piles):
            whole = _followed(_standing(look, pile, is_alone=False), pile, cell)
            yield placed([whole], gap * (index - (len(piles) - 1) / 2), -2, gap / 108)
        return
    if cell.part != "cell":
        for pile in piles:
            yield placed([_followed(_between(layout, cell, pile), pile, cell)], 0, 0)
        return
    if way := layout.spike(cell):
        yield from _file(look, cell, piles, way)
        return
    tiles = [pile for pile in piles if _style(look, pile).shape == "tile"]
    standing = [pile for pile in piles if pile not in tiles]
    top = -lift(look, piles)
    if tiles:
        yield from _tiles(layout, cell, tiles, is_bare=not standing)
    size = 0.76 if tiles else STORE_SIZE if cell.is_store else 1
    if layout.program.board.has_edges and not cell.is_store:
        size *= 0.88
    if len(standing) > 1 and all(pile.layer.top for pile in standing):
        yield from _stack(look, cell, standing, top, size)
        standing = []
    for pile, (x, y, scale) in zip(standing, _places(len(standing)), strict=True):
        drawn = _standing(look, pile, is_alone=len(standing) == 1)
        if _style(look, pile).shape == "bar" and not layout.program.board.has_edges:
            # It reaches the middles of the cells on either side.
            turned = f"rotate({0 if cell.row % 2 else 90}) scale(2.1 1)"
            drawn = iter([element("g", drawn, transform=turned)])
        whole = _followed(drawn, pile, cell)
        yield placed([whole], x * size, top + y * size - 3 * bool(tiles), scale * size)
    if (height := sum(pile.count for pile in tiles)) > 1:
        colour = darker(_style(look, tiles[-1]).colour, 0.55)
        yield placed([badge(str(height), 0, 0, colour)], 0, top + 31, 0.66)


def _stack(
    look: Look, cell: Cell, piles: list[Pile], middle: float, size: float
) -> Iterator[Element]:
    """Ordered pieces as they lie: the top one whole, and the rim of each one under it."""
    height = sum(pile.count for pile in piles)
    shown = min(height, _MOST_STACKED)
    rise, level = min(11, 44 / (shown - 1)), shown - height
    scale = 1 - rise * (shown - 1) / 150
    for pile in piles:
        style, levels = _style(look, pile), range(max(level, 0), level + pile.count)
        drawn = (
            placed(piece(look, style, pile.layer.owner), 0, rise * ((shown - 1) / 2 - each), scale)
            for each in levels
        )
        yield placed([_followed(drawn, pile, cell)], 0, middle, size)
        level += pile.count
    yield _count(height, 33 * size, middle + 31 * size, 0.85)


def _file(look: Look, cell: Cell, piles: list[Pile], way: int) -> Iterator[Element]:
    """Pieces one before another along a spike, closing up when there are many."""
    shown = [min(pile.count, _MOST_IN_FILE) for pile in piles]
    gap, place = way * min(88, (SPIKE - 68) / max(sum(shown) - 1, 1)), 0
    for pile, count in zip(piles, shown, strict=True):
        style, places = _style(look, pile), range(place, place + count)
        drawn = [placed(piece(look, style, pile.layer.owner), 0, gap * n, 1.14) for n in places]
        if pile.count > count:
            drawn.append(_count(pile.count, 0, gap * places[-1], 1.3))
        yield placed([_followed(drawn, pile, cell)], 0, 0)
        place += count


def _between(layout: BoardLayout, cell: Cell, pile: Pile) -> Iterator[Element]:
    """On an edge any piece is a bar. On a corner it is small, or joins two bars if it is one."""
    style, thickness = _style(layout.look, pile), 8 if layout.pattern == "dots" else GROOVE
    if cell.part == "corner" and style.shape != "bar":
        yield placed(piece(layout.look, style, pile.layer.owner), 0, 0, 0.45)
    else:
        sides = along(cell, 100 - GROOVE, thickness) if cell.part == "edge" else (GROOVE, GROOVE)
        yield element("path", d=rectangle(*sides), fill=style.colour, stroke=style.colour)
    if pile.count > 1:
        yield _count(pile.count, 0, 0, 0.8)


def _followed(drawn: Iterable[Element], pile: Pile, cell: Cell) -> Element:
    """The studio follows `data-piece` from one picture to the next, to slide it."""
    name = f"{pile.layer.kind} {pile.layer.owner}"
    return element("g", drawn, data_piece=name, data_cell=cell.name, data_count=pile.count)


def _places(count: int) -> list[tuple[float, float, float]]:
    """Where piles that share a cell stand, and at what size."""
    if count <= 2:
        return [(0, 0, 1)] * count if count < 2 else [(19, -19, 0.68), (-19, 17, 0.68)]
    across = ceil(sqrt(count))
    down, gap = ceil(count / across), 92 / across
    return [
        ((n % across - (across - 1) / 2) * gap, (n // across - (down - 1) / 2) * gap, 1.2 / across)
        for n in range(count)
    ]


def _tiles(
    layout: BoardLayout, cell: Cell, piles: list[Pile], *, is_bare: bool
) -> Iterator[Element]:
    look = layout.look
    outline = layout.face(cell, is_tiled=True)
    stack = [pile for pile in piles for _ in range(min(pile.count, _MOST_TILES))][-_MOST_TILES:]
    for level, pile in enumerate(stack):
        colour = _style(look, pile).colour
        side, rim = darker(colour, 0.45), lighter(colour, 0.4)
        faces = [
            placed([element("path", d=outline, fill=side, stroke=side, stroke_width=2)], 0, drop)
            for drop in (_THICKNESS - 1.5, _THICKNESS / 2)
        ]
        faces.append(element("path", d=outline, fill=colour, stroke=rim, stroke_width=1.6))
        yield placed(faces, 0, -level * _THICKNESS)
    style, owner, top = _style(look, stack[-1]), stack[-1].layer.owner, -lift(look, piles)
    yield placed(_tile_face(look, style, owner, is_bare=is_bare), 0, top - 1)
    if layout.program.board.kind == "hex" and is_bare:
        yield label(cell.name, 0, top - 33, 10.5, mix(style.colour, ink(style.colour), 0.8))


def _tile_face(look: Look, style: Style, owner: int | None, *, is_bare: bool) -> Iterator[Element]:
    if style.emblem:
        tint = mix(style.colour, ink(style.colour), 0.5 if is_bare else 0.22)
        yield placed([element("path", d=OUTLINES[style.emblem], fill=tint)], 0, 0, 0.7)
    if owner is not None:
        mark = _mark(look.players[owner], style.colour)
        yield placed(mark, 0, 0, 0.66) if is_bare else placed(mark, -31, -12, 0.34)


def _standing(look: Look, pile: Pile, *, is_alone: bool) -> Iterator[Element]:
    style = _style(look, pile)
    if style.shape == "pebble" and pile.layer.owner is None:
        yield from _handful(style, pile.count)
        yield _count(pile.count, 0, 29, 0.9)
        return
    shown = 1 if style.shape == "glyph" else min(pile.count, 3)  # glyphs would show through
    for level in range(shown):
        drawn = piece(look, style, pile.layer.owner)
        yield placed(drawn, 0, 7 * ((shown - 1) / 2 - level), 1 if shown == 1 else 0.92)
    if pile.count > 1:
        # A pile that shares its cell is drawn small, but its count must stay legible.
        yield _count(pile.count, 29, 29, 1) if is_alone else _count(pile.count, 27, 24, 1.45)


def _count(count: int, x: float, y: float, scale: float) -> Element:
    """The studio draws what has `data-badge` again, over its own marks."""
    return placed([element("g", [badge(str(count), 0, 0)], data_badge="")], x, y, scale)


def _handful(style: Style, count: int) -> Iterator[Element]:
    """Pebbles packed like the florets of a sunflower."""
    shown = min(count, _MOST_PEBBLES)
    size = min(0.28, 0.62 / sqrt(shown))
    for index in range(shown):
        reach, angle = 47 * size * sqrt(index + 0.4) * (shown > 1), index * _GOLDEN_ANGLE
        colour = lighter(style.colour, index * 7 % 5 * 0.06)
        pebble = [
            element(
                "path",
                d=OUTLINES["pebble"],
                fill=colour,
                stroke=darker(colour, 0.45),
                stroke_width=5,
            ),
            element("ellipse", cx=-11, cy=-11, rx=12, ry=8, fill="#ffffff", opacity=0.4),
        ]
        yield placed(pebble, reach * cos(angle), reach * sin(angle) - 7, size)


def piece(
    look: Look, style: Style, owner: int | None, tile: str = OUTLINES["tile"]
) -> Iterator[Element]:
    """One piece, standing at the origin. `tile` is its outline if it is one."""
    drawn = _full_size(look, style, owner, tile)
    if style.is_turned:
        drawn = iter([element("g", drawn, transform="rotate(180)")])
    return drawn if style.size == 1 else iter([placed(drawn, 0, 0, style.size)])


def _full_size(look: Look, style: Style, owner: int | None, tile: str) -> Iterator[Element]:
    colour, shape = style.colour, style.shape or "disc"
    if shape == "tile":
        yield element("path", d=tile, fill=colour)
        yield from _tile_face(look, style, owner, is_bare=True)
        return
    if shape == "glyph":
        if style.text:
            rim = {"stroke": ink(colour), "stroke_width": "4", "paint_order": "stroke"}
            yield label(style.text, 0, 0, 92 / _length(style.text), colour, **rim)
        else:
            yield label(style.glyph, 0, 0, 84, colour, font_weight=700, stroke=darker(colour, 0.35))
        return
    outline = OUTLINES[shape]
    edge = lighter(colour, 0.3) if luminance(colour) < 0.04 else darker(colour, 0.42)
    yield placed([element("path", d=outline, fill="#000000", opacity=0.3)], 1.5, 5)
    if any(other.shape == "tile" for other in look.pieces.values()):
        # It may stand on a tile of its own colour.
        yield element("path", d=outline, fill="#ffffff", stroke="#ffffff", stroke_width=9)
    yield element("path", d=outline, fill=colour, stroke=edge, stroke_width=2.5)
    if shape == "disc":
        groove = mix(colour, ink(colour), 0.17)
        yield element("circle", r=29.5, fill="none", stroke=groove, stroke_width=2.5)
    if style.emblem:
        yield placed([element("path", d=OUTLINES[style.emblem], fill=ink(colour))], 0, 0, 0.52)
    if style.text:
        size = 44 if _length(style.text) == 1 else 28
        yield label(style.text, 0, _middle(shape), size, ink(colour), font_weight=600)
    elif owner is not None and (look.players[owner].emblem or _told_by_colour_alone(look)):
        mark = _mark(look.players[owner], colour)
        yield placed(mark, 0, 27, 0.4) if style.emblem else placed(mark, 0, _middle(shape), 0.76)


def _length(text: str) -> int:
    """A mark that only changes the character before it takes no room."""
    return max(1, sum(category(character) != "Mn" for character in text))


def _middle(shape: str) -> float:
    """Where there is room to write on a shape."""
    return {"figure": 22, "triangle": 8, "crown": 11, "wedge": 5}.get(shape, 0)


def _mark(player: Style, ground: str) -> Iterator[Element]:
    if player.emblem:
        yield placed([element("path", d=OUTLINES[player.emblem], fill=ink(ground))], 0, 0, 0.62)
    else:
        text = player.initials or player.glyph
        yield label(text, 0, 0, 40 if len(text) == 1 else 33, ink(ground), font_weight=700)


def _told_by_colour_alone(look: Look) -> bool:
    """Whether two players would look the same in shades of grey."""
    return any(
        one.shape == other.shape and contrast(one.colour, other.colour) < 4.5
        for seat, one in enumerate(look.players)
        for other in look.players[:seat]
    )
