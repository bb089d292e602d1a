"""Steps, rays and floods on a grid with edges, where any piece on an edge is a wall.

The grid is laid out twice as fine, so a step from a cell is two half steps, by way of an edge or a
corner. A ray or a flood goes in half steps through its cells and the open places between them.
Walls stop only what goes from cell to cell by the compass: not leaps, nor steps from edge to edge.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Self, TypeAlias

from rulerun.core import build, ir
from rulerun.core.bits import backwards, shifted
from rulerun.core.geometry import COMPASS, Geometry, Vector
from rulerun.diagnostics import Span
from rulerun.lower.builtins.site import Site
from rulerun.lower.equipment import WRONG_BOARD

# Makes a shape from where it starts, its steps, the set that it goes through, and any other sets.
Slide: TypeAlias = Callable[..., ir.Expr]

_WAYS = list(COMPASS["square"].values())


@dataclass(frozen=True)
class Walls:
    grid: Geometry
    occupied: ir.Expr

    @classmethod
    def of(cls, site: Site) -> Self | None:
        return cls(site.geometry, site.equipment.walls(site.span)) if site.geometry.halves else None

    def way(self, direction: int) -> Vector | None:
        """None for a leap."""
        return _WAYS[direction] if direction < len(_WAYS) else None

    def step(self, cells: ir.Expr, way: Vector, far: int) -> ir.Expr:
        stopped = build.spread(self._barriers(way), backwards(self._crossings(way, far)))
        return build.spread(build.difference(cells, stopped), (self._half(way, 2 * far),))

    def stop(self, cell: ir.Expr, way: Vector, far: int) -> ir.Expr:
        """Whether a wall stops a step from the cell."""
        crossed = (build.shifted_cell(cell, s.offset, s.sources) for s in self._crossings(way, far))
        return build.any_of(build.has(self._barriers(way), place) for place in crossed)

    def slide(
        self, shape: Slide, cells: ir.Expr, way: Vector, through: ir.Expr, *sets: ir.Expr
    ) -> ir.Expr:
        passable = build.union(self._cells(through), self._open([way]))
        walled = shape(self._cells(cells), (self._half(way),), passable, *map(self._cells, sets))
        free = shape(self._others(cells), (self._half(way, 2),), through, *sets)
        return build.union(self._cells(build.simplify(walled)), build.simplify(free))

    def flood(self, cells: ir.Expr, directions: list[int], within: ir.Expr, span: Span) -> ir.Expr:
        ways = [way for way in map(self.way, directions) if way]
        diagonals = [way for way in ways if all(way)]
        # At a corner a flood can turn from one diagonal to another, which makes a straight step.
        turns = {((x + u) // 2, (y + v) // 2) for (x, y), (u, v) in product(diagonals, repeat=2)}
        if len(ways) < len(directions) or not turns <= {(0, 0), *ways}:
            hint = "use `orthogonal` or `directions`"
            raise WRONG_BOARD.error(
                span, "among walls, a flood cannot go in these directions", hint
            )
        halves = tuple(
            self._from_and_to_cells(way) if diagonals else self._half(way) for way in ways
        )
        passable = build.union(self._cells(within), self._open(ways))
        walled = ir.Flood(self._cells(cells), halves, passable)
        free = ir.Flood(cells, tuple(self._half(way, 2) for way in ways), self._others(within))
        return build.union(self._cells(build.simplify(walled)), build.simplify(free))

    def _half(self, way: Vector, count: int = 1) -> ir.Step:
        return self.grid.half_step((way[0] * count, way[1] * count))

    def _from_and_to_cells(self, way: Vector) -> ir.Step:
        step, cells = self._half(way), self.grid.on_board
        return ir.Step(step.offset, step.sources & (cells | shifted(cells, -step.offset)))

    def _crossings(self, way: Vector, far: int) -> ir.Steps:
        """From a cell to each edge or corner that it passes on a step so far."""
        steps = (self._half(way, n if far > 0 else -n) for n in range(1, 2 * abs(far), 2))
        return tuple(ir.Step(step.offset, step.sources & self.grid.on_board) for step in steps)

    def _barriers(self, way: Vector) -> ir.Expr:
        """A diagonal step passes a corner, and any wall that reaches the corner stops it."""
        if not all(way):
            return self.occupied
        walls = build.intersection(self.occupied, ir.Cells(self.grid.all_of("edge")))
        ends = build.spread(walls, tuple(map(self._half, _WAYS[::2])))
        return build.union(self.occupied, ends)

    def _open(self, ways: list[Vector]) -> ir.Expr:
        """The edges and corners that a step from a cell in one of the ways can pass."""
        passed: dict[ir.Expr, int] = {}
        for way in ways:
            barriers, (step,) = self._barriers(way), self._crossings(way, 1)
            passed[barriers] = passed.get(barriers, 0) | shifted(step.sources, step.offset)
        return build.union_of(build.difference(ir.Cells(at), gone) for gone, at in passed.items())

    def _cells(self, places: ir.Expr) -> ir.Expr:
        return build.intersection(places, ir.Cells(self.grid.on_board))

    def _others(self, places: ir.Expr) -> ir.Expr:
        return build.difference(places, ir.Cells(self.grid.on_board))
