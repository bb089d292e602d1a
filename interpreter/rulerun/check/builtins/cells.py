"""Cells, and their places on the board."""

from collections.abc import Callable
from functools import partial

from rulerun.check.builtins.table import WRONG_BOARD, Site, builtin
from rulerun.check.values import Cell, Cells, Number, Value
from rulerun.core import board, build, ir
from rulerun.core.bits import mask_of

about_cells = partial(builtin, "Cells")


def of_cell(site: Site, cell: ir.Expr, read: Callable[[board.Cell], int], default: int) -> ir.Expr:
    """A fixed property of a cell; the default for stores and `nowhere`."""
    table = [default] * site.geometry.board.width
    for each in site.geometry.board.cells:
        if not each.is_store:
            table[each.bit] = read(each)
    return build.lookup(table, cell, default)


def empty_cells(site: Site) -> ir.Expr:
    def make() -> ir.Expr:
        occupied = build.union_of(ir.Load(layer.planes[0]) for layer in site.layers())
        return build.difference(ir.Cells(site.geometry.on_board), occupied)

    return site.context.once("empty", "`empty`", site.span, make)


@about_cells("cells", "Every cell of the board. Stores are not among them.", "count(cells) is 16")
def _cells(site: Site) -> Value:
    return Cells(ir.Cells(site.geometry.on_board))


@about_cells("empty", "The cells of the board that hold no piece of any kind.", "d4 in empty")
def _empty(site: Site) -> Value:
    return Cells(empty_cells(site))


@about_cells(
    "nowhere",
    "No cell: what a step off the board gives. It is in no set.",
    "step(a1, west) is nowhere",
)
def _nowhere(site: Site) -> Value:
    return Cell(build.NOWHERE)


@about_cells(
    "first(cells)",
    "The first of the cells, going along each row from the bottom one; `nowhere` if there is none.",
    "first(empty) is c1",
)
def _first(site: Site) -> Value:
    return Cell(build.lowest(site.cells(0)))


@about_cells("seat", "A player's entry in the board's `seats`.", "seat of black is d4", "player")
def _seat(site: Site) -> Value:
    seat = ir.Cells(site.context.game.seat(site.seat, site.span))
    return Cell(build.lowest(seat)) if seat.mask.bit_count() == 1 else Cells(seat)


def _coordinate(site: Site, read: Callable[[board.Cell], int]) -> Value:
    cells = [cell for cell in site.grid.board.cells if not cell.is_store]
    if not site.given(0):
        return Number(of_cell(site, site.cell, read, 0))
    table = [0] * (max(map(read, cells)) + 1)
    for cell in cells:
        table[read(cell)] |= 1 << cell.bit
    return Cells(build.simplify(ir.CellsLookup(tuple(table), site.number(0))))


@about_cells(
    "row(number?)",
    "The cells of a row, counting from 1 at the bottom. `row of` a cell is its row's number.",
    "b3 in row(3) and row of b3 is 3",
    "cell",
)
def _row(site: Site) -> Value:
    return _coordinate(site, lambda cell: cell.row)


@about_cells(
    "column(number?)",
    "The cells whose letter has this number, `a` being 1. `column of` a cell is that number.",
    "b3 in column(2) and column of b3 is 2",
    "cell",
)
def _column(site: Site) -> Value:
    return _coordinate(site, lambda cell: cell.column)


@about_cells("at(column, row)", "The cell in that column and row, or `nowhere`.", "at(2, 3) is b3")
def _at(site: Site) -> Value:
    cells = [cell for cell in site.grid.board.cells if not cell.is_store]
    columns, rows = max(cell.column for cell in cells), max(cell.row for cell in cells)
    table = [ir.NOWHERE] * (columns * rows)
    for cell in cells:
        table[(cell.row - 1) * columns + cell.column - 1] = cell.bit
    # Out of range, either table sends the sum below zero.
    column = build.lookup((-len(table), *range(columns)), site.number(0), -len(table))
    row = build.lookup((-columns, *range(0, len(table), columns)), site.number(1), -columns)
    return Cell(build.lookup(table, build.arithmetic("+", column, row), ir.NOWHERE))


@about_cells(
    "edge(directions)",
    "The cells from which a step in one of the directions leaves the board.",
    "edge(north) is row(4)",
)
def _edge(site: Site) -> Value:
    grid = site.grid
    return Cells(
        build.union_of(
            build.provided(when, ir.Cells(grid.on_board & ~grid.step(direction).sources))
            for direction, when in site.directions(0).when.items()
        )
    )


@about_cells(
    "midpoint(cell, cell)",
    "The cell exactly halfway between two, as in a jump; `nowhere` if there is none.",
    "midpoint(a1, c3) is b2",
)
def _midpoint(site: Site) -> Value:
    grid = site.grid
    ends = site.argument(0, "cell").cell(), site.argument(1, "cell").cell()

    def parity(cell: board.Cell) -> int:
        across, up = grid.places[cell.bit]
        return across % 2 * 2 + up % 2

    aligned = build.compare(
        "==", of_cell(site, ends[0], parity, 4), of_cell(site, ends[1], parity, 5)
    )
    real = mask_of(grid.places)
    # Bits rise evenly along any line, so the middle bit is the middle cell.
    middles = (
        bit // 2 if real >> bit // 2 & 1 else ir.NOWHERE for bit in range(2 * real.bit_length())
    )
    middle = build.lookup(middles, build.arithmetic("+", *ends), ir.NOWHERE)
    return Cell(build.select(aligned, middle, build.NOWHERE))


def _fields(site: Site) -> int:
    if site.geometry.board.kind != "track":
        raise WRONG_BOARD.error(site.span, f"`{site.builtin.name}` needs a board that is a track")
    return site.geometry.on_board.bit_length()


on_tracks = partial(builtin, "Tracks and paths")


@on_tracks("field(number)", "The field of a track with that number.", "field(3) in my runner")
def _field(site: Site) -> Value:
    return Cell(build.lookup(range(_fields(site)), site.number(0), ir.NOWHERE))


@on_tracks(
    "number of CELL",
    "A field's number, from 0; -1 for a store or `nowhere`.",
    "number of my runner is 3",
    "cell",
)
def _number(site: Site) -> Value:
    return Number(build.lookup(range(_fields(site)), site.cell, -1))


@on_tracks("last", "The number of a track's last field.", "last is 9")
def _last(site: Site) -> Value:
    return Number(ir.Const(_fields(site) - 1))
