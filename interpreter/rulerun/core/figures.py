"""Boards that a size alone describes: hexagons, triangles, stars and concentric rings."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import product

from rulerun.core.geometry import Geometry, Vector, cell_name, graph

FIGURES = ("hexagon", "triangle", "star")


def hex_places(figure: str, size: int) -> list[Vector]:
    """The places of a hex grid. `size` counts the cells along a side, or along a star's point."""

    def is_inside(x: int, y: int) -> bool:
        low, high = min(x, y, -x - y), max(x, y, -x - y)
        if figure == "star":
            return low >= -size or high <= size
        if figure == "hexagon":
            return max(-low, high) < size
        return x >= 0 and y >= 0 and x + y < size

    places = [at for at in product(range(-2 * size, 2 * size + 1), repeat=2) if is_inside(*at)]
    left, bottom = (min(axis) for axis in zip(*places, strict=True))
    return [(x - left, y - bottom) for x, y in places]


def triangles(figure: str, size: int) -> Geometry:
    """Triangular cells, linked across their sides. Each strip of them is a straight line."""
    corners = set(hex_places(figure, size + (figure != "star")))
    # The rhombus that has (x, y) at its bottom left is two triangles: one up, then one down.
    found = sorted(
        (y, x, is_down)
        for x, y in {(x - back, y) for x, y in corners for back in (0, 1)}
        for is_down in (0, 1)
        if {(x + 1, y), (x, y + 1), (x + is_down, y + is_down)} <= corners
    )
    points: dict[str, tuple[float, float]] = {}
    strips: dict[tuple[int, int], list[str]] = defaultdict(list)
    for y, x, is_down in found:
        name = cell_name(len(strips[0, y]) + 1, y + 1)
        points[name] = (x + y / 2 + is_down / 2, (y + (1 + is_down) / 3) * math.sqrt(3) / 2)
        strips[0, y].append(name)
        strips[1, x].append(name)
    by_height = sorted(zip(points, found, strict=True), key=lambda pair: points[pair[0]][1])
    for name, (y, x, is_down) in by_height:
        strips[2, x + y + is_down].append(name)
    laid = graph(points, list(strips.values()))
    apexes = (1 - 2 * is_down for _, _, is_down in found)
    cells = (replace(cell, apex=up) for cell, up in zip(laid.board.cells, apexes, strict=True))
    return replace(laid, board=replace(laid.board, cells=tuple(cells)))


def rings(count: int, *, has_diagonals: bool) -> Geometry:
    """Squares one inside another, joined at the middles of their sides, and perhaps their corners.

    The points are named as on a grid.
    """
    round_about = [(1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)]
    sizes = range(1, count + 1)

    def place(way: Vector, size: int) -> Vector:
        return count + way[0] * size, count + way[1] * size

    sides = [
        [place(way, size) for way in round_about[start : start + 3]]
        for size in sizes
        for start in (0, 2, 4, 6)
    ]
    spokes = [
        [place(way, size) for size in sizes] for way in round_about[1 :: 1 if has_diagonals else 2]
    ]
    places = sorted({at for side in sides for at in side}, key=lambda at: at[::-1])
    names = {(x, y): cell_name(x + 1, y + 1) for x, y in places}
    chains = [[names[at] for at in chain] for chain in sides + spokes]
    return graph({name: at for at, name in names.items()}, chains)
