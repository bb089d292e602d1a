"""A game with no board is drawn as its variables."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rulerun.core.program import Position, Program, Variable, value
from rulerun.drawing.colours import darker, ink, mix
from rulerun.drawing.look import Look
from rulerun.drawing.svg.markup import document, element, label, placed
from rulerun.engine.naming import value_name

_WIDTH = 640
_ROW = 96


def reading(program: Program, variable: Variable, held: int) -> str:
    if variable.sort == "truth":
        return "yes" if held else "no"
    return value_name(program, variable.sort, held)


def declared(program: Program) -> list[Variable]:
    """The variables of the game and its players, without rolls and choices in passing."""
    return [v for v in program.variables if not v.per_cell and v.slot not in program.remembered]


def scoreboard(program: Program, look: Look, position: Position | None) -> str:
    variables = sorted(declared(program), key=lambda variable: variable.owner is None)
    height = _ROW * max(len(variables), 1) + 40
    slab = [
        element("rect", y=drop, width=_WIDTH, height=height, rx=22, fill=colour)
        for colour, drop in ((darker(look.colour, 0.3), 10), (look.colour, 0))
    ]
    rows = [
        placed(_row(program, look, variable, position), 36, 52 + _ROW * index)
        for index, variable in enumerate(variables)
    ] or [label(program.name, _WIDTH / 2, height / 2, 36, ink(look.colour))]
    return document(slab + rows, (0, 0, _WIDTH, height + 10), program.name, 0.6)


def _row(
    program: Program, look: Look, variable: Variable, position: Position | None
) -> Iterator[Element]:
    slot, pen, length = variable.slot, ink(look.colour), _WIDTH - 72
    held = slot.start if position is None else value(position, slot)
    name, colour = variable.name.replace("_", " "), look.background
    if variable.owner is not None:
        name = f"{name} of {program.players[variable.owner]}"
        colour = look.players[variable.owner].colour
    yield label(name, 0, 0, 24, pen, text_anchor="start")
    yield label(
        reading(program, variable, held), length, -2, 34, pen, text_anchor="end", font_weight=700
    )
    if variable.sort == "number" and slot.high > slot.low:
        share = (held - slot.low) / (slot.high - slot.low)
        for fill, width in ((mix(look.colour, pen, 0.13), length), (colour, length * share)):
            yield element("rect", y=22, width=width, height=18, rx=9, fill=fill)
