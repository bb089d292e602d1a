"""Boards that a key describes, against counts that follow from their geometry."""

from collections import Counter

import pytest

import rulerun
from rulerun import play, source
from rulerun.drawing.text import TextDrawing
from rulerun.drawing.text.canvas import text_of
from rulerun.play import internal


def game_on(board, choices="a in cells, b in neighbours(a)"):
    text = f"""\
language: 1
name: Figure
players: [ann]
board: {{{board}}}
pieces: {{stone: {{}}}}
turn:
  play:
    link: {{choose: [{choices}], do: put stone on a}}
    stuck: draw
"""
    return play.Game(source.parse(text, "figure.game", None))


def links(game):
    return {move.choices for move in game.start().moves()}


# For each number of neighbours, how many cells have it.
DEGREES = {
    "grid: hex, shape: hexagon, size: 4": {3: 6, 4: 12, 6: 19},
    "grid: hex, shape: triangle, size: 5": {2: 3, 4: 9, 6: 3},
    "grid: hex, shape: star, size: 4": {2: 6, 4: 36, 5: 6, 6: 73},  # 121, as in Chinese checkers
    "grid: triangle, shape: triangle, size: 4": {1: 3, 2: 6, 3: 7},
    "grid: triangle, shape: hexagon, size: 3": {2: 18, 3: 36},
    "grid: triangle, shape: star, size: 2": {1: 6, 2: 12, 3: 30},
    "rings: 1": {2: 8},
    "rings: 2": {2: 8, 3: 8},
    "rings: 3, diagonals: alternate": {3: 16, 4: 8},
    "grid: square, columns: 5, rows: 5, diagonals: alternate": {3: 12, 4: 4, 5: 4, 8: 5},
    "grid: square, columns: 3, rows: 2, diagonals: none": {2: 4, 3: 2},
}


@pytest.mark.parametrize("board", DEGREES)
def test_cells_have_their_neighbours(board):
    found = links(game_on(board))
    assert Counter(Counter(a for a, _ in found).values()) == DEGREES[board]
    assert found == {(b, a) for a, b in found}


@pytest.mark.parametrize("board", DEGREES)
@pytest.mark.parametrize("width", [40, 100])
def test_every_cell_is_drawn_in_text(board, width):
    game = game_on(board)
    program, state = internal.program(game), game.start()
    for name in {a for a, _ in links(game)}:
        state = state.play(next(move for move in state.moves() if move.choices[0] == name))
    drawing = TextDrawing(program, internal.document(game), unicode=False)
    text = "".join(map(text_of, drawing.lines(internal.position(state), width)))
    assert text.count("#") == sum(DEGREES[board].values()) + 1  # and once in the key


def test_three_rings_are_the_board_of_nine_mens_morris():
    listed = internal.program(rulerun.load("nine-mens-morris")).board
    made = internal.program(game_on("rings: 3")).board
    assert (made.cells, set(made.links)) == (listed.cells, set(listed.links))


@pytest.mark.parametrize(
    ("board", "cells", "lined"),
    [
        ("rings: 3", "a1 d1 g1 d2 b2 c3", "a1 d1 g1"),
        ("rings: 3, diagonals: alternate", "a1 b2 c3 d3 c4", "a1 b2 c3"),
        # Any three in a chain of triangles lie in one strip, so it takes four to tell.
        ("grid: triangle, shape: triangle, size: 3", "a1 b1 a2 b2", "a1 b1 a2 b2"),
        ("grid: triangle, shape: triangle, size: 3", "e1 d1 c2 b2", "e1 d1 c2 b2"),
        ("grid: triangle, shape: triangle, size: 3", "b1 c1 d1 e1", "b1 c1 d1 e1"),
        ("grid: triangle, shape: triangle, size: 3", "b1 c1 d1 c2", ""),
        ("grid: square, columns: 4, rows: 4, diagonals: alternate", "a1 b2 c3", "a1 b2 c3"),
        ("grid: square, columns: 4, rows: 4, diagonals: alternate", "b1 c2 d3", ""),
    ],
)
def test_lines_are_straight(board, cells, lined):
    length = 4 if "triangle" in board else 3
    game = game_on(board, f'"a in line({cells.replace(" ", " or ")}, {length})"')
    assert {a for (a,) in links(game)} == set(lined.split())
