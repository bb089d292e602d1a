"""Any position as text, drawn from its board's coordinates to fit the room there is."""

from collections.abc import Iterator
from typing import NamedTuple

from rulerun.core.board import Cell
from rulerun.core.program import Position, Program
from rulerun.drawing.cards import Faces
from rulerun.drawing.look import read_look
from rulerun.drawing.text import boxes, edges, graph, hexagons, triangles
from rulerun.drawing.text.canvas import Canvas, StyledLine, beside, text_of, widest
from rulerun.drawing.text.contents import Contents
from rulerun.drawing.text.glyphs import Glyphs
from rulerun.drawing.text.legend import legend, store_boxes, store_list
from rulerun.drawing.text.piles import pile_lines
from rulerun.source import Document

_GAP = 4


class _Board(NamedTuple):
    canvas: Canvas
    lines: list[StyledLine]
    crowded: list[Cell]


class TextDrawing:
    """Draws the positions of one game. Without `unicode`, all but the game's own words is ASCII."""

    def __init__(self, program: Program, document: Document, *, unicode: bool = True) -> None:
        self.program = program
        self.glyphs = Glyphs(program, read_look(document.root, program), unicode=unicode)
        self._faces = Faces(program.deck, self.glyphs.look.cards)

    def lines(
        self, position: Position, width: int = 100, height: int = 23, marked: int = 0
    ) -> list[StyledLine]:
        """The board, its legend and any cards. `height` is a wish; `marked` is underlined."""
        board = self._board(position, width, height, marked)
        piles = pile_lines(self.program, self.glyphs, self._faces, position, width)
        return [*board, (), *piles] if piles else board

    def _board(self, position: Position, width: int, height: int, marked: int) -> list[StyledLine]:
        contents = Contents(self.program, position, self.glyphs, marked)
        cells = [cell for cell in self.program.board.cells if not cell.is_store]
        stores = [cell for cell in self.program.board.cells if cell.is_store]
        if not cells:
            return store_list(contents, stores, width) + legend(contents, position, width)
        canvas, board, contents.crowded = self._best(contents, cells, width, height)
        if canvas.hollow and widest(board) <= width:
            room = canvas.hollow[2] - canvas.hollow[0]
            inner = legend(contents, position, room) + store_list(contents, stores, room)
            if canvas.fill_hollow(inner):
                return canvas.lines()
        if widest(board) > width:
            board = canvas.lines(band=max(width - 4, 1))
        shared = [store for store in stores if store.owner is None]
        board = _with_stores(contents, board, cells, shared, width)
        board = _with_hands(contents, board, cells[0], stores, width)
        aside = legend(contents, position, width)
        if widest(board) + _GAP + widest(aside) <= width:
            return beside(board, aside, _GAP)
        return [*board, (), *aside]

    def _best(self, contents: Contents, cells: list[Cell], width: int, height: int) -> _Board:
        """The first layout that fits, or else the shortest that is narrow enough."""
        tried: list[_Board] = []
        for canvas in self._layouts(contents, cells, width):
            board = _Board(canvas, canvas.lines(), contents.crowded)
            contents.crowded = []
            if canvas.is_last_resort and any(widest(b.lines) <= width for b in tried):
                break
            if widest(board.lines) <= width and len(board.lines) <= height:
                return board
            tried.append(board)
        return min(tried, key=lambda b: (max(widest(b.lines), width), len(b.lines)))

    def _layouts(self, contents: Contents, cells: list[Cell], width: int) -> Iterator[Canvas]:
        kind = self.program.board.kind
        if kind == "hex":
            return hexagons.layouts(contents, cells)
        if self.program.board.has_edges:
            return edges.layouts(contents, cells)
        if cells[0].apex:
            return triangles.layouts(contents, cells)
        if kind == "square" and self.program.board.links:
            return graph.grid_layouts(contents, boxes.places_of(cells))
        if kind != "graph" and len(places := boxes.places_of(cells)) == len(cells):
            return boxes.layouts(contents, places, width)
        return graph.layouts(contents, cells, width)


def _with_stores(
    contents: Contents, board: list[StyledLine], cells: list[Cell], stores: list[Cell], width: int
) -> list[StyledLine]:
    middle = (min(cell.x for cell in cells) + max(cell.x for cell in cells)) / 2
    downwards = sorted(stores, key=lambda store: -store.y)
    flanked = board
    if left := [store for store in downwards if store.x < middle]:
        flanked = beside(store_boxes(contents, left), flanked, 1)
    if right := [store for store in downwards if store.x >= middle]:
        flanked = beside(flanked, store_boxes(contents, right), 1)
    return flanked if widest(flanked) <= width else board + store_list(contents, stores, width)


def _with_hands(
    contents: Contents, board: list[StyledLine], any_cell: Cell, stores: list[Cell], width: int
) -> list[StyledLine]:
    above: list[StyledLine] = []
    below: list[StyledLine] = []
    for hand in (store for store in stores if store.owner is not None):
        (above if hand.y > any_cell.y else below).extend(store_list(contents, [hand], width))
    return above + board + below


def plain(program: Program, position: Position, document: Document) -> str:
    """A position with no colour, in ASCII but for the game's own words, so it prints anywhere."""
    lines = TextDrawing(program, document, unicode=False).lines(position)
    return "\n".join(text_of(line).rstrip() for line in lines)
