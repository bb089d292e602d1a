"""Square grids with edges: a dot at each corner, and only those edges that hold something."""

from collections.abc import Iterator

from rulerun.core.board import Cell
from rulerun.drawing.text.boxes import letters
from rulerun.drawing.text.canvas import Canvas, Run, StyledLine, text_of, width_of
from rulerun.drawing.text.contents import Contents


def layouts(contents: Contents, cells: list[Cell]) -> Iterator[Canvas]:
    """From the handsomest to the smallest."""
    for room in dict.fromkeys((contents.roomy, 3, 1)):
        canvas, pitch = Canvas(unicode=contents.glyphs.unicode), room + 1
        for cell in cells:
            width = 1 if cell.x % 1 else room
            held = contents.fitted(cell, width, dotted=cell.part == "corner")
            shown = held if cell.is_field else _drawn_out(held, cell, width)
            canvas.write(round(cell.x * pitch) - width // 2, round(-2 * cell.y), shown)
        left, bottom = min(cell.x for cell in cells), min(cell.y for cell in cells)
        for cell in contents.program.board.fields:
            number, name = str(cell.row), letters(cell)
            canvas.label(round(left * pitch) - 1 - len(number), round(-2 * cell.y), number)
            canvas.label(round(cell.x * pitch) - len(name) // 2, round(-2 * bottom) + 1, name)
        yield canvas


def _drawn_out(held: StyledLine, cell: Cell, width: int) -> StyledLine:
    """One sign is repeated along its edge, and `|` is turned to lie the way that the edge does."""
    sign = text_of(held).strip()
    if width_of(sign) != 1:
        return held
    style = next(run.style for run in held if sign in run.text)
    if sign == "|":
        sign = "+" if cell.part == "corner" else "|" if cell.x % 1 else "-"
    return (Run(sign * width, style),)
