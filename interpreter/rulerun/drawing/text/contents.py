"""What lies on each cell of a position, written to fit the room that a layout gives it."""

import sys

from rulerun.core.board import Cell
from rulerun.core.program import Position, Program, Variable, counter, value
from rulerun.drawing.text.canvas import Line, Run, centred, joined, width_of
from rulerun.drawing.text.glyphs import Glyphs, legible
from rulerun.engine.naming import value_name

CROWDED = "+"


class Contents:
    """`crowded` gathers the cells that were given too little room, to be listed in full."""

    def __init__(self, program: Program, position: Position, glyphs: Glyphs, marked: int) -> None:
        self.program = program
        self.glyphs = glyphs
        self.crowded: list[Cell] = []
        self._position = position
        self._marked = marked
        self._tokens = {cell.bit: self._read(cell.bit) for cell in program.board.cells}
        self._arrows = {arrow.start: arrow for arrow in glyphs.look.arrows}

    def _read(self, bit: int) -> Line:
        heights = ((layer, layer.height(self._position, bit)) for layer in self.program.layers)
        pieces = [self.glyphs.piece(layer, height) for layer, height in heights if height]
        values = [self._value(v, bit) for v in self.program.variables if v.per_cell]
        return (*(Run(text) for text in values if text), *pieces)

    def _kinds(self, bit: int) -> Line:
        """One column for each kind of piece that is there."""
        layers = (layer for layer in self.program.layers if layer is not self.glyphs.heap)
        return tuple(self.glyphs.piece(each) for each in layers if each.height(self._position, bit))

    def _value(self, variable: Variable, bit: int) -> str:
        if variable.slot.shape == "set":
            return variable.name[0] if value(self._position, variable.slot) >> bit & 1 else ""
        held = counter(self._position, variable.slot, bit)
        if held == variable.slot.start:
            return ""
        return value_name(self.program, variable.sort, held)

    @property
    def roomy(self) -> int:
        """A width that suits the whole game, so that the board keeps its size from move to move."""
        fullest = (self.glyphs.piece(layer, layer.capacity) for layer in self.program.layers)
        return 3 if sum(sorted(width_of(run.text) for run in fullest)[-2:]) < 4 else 5

    @property
    def snug(self) -> int:
        """The least width that shows this position, short of the odd crowded cell."""
        cells = (cell for cell in self.program.board.cells if not cell.is_store)
        return min(max([1, *(width_of(self._tokens[cell.bit]) for cell in cells)]), 4)

    def needs(self, cell: Cell) -> int:
        """The least width that leaves out nothing that matters."""
        return width_of(self._tokens[cell.bit] or self._ground(cell, sys.maxsize))

    def in_full(self, cell: Cell) -> Line:
        return joined(((token,) for token in self._tokens[cell.bit]), " ")

    def fitted(self, cell: Cell, width: int, *, dotted: bool = False) -> Line:
        """Exactly `width` columns. An empty cell shows its region or arrow, or a dot if asked."""
        tokens = self._tokens[cell.bit]
        ground = self._ground(cell, width)
        if not tokens:
            forms = [ground, (self.glyphs.vacant(),) if dotted else (Run(" "),)]
        else:
            forms = [self.in_full(cell), tokens]
            if ground:
                forms.insert(0, (*ground, Run(" "), *forms[0]))
            elif len(tokens) == 1 and " on " in tokens[0].style:
                forms.insert(0, (Run(f" {tokens[0].text} ", tokens[0].style),))
        line = next((form for form in forms if 0 < width_of(form) <= width), None)
        if line is None:
            self.crowded.append(cell)
            line = (*self._kinds(cell.bit)[: width - 1], Run(CROWDED, "bold"))
        if self._marked >> cell.bit & 1:
            line = tuple(Run(run.text, f"{run.style} underline".strip()) for run in line)
        return centred(line, width)

    def _ground(self, cell: Cell, width: int) -> Line:
        board = self.program.board
        if arrow := self._arrows.get(cell.bit):
            sign = self.glyphs.sign("↑" if arrow.end > arrow.start else "↓")
            text = sign + board.by_bit[arrow.end].name
            return (Run(text if width_of(text) <= width else sign, legible(arrow.colour)),)
        names = [name for name in self.glyphs.regions if board.regions[name] >> cell.bit & 1]
        if not names:
            return ()
        return (self.glyphs.regions[min(names, key=lambda n: board.regions[n].bit_count())],)
