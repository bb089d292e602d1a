"""The characters and colours that stand for a game's pieces, players and regions."""

from collections import Counter
from itertools import chain
from string import ascii_letters

from rulerun.core.program import Layer, Program
from rulerun.drawing import colours
from rulerun.drawing.look import Look, Style
from rulerun.drawing.text.canvas import FAINT, Run

_REGION_SIGNS = {"ring": "○", "flower": "*", "star": "*", "flag": "»", "diamond": "◊"}
_ASCII_SIGNS = str.maketrans("·○»◊↑↓▸", ".o>^^v>")


def legible(colour: str) -> str:
    """The nearest shade that reads on a dark terminal and on a light one."""
    while colours.luminance(colour) < 0.13:
        colour = colours.lighter(colour, 0.1)
    while colours.luminance(colour) > 0.4:
        colour = colours.darker(colour, 0.1)
    return colour


class Glyphs:
    """No two layers share a glyph, whatever `look` says: colour is never the only cue."""

    def __init__(self, program: Program, look: Look, *, unicode: bool) -> None:
        self.look = look
        self.unicode = unicode
        self.players = program.players
        self._taken = {style.glyph for style in look.pieces.values()}
        self._pieces = self._distinct(program.layers)
        self.regions = {name: self._region(name, style) for name, style in look.regions.items()}
        heaps = [layer for layer in program.layers if layer.owner is None and layer.capacity > 1]
        counted = any(v.per_cell and v.sort == "number" for v in program.variables)
        # A bare number is clear as long as it can mean only one thing.
        self.heap = heaps[0] if len(heaps) == 1 and not counted else None

    def sign(self, character: str) -> str:
        return character if self.unicode else character.translate(_ASCII_SIGNS)

    def vacant(self) -> Run:
        return Run(self.sign("·"), FAINT)

    def player(self, seat: int) -> Run:
        return Run(self.players[seat], f"bold {legible(self.look.players[seat].colour)}")

    def piece(self, layer: Layer, height: int = 1) -> Run:
        style = self.look.pieces[layer.kind, layer.owner]
        text = self._pieces[layer.kind, layer.owner]
        if layer is self.heap:
            text = str(height)
        elif height > 1:
            text = f"{height}x{text}" if text[0].isdigit() else f"{height}{text}"
        if layer.owner is None or style.shape in ("tile", "ring"):
            return Run(text, f"bold {legible(style.colour)}")
        # With a ground of its own, a black or white piece shows on any terminal.
        return Run(text, f"bold {colours.ink(style.colour)} on {style.colour}")

    def _distinct(self, layers: tuple[Layer, ...]) -> dict[tuple[str, int | None], str]:
        uses = Counter(style.glyph for style in self.look.pieces.values())
        glyphs = {}
        for layer in reversed(layers):
            glyph = self.look.pieces[layer.kind, layer.owner].glyph
            if uses[glyph] > 1 or not (self.unicode or glyph.isascii()):
                name = layer.kind if layer.owner is None else self.players[layer.owner]
                glyph = self._spare(name[0].upper() + name[0].lower())
            glyphs[layer.kind, layer.owner] = glyph
        return glyphs

    def _region(self, name: str, style: Style) -> Run:
        glyph = style.glyph
        if glyph in name:  # a default letter, which would read as a piece
            glyph = self.sign(_REGION_SIGNS.get(style.shape or "", ""))
        usable = glyph if self.unicode or glyph.isascii() else ""
        return Run(self._spare(usable + "*:~^=" + name), legible(style.colour))

    def _spare(self, wishes: str) -> str:
        free = (
            glyph
            for glyph in chain(wishes, ascii_letters)
            if glyph not in self._taken and (self.unicode or glyph.isascii())
        )
        self._taken.add(glyph := next(free, "?"))
        return glyph
