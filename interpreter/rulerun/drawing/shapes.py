"""The shapes that `look` may name, as SVG paths about the origin of a cell 100 wide."""

from math import cos, pi, sin
from typing import Literal, TypeAlias

Shape: TypeAlias = Literal[
    "disc", "ring", "square", "diamond", "triangle", "hexagon", "star", "cross", "crown", "flower",
    "burst", "crescent", "spiral", "paw", "turtle", "flag", "figure", "spaceship", "stick",
    "dot", "wedge", "bar", "pebble", "tile", "glyph",
]  # fmt: skip

Pattern: TypeAlias = Literal["plain", "checkered", "lines", "holes", "starry", "dots", "spikes"]


def circle(x: float, y: float, rx: float, ry: float = 0, *, clockwise: bool = True) -> str:
    arc = f"a{rx:g} {ry or rx:g} 0 1 {int(clockwise)}"
    return f"M{x - rx:.1f} {y:.1f}{arc} {2 * rx:g} 0{arc} {-2 * rx:g} 0Z"


def rectangle(width: float, height: float) -> str:
    return f"M{-width / 2:g} {-height / 2:g}h{width:g}v{height:g}h{-width:g}Z"


def _round(radii: list[float]) -> str:
    """A polygon whose corners lie evenly round the origin, the first straight up."""
    turn = 2 * pi / len(radii)
    corners = (f"{r * sin(i * turn):.1f} {-r * cos(i * turn):.1f}" for i, r in enumerate(radii))
    return f"M{'L'.join(corners)}Z"


def hexagon(radius: float) -> str:
    return _round([radius] * 6)


def _spiral() -> str:
    """Two arms that thin out as they wind."""
    arms = []
    for start in (0, pi):
        edges: list[list[str]] = [[], []]
        for step in range(17):
            along = step / 16
            angle, width = start + 1.45 * pi * along, 7 * (1 - along)
            for edge, radius in zip(edges, (width, -width), strict=True):
                radius += 8 + 32 * along
                edge.append(f"{radius * cos(angle):.1f} {0.86 * radius * sin(angle):.1f}")
        arms.append(f"M{'L'.join(edges[0] + edges[1][::-1])}Z")
    return "".join(arms) + circle(0, 0, 10, 8.5)


def _flower() -> str:
    def at(petal: float, radius: float) -> str:
        return f"{radius * sin(petal * pi / 4):.1f} {-radius * cos(petal * pi / 4):.1f}"

    return circle(0, 0, 6) + "".join(
        f"M{at(p, 9)}Q{at(p - 0.62, 30)} {at(p, 40)}Q{at(p + 0.62, 30)} {at(p, 9)}Z"
        for p in range(8)
    )


# `tile` takes the form of its cell and `glyph` that of a character, so these two are fallbacks.
OUTLINES: dict[Shape, str] = {
    "disc": circle(0, 0, 38),
    "ring": circle(0, 0, 38) + circle(0, 0, 27, clockwise=False),
    "square": "M-26-33H26q7 0 7 7V26q0 7-7 7H-26q-7 0-7-7V-26q0-7 7-7Z",
    "diamond": _round([42, 34] * 2),
    "triangle": "M0-38L38 30H-38Z",
    "hexagon": hexagon(41),
    "star": _round([42, 18] * 5),
    "cross": "M0-11L23-34 34-23 11 0 34 23 23 34 0 11-23 34-34 23-11 0-34-23-23-34Z",
    "crown": "M-30 28L-38-20-17-2 0-34 17-2 38-20 30 28Z",
    "flower": _flower(),
    "burst": _round([42, 25] * 10),
    "crescent": "M12-36A38 38 0 1 0 36 14 29 29 0 0 1 12-36Z",
    "spiral": _spiral(),
    "paw": "M0-2C12-2 26 16 26 26 26 38 10 33 0 33S-26 38-26 26C-26 16-12-2 0-2Z"
    + "".join(circle(x, y, 9, 12) for x, y in ((-31, -6), (-12, -25), (12, -25), (31, -6))),
    "turtle": "M-7-27C-18-55 18-55 7-27L14-24C32-46 54-20 36-17L25-12C28-4 28 6 24 15"
    "C46 24 34 48 15 26L4 30 0 44-4 30-15 26C-34 48-46 24-24 15C-28 6-28-4-25-12L-36-17"
    "C-54-20-32-46-14-24Z",
    "flag": "M-26-38h7v4L34-17-19 4V38h-7Z",
    "figure": "M-29 38C-29 22-13 20-10-5H-17V-12H-10A17 17 0 1 1 10-12H17V-5H10C13 20 29 22 29 38Z",
    "spaceship": "M0-50C17-35 21-14 19 8L33 25V41L14 30H8L0 40-8 30H-14L-33 41V25L-19 8"
    "C-21-14-17-35 0-50Z",
    "stick": "M-8-34a8 8 0 0 1 16 0V34a8 8 0 0 1-16 0Z",
    "dot": circle(0, 0, 14),
    "wedge": "M0-43L29-32 38 42H-38L-29-32Z",
    "bar": "M-44-7H44V7H-44Z",
    "pebble": circle(0, 0, 38, 32),
    "tile": "M-44-44H44V44H-44Z",
    "glyph": circle(0, 0, 38),
}
