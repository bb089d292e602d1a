"""Dice as they fell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from rulerun.core.program import Program
from rulerun.drawing.colours import NAMED, darker, ink, lighter, mix
from rulerun.drawing.look import Look, Style
from rulerun.drawing.shapes import OUTLINES
from rulerun.drawing.svg.markup import element, label, placed

APART = 90  # from one die to the next

PIPS = {
    "0": "",
    "1": "4",
    "2": "26",
    "3": "246",
    "4": "0268",
    "5": "02468",
    "6": "023568",
}  # places in a square of nine


@dataclass(frozen=True)
class Throw:
    """`dice` is None for a number that was rolled without any. Unthrown dice count nothing."""

    dice: str | None
    score: int
    is_thrown: bool = True


def unthrown(program: Program) -> list[Throw]:
    """The first set of dice, lying ready."""
    return [Throw(d.name, min(d.throws), is_thrown=False) for d in program.dice if d.throws][:1]


def faces_of(program: Program, throws: Sequence[Throw]) -> list[str]:
    return [face for throw in throws for face in _faces(program, throw)]


def _faces(program: Program, throw: Throw) -> tuple[str, ...]:
    dice = next((dice for dice in program.dice if dice.name == throw.dice), None)
    return dice.throws.get(throw.score, ()) if dice else (str(throw.score),)


def fallen(program: Program, look: Look, throws: Sequence[Throw]) -> Iterator[Element]:
    """The dice in a row about the origin."""
    left = -(len(faces_of(program, throws)) - 1) / 2
    for throw in throws:
        faces = _faces(program, throw)
        yield placed(thrown(program, look, throw, faces), APART * left, 0)
        left += len(faces)


def thrown(program: Program, look: Look, throw: Throw, faces: Sequence[str]) -> Iterator[Element]:
    """The dice of one throw, from the origin to the right."""
    style = look.dice.get(throw.dice or "", Style(NAMED["white"], "?", "square"))
    every = next((dice.faces for dice in program.dice if dice.name == throw.dice), ())
    texts = dict(zip(every, style.face_texts, strict=False))
    for index, face in enumerate(faces):
        if style.shape == "stick":
            drawn = _stick(style.colour, texts.get(face) or face, is_painted=face in every[:1])
        else:
            drawn = _die(style, face, texts.get(face))
        tilt = (index * 11 + throw.score * 7) % 25 - 12 if throw.dice else 0
        tilted = element("g", drawn, transform=f"rotate({tilt})", data_die="")
        yield placed([tilted], APART * index, 0, style.size)


def _die(style: Style, face: str, text: str | None) -> Iterator[Element]:
    outline, pen = OUTLINES[style.shape or "square"], ink(style.colour)
    yield placed([element("path", d=outline, fill="#000000", opacity=0.25)], 1.5, 4)
    yield element(
        "path", d=outline, fill=style.colour, stroke=darker(style.colour, 0.4), stroke_width=2
    )
    if text or face not in PIPS:
        word = text or face
        yield label(word, 0, 0, min(36, 100 / max(len(word), 1)), pen, font_weight=700)
        return
    for place in map(int, PIPS[face]):
        yield element("circle", cx=17 * (place % 3 - 1), cy=17 * (place // 3 - 1), r=6, fill=pen)


def _stick(colour: str, face: str, *, is_painted: bool) -> Iterator[Element]:
    """The first face is the painted one; the others are bare wood."""
    fill = colour if is_painted else lighter(NAMED["wood"], 0.55)
    size = {"x": -15, "y": -48, "width": 30, "height": 96, "rx": 14 if is_painted else 4}
    yield placed([element("rect", fill="#000000", opacity=0.25, **size)], 2, 3)
    yield element("rect", fill=fill, stroke=darker(colour, 0.4), stroke_width=2, **size)
    if is_painted:
        bands = "M-13-33l13 6 13-6M-13 33l13-6 13 6"
        pen = mix(fill, ink(fill), 0.8)
        yield element("path", d=bands, fill="none", stroke=pen, stroke_width=2.5)
    word = label(face, 0, 0, min(15, 85 / max(len(face), 1)), ink(fill), font_weight=600)
    yield element("g", [word], transform="rotate(-90)")
