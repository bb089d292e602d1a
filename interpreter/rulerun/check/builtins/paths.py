"""Moving along a player's path."""

from functools import partial

from rulerun.check.builtins.table import Site, builtin
from rulerun.check.values import Cell, Cells, Number, Value
from rulerun.core import build, ir
from rulerun.core.bits import mask_of
from rulerun.core.facts import bounds

on_paths = partial(builtin, "Tracks and paths")


def _path(site: Site) -> tuple[int, ...]:
    paths = site.context.game.paths(site.span)
    return paths[0] if len(set(paths)) == 1 else paths[site.seat]


def _first_number(site: Site) -> int:
    """Steps count from 1, and a store that pieces enter from is step 0."""
    return 0 if site.geometry.board.by_bit[_path(site)[0]].is_store else 1


def _index(site: Site, cell: ir.Expr, first: int, missing: int) -> ir.Expr:
    table = [missing] * site.geometry.board.width
    for index, bit in enumerate(_path(site), first):
        table[bit] = index
    return build.lookup(table, cell, missing)


def _at_index(site: Site, index: ir.Expr) -> ir.Expr:
    path = _path(site)
    if site.context.game.is_circular():
        index = build.arithmetic("mod", index, ir.Const(len(path)))
    return build.lookup(path, index, ir.NOWHERE)


@on_paths("path", "The cells and stores of a player's path.", "home in my path", "player")
def _whole_path(site: Site) -> Value:
    return Cells(ir.Cells(mask_of(_path(site))))


@on_paths(
    "along(number)",
    "That step of a player's path. Steps count from 1; a store that opens the path is step 0.",
    "along(4) is field(3)",
    "player",
)
def _along(site: Site) -> Value:
    index = build.arithmetic("-", site.number(0), ir.Const(_first_number(site)))
    return Cell(_at_index(site, index))


@on_paths(
    "progress(cell)",
    "Which step of a player's path the cell is, as `along` counts; -1 if it is not on the path.",
    "progress(home) is 11",
    "player",
)
def _progress(site: Site) -> Value:
    return Number(_index(site, site.argument(0, "cell").cell(), _first_number(site), -1))


@on_paths(
    "ahead(cells, distance)",
    "What lies that far along a player's path, or back if the distance is negative. Past either "
    "end is `nowhere`, unless the path is circular.",
    "ahead(field(8), 2) is home",
    "player",
)
def _ahead(site: Site) -> Value:
    start, distance = site.argument(0, "cell"), site.number(1)

    def onward(cell: ir.Expr) -> ir.Expr:
        if not site.context.game.is_circular():
            too_far_back = -1 - max(0, bounds(distance)[1])
            index = _index(site, cell, 0, too_far_back)
            return _at_index(site, build.arithmetic("+", index, distance))
        index = _index(site, cell, 0, -1)
        known = build.arithmetic("max", index, build.ZERO)
        reached = _at_index(site, build.arithmetic("+", known, distance))
        return build.select(build.compare("<=", build.ZERO, index), reached, build.NOWHERE)

    if isinstance(start.value, Cell):
        return Cell(onward(start.value.expr))
    each = site.context.local_over(start.cells())
    reached = ir.Gather(each, start.cells(), build.single(onward(each)))
    site.context.afford_loop(reached, site.span)
    return Cells(build.folded(reached))
