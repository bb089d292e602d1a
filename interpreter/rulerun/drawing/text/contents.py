"""What lies on each cell of a position, written to fit the room that a layout gives it."""

import sys
from typing import NamedTuple

from rulerun.core.board import Cell
from rulerun.core.piles import piles_on
from rulerun.core.program import Position, Program, Variable, counter, value
from rulerun.drawing.text.canvas import Run, StyledLine, centred, joined, width_of
from rulerun.drawing.text.glyphs import Glyphs, legible
from rulerun.drawing.unseen import UNKNOWN, unseen_in_stores
from rulerun.engine.naming import value_name

_ROOMIEST = 11  # columns of a cell, however many values it may hold


class _Token(NamedTuple):
    """A kind of piece, or a value. `takes_count` if a number before it would read as its own."""

    run: Run
    takes_count: bool = False


class Contents:
    """`crowded` gathers the cells that were given too little room, to be listed in full."""

    def __init__(self, program: Program, position: Position, glyphs: Glyphs, marked: int) -> None:
        self.program = program
        self.glyphs = glyphs
        self.crowded: list[Cell] = []
        self.position = position
        self._marked = marked
        self._unseen = unseen_in_stores(program, position)
        self._tokens = {cell.bit: self._read(cell.bit) for cell in program.board.cells}
        self._arrows = {arrow.start: arrow for arrow in glyphs.look.arrows}

    def _read(self, bit: int) -> list[_Token]:
        values = (self._value(v, bit) for v in self.program.variables if v.per_cell)
        tokens = [_Token(Run(text)) for text in values if text]
        for pile in piles_on(self.program, self.position, bit):
            run = self.glyphs.piece(pile.layer, pile.count)
            tokens.append(_Token(run, pile.layer.capacity > 1))
        if count := self._unseen.get(self.program.board.by_bit[bit].name):
            tokens.append(_Token(Run(f"{count}{UNKNOWN}" if count > 1 else UNKNOWN), True))
        return tokens

    def _packed(self, bit: int) -> StyledLine:
        """With a space only where two tokens would run together into something else."""
        runs: list[Run] = []
        for token in self._tokens[bit]:
            last = runs[-1].text if runs else ""
            is_count = last[-1:].isdigit() and (token.takes_count or token.run.text[0].isdigit())
            if runs and (is_count or "=" in last or self.glyphs.has_digits):
                runs.append(Run(" "))
            runs.append(token.run)
        return tuple(runs)

    def _kinds(self, bit: int) -> StyledLine:
        """One column for each kind of piece that is there."""
        layers = (pile.layer for pile in piles_on(self.program, self.position, bit))
        runs = (self.glyphs.piece(layer) for layer in layers if layer is not self.glyphs.heap)
        return tuple(run for run in runs if width_of(run.text) == 1)

    def _value(self, variable: Variable, bit: int) -> str:
        if variable.slot.shape == "set":
            is_set = value(self.position, variable.slot) >> bit & 1
            return self.glyphs.labels[variable.name] if is_set else ""
        held = counter(self.position, variable.slot, bit)
        return "" if held == variable.slot.start else self._written(variable, held)

    def _written(self, variable: Variable, held: int) -> str:
        label = self.glyphs.labels.get(variable.name)
        text = value_name(self.program, variable.sort, held)
        return f"{label}={text}" if label else text

    @property
    def roomy(self) -> int:
        """A width that suits the whole game, so that the board keeps its size from move to move."""
        fullest = (self.glyphs.piece(layer, layer.capacity) for layer in self.program.layers)
        pieces = 3 if sum(sorted(width_of(run.text) for run in fullest)[-2:]) < 4 else 5
        values = [
            max((self._written(each, end) for end in (each.slot.low, each.slot.high)), key=len)
            for each in self.program.variables
            if each.per_cell and each.slot.shape != "set"
        ]
        return max(pieces, min(width_of(" ".join(values)), _ROOMIEST) | 1)

    @property
    def snug(self) -> int:
        """The least width that shows this position, short of the odd crowded cell."""
        cells = (cell for cell in self.program.board.cells if not cell.is_store)
        return min(max([1, *(width_of(self._packed(cell.bit)) for cell in cells)]), 4)

    def needs(self, cell: Cell) -> int:
        """The least width that leaves out nothing that matters."""
        return width_of(self._packed(cell.bit) or self._ground(cell, sys.maxsize))

    def in_full(self, cell: Cell) -> StyledLine:
        return joined(((token.run,) for token in self._tokens[cell.bit]), " ")

    def fitted(self, cell: Cell, width: int, *, dotted: bool = False) -> StyledLine:
        """Exactly `width` columns. An empty cell shows its region or arrow, or a dot if asked."""
        tokens = self._packed(cell.bit)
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
            kinds, more = self._kinds(cell.bit), Run(self.glyphs.crowded, "bold")
            if self.program.stacks:  # the top of a stack matters most
                line = (more, *kinds[::-1][: width - 1][::-1])
            else:
                line = (*kinds[: width - 1], more)
        if self._marked >> cell.bit & 1:
            line = tuple(Run(run.text, f"{run.style} underline".strip()) for run in line)
        return centred(line, width)

    def _ground(self, cell: Cell, width: int) -> StyledLine:
        board = self.program.board
        if arrow := self._arrows.get(cell.bit):
            sign = self.glyphs.sign("↑" if arrow.end > arrow.start else "↓")
            text = sign + board.by_bit[arrow.end].name
            return (Run(text if width_of(text) <= width else sign, legible(arrow.colour)),)
        names = [name for name in self.glyphs.regions if board.regions[name] >> cell.bit & 1]
        if not names:
            return ()
        return (self.glyphs.regions[min(names, key=lambda n: board.regions[n].bit_count())],)
