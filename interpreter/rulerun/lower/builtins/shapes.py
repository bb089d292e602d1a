"""Steps, rays, floods and lines."""

from collections.abc import Callable
from functools import partial

from rulerun.core import build, ir
from rulerun.core.bits import mask_of, spread
from rulerun.core.facts import bounds
from rulerun.lower.builtins.site import Site, builtin
from rulerun.lower.equipment import WRONG_BOARD
from rulerun.lower.values import (
    Cell,
    Cells,
    Value,
)


def _each_way(site: Site, index: int, make: Callable[[ir.Steps], ir.Expr], far: int = 1) -> ir.Expr:
    """Unites a shape over the directions given, those with the same condition taken together."""
    if not site.given(index):
        return build.simplify(make(site.geometry.adjacent))
    alike: dict[ir.Expr, list[ir.Step]] = {}
    for direction, when in site.directions(index).when.items():
        if (step := site.grid.step(direction, far)).sources:
            alike.setdefault(when, []).append(step)
    return build.union_of(
        build.provided(when, build.simplify(make(tuple(steps)))) for when, steps in alike.items()
    )


def _straight(site: Site, index: int, make: Callable[[ir.Steps], ir.Expr]) -> Cells:
    site.require_grid()
    return Cells(_each_way(site, index, make))


@builtin("step")
def _step(site: Site) -> Value:
    grid, start, ways = site.grid, site.arguments[0], site.directions(1)
    distance = site.number(2) if site.given(2) else build.ONE
    low, high = bounds(distance)
    distances = range(max(low, -grid.extent), min(high, grid.extent) + 1)
    site.budget.spend(site.span, len(distances) * len(ways.when))
    cases = [(far, build.compare("==", distance, ir.Const(far))) for far in distances]
    cells = start.cells()
    one_cell = isinstance(start.value, Cell) and ways.is_single
    if one_cell and len(cases) * len(ways.when) <= 8:
        cell: ir.Expr = build.NOWHERE
        for far, is_so_far in cases:
            for direction, when in ways.when.items():
                step = grid.step(direction, far)
                reached = build.shifted_cell(start.cell(), step.offset, step.sources)
                cell = build.select(build.both_of(is_so_far, when), reached, cell)
        return Cell(cell)
    reached = build.union_of(
        build.provided(
            is_so_far, _each_way(site, 1, partial(ir.Spread, cells), far) if far else cells
        )
        for far, is_so_far in cases
    )
    return Cell(build.lowest(reached)) if one_cell else Cells(reached)


@builtin("neighbours")
def _neighbours(site: Site) -> Value:
    cells, geometry = site.cells(0), site.geometry
    if geometry.board.kind == "graph" and isinstance(cells, ir.Single) and not site.given(1):
        table = [0] * geometry.board.width
        for a, b in geometry.board.links:
            table[a], table[b] = table[a] | 1 << b, table[b] | 1 << a
        return Cells(build.simplify(ir.CellsLookup(tuple(table), cells.cell)))
    return Cells(_each_way(site, 1, partial(ir.Spread, cells)))


@builtin("ray")
def _ray(site: Site) -> Value:
    cells, through = (
        site.cells(0),
        site.cells(2) if site.given(2) else site.equipment.empty(site.span),
    )
    return _straight(site, 1, lambda steps: ir.Ray(cells, steps, through))


@builtin("sight")
def _sight(site: Site) -> Value:
    cells, through = (
        site.cells(0),
        site.cells(2) if site.given(2) else site.equipment.empty(site.span),
    )

    def seen(steps: ir.Steps) -> ir.Expr:
        further = build.simplify(ir.Beyond(cells, steps, through))
        return build.union(build.spread(cells, steps), further)

    return _straight(site, 1, seen)


@builtin("enclosed")
def _enclosed(site: Site) -> Value:
    cell, run, ends = site.one_cell(0), site.cells(1), site.cells(2)
    return _straight(site, 3, lambda steps: ir.Enclosed(cell, steps, run, ends))


@builtin("flood")
def _flood(site: Site) -> Value:
    cells, within, steps = site.cells(0), site.cells(1), site.geometry.adjacent
    if site.given(2):
        ways = site.arguments[2]
        chosen = [d for d, when in ways.members("direction").when.items() if ways.fixed(when)]
        steps = tuple(step for step in map(site.grid.step, chosen) if step.sources)
    return Cells(build.simplify(ir.Flood(cells, steps, within)))


@builtin("line")
def _line(site: Site) -> Value:
    cells, geometry = site.cells(0), site.geometry
    length = site.arguments[1].constant()
    if length < 1:
        raise WRONG_BOARD.error(site.arguments[1].span, "a line must be at least 1 long")
    if length == 1:
        return Cells(cells)
    if geometry.board.kind in ("graph", "track") and not site.given(2):
        windows = [
            ir.Cells(mask_of(chain[start : start + length]))
            for chain in geometry.chains
            for start in range(len(chain) - length + 1)
        ]
        site.budget.spend(site.span, len(windows))
        return Cells(
            build.union_of(
                build.provided(build.negate(build.some(build.difference(window, cells))), window)
                for window in windows
                if window.mask.bit_count() == length
            )
        )

    def along(steps: ir.Steps) -> ir.Expr:
        if length > geometry.extent:
            return build.NO_CELLS
        # A line is the same from either end, so one of each two opposite steps will do.
        pairs = {(step.offset, step.sources) for step in steps}
        kept = [
            step
            for step in steps
            if step.offset > 0 or (-step.offset, spread(step.sources, (step,))) not in pairs
        ]
        return ir.Line(cells, tuple(kept), length)

    return _straight(site, 2, along)
