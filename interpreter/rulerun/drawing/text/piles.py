"""The piles of cards, a line for each that holds any, and what the cards on show say."""

from collections.abc import Iterator
from itertools import chain, repeat

from rulerun.core.program import Position, Program
from rulerun.drawing.cards import Face, Faces, ShownPile, shown_piles
from rulerun.drawing.colours import luminance
from rulerun.drawing.text.canvas import FAINT, Run, StyledLine, flowed, widest, width_of
from rulerun.drawing.text.glyphs import Glyphs, legible
from rulerun.drawing.unseen import UNKNOWN


def pile_lines(
    program: Program, glyphs: Glyphs, faces: Faces, position: Position, width: int
) -> list[StyledLine]:
    piles = [p for p in shown_piles(program, faces, position) if p.faces or p.unseen != 0]
    piles.sort(key=lambda pile: -1 if pile.owner is None else pile.owner)
    names: list[StyledLine] = [
        (Run(p.name),) if p.owner is None else (glyphs.player(p.owner), Run(f" {p.name}"))
        for p in piles
    ]
    column = widest(names) + 4
    lines: list[StyledLine] = []
    for name, pile in zip(names, piles, strict=True):
        lines += _listed(name, [*_cards(pile, glyphs)], column, width)
    told = {face.title: face for pile in piles for face in pile.faces if face.title}
    key = [line for face in told.values() for line in _told(face, width)]
    return [*lines, (), *key] if key else lines


def _style(face: Face) -> str:
    """Black is left to the terminal, whose own ink shows on its ground."""
    return "bold" if luminance(face.colour) < 0.04 else f"bold {legible(face.colour)}"


def _cards(pile: ShownPile, glyphs: Glyphs) -> Iterator[StyledLine]:
    for face in pile.faces:
        is_legible = glyphs.unicode or face.label.isascii()
        yield (Run(face.label if is_legible else face.name, _style(face)),)
    if pile.unseen != 0:
        yield (Run(f"({pile.unseen or UNKNOWN} unseen)", FAINT),)


def _told(face: Face, width: int) -> list[StyledLine]:
    words = face.gist.split()
    title = (Run(face.title, _style(face)),)
    return _listed(title, [(Run(word),) for word in words], width_of(title) + 4, width)


def _listed(name: StyledLine, items: list[StyledLine], column: int, width: int) -> list[StyledLine]:
    """The items from a column on, after the name, or under it where there is little room."""
    heading = (Run("  "), *name, Run(":"))
    if 2 * column > width:
        return flowed([heading], width) + flowed(items, width, " ")
    margins = chain(
        [(*heading, Run(" " * (column - width_of(heading))))], repeat((Run(" " * column),))
    )
    return [
        (*margin, *row)
        for margin, row in zip(margins, flowed(items, width - column, " "), strict=False)
    ]
