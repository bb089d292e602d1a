"""The face and the back of a card, each with its top left corner at the origin."""

import textwrap
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rich.cells import cell_len

from rulerun.drawing.cards import Face
from rulerun.drawing.colours import NAMED, darker, ink, lighter, luminance
from rulerun.drawing.look import CardLook
from rulerun.drawing.svg.dice import PIPS
from rulerun.drawing.svg.markup import document, element, label

HEIGHT = 140

_PAPER, _EDGE = "#fffefa", "#8d877b"
_PIPS = PIPS | {"7": "0234568", "8": "01235678", "9": "012345678"}
_LETTER = 0.56  # the width of a letter, as a share of the font's size
_TEXT_TOP, _TEXT_FOOT = 38, 134


def card_width(look: CardLook) -> int:
    """Each half of a tile with pips is square."""
    return HEIGHT // 2 if len(look.pips) == 2 else 100


def card_picture(look: CardLook, face: Face | None) -> str:
    """With no face, the back."""
    title = face.name.replace("_", " ") if face else "a hidden card"
    return document(card(look, face), (0, 0, card_width(look), HEIGHT), title, 0.7)


def card(look: CardLook, face: Face | None) -> Iterator[Element]:
    width = card_width(look)
    size = {"x": 1, "y": 1, "width": width - 2, "height": HEIGHT - 2, "rx": 8}
    yield element("rect", fill=_PAPER, stroke=_EDGE, stroke_width=1.5, **size)
    if face is None:
        yield from _back(look.back, width)
    elif face.pips:
        yield from _pips(face, width)
    elif face.title:
        yield from _titled(face, width)
    else:
        yield from _indexed(face, width)


def _back(colour: str, width: int) -> Iterator[Element]:
    yield element("rect", x=7, y=7, width=width - 14, height=HEIGHT - 14, rx=4, fill=colour)
    lozenges = "".join(
        f"M{width / 2:g} {HEIGHT / 2 - 1.4 * reach:g}l{reach:g} {1.4 * reach:g} "
        f"{-reach:g} {1.4 * reach:g} {-reach:g} {-1.4 * reach:g}Z"
        for reach in (0.1 * width, 0.23 * width, 0.36 * width)
    )
    yield element("path", d=lozenges, fill="none", stroke=lighter(colour, 0.45), stroke_width=2)


def on_paper(colour: str) -> str:
    """A shade that can be read on a card."""
    return darker(colour, 0.3) if luminance(colour) > 0.25 else colour


def _fitted(text: str, room: float, size: float) -> float:
    """The largest size, up to `size`, at which a text is no wider than `room`."""
    return min(size, room / (_LETTER * max(cell_len(text), 1)))


def _pips(face: Face, width: int) -> Iterator[Element]:
    part = HEIGHT / len(face.pips)
    apart = 0.26 * min(width, part)
    for index, count in enumerate(face.pips):
        if index:
            rule = f"M10 {part * index:g}H{width - 10}"
            yield element("path", d=rule, stroke=_EDGE, stroke_width=2)
        for place in map(int, _PIPS[str(count)]):
            x, y = place % 3 - 1, place // 3 - 1
            middle = {"cx": width / 2 + apart * x, "cy": part * (index + 0.5) + apart * y}
            yield element("circle", r=0.36 * apart, fill=on_paper(face.colour), **middle)


def _indexed(face: Face, width: int) -> Iterator[Element]:
    pen = on_paper(face.colour)
    corner = [
        label(sign, 19, 20 + 27 * row, _fitted(sign, 27, 29), pen, font_weight=700)
        for row, sign in enumerate(face.corner)
    ]
    yield from corner
    yield element("g", corner, transform=f"rotate(180 {width / 2:g} {HEIGHT / 2:g})")
    words = " ".join(face.lines)
    if face.corner[-1].isalpha() and face.corner[1:]:
        yield label(words, width / 2, HEIGHT / 2, _fitted(words, width - 24, 22), pen)
    else:
        size = _fitted(face.corner[-1], 44, 52)
        yield label(face.corner[-1], width / 2, HEIGHT / 2, size, pen, font_weight=600)


def _titled(face: Face, width: int) -> Iterator[Element]:
    pen, corner = ink(face.colour), " ".join(face.corner)
    band = f"M1 32V9q0-8 8-8H{width - 9}q8 0 8 8V32Z"
    yield element("path", d=band, fill=face.colour)
    left = 6 + min(12 * cell_len(corner), 36)
    if corner:
        size = _fitted(corner, left - 6, 21)
        yield label(corner, 3 + left / 2, 17, size, pen, font_weight=700)
    size = _fitted(face.title, 0.82 * (width - left - 6), 17)
    yield label(face.title, (left + width - 2) / 2, 17, size, pen, font_weight=600)
    for size in (17, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4):
        letters = int((width - 10) / (_LETTER * size))
        traits = [part for line in face.lines for part in textwrap.wrap(line, letters)]
        about = textwrap.wrap(face.about, letters)
        if (spare := _TEXT_FOOT - _TEXT_TOP - 1.2 * size * (len(traits + about) + 0.5)) >= 0:
            break
    y = _TEXT_TOP + max(spare, 0) / 2 + 0.6 * size
    for lines, colour in (traits, on_paper(face.colour)), (about, NAMED["black"]):
        for line in lines:
            if y < HEIGHT - size:
                yield label(line, width / 2, y, size, colour)
            y += 1.2 * size
        y += 0.6 * size
