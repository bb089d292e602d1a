"""Directions on a grid: by the compass, as a player faces, and as leaps."""

from dataclasses import replace
from functools import partial

from rulerun.check.board.geometry import COMPASS, Vector
from rulerun.check.builtins.table import WRONG_BOARD, Site, builtin
from rulerun.check.values import Value, exactly, only
from rulerun.diagnostics import listing

about_directions = partial(builtin, "Directions")

_FROM_B2 = {
    "north": "b3", "northeast": "c3", "east": "c2", "southeast": "c1",
    "south": "b1", "southwest": "a1", "west": "a2", "northwest": "a3",
}  # fmt: skip

# Clockwise from the way that a player faces, in eighths of a turn and in sixths.
_TURNS = {
    "forward": (0, 0), "forward_right": (1, 1), "right": (2, None), "backward_right": (3, 2),
    "backward": (4, 3), "backward_left": (5, 4), "left": (6, None), "forward_left": (7, 5),
}  # fmt: skip


def _by_compass(site: Site) -> Value:
    compass, name = COMPASS[site.grid.board.kind], site.builtin.name
    if name not in compass:
        hint = f"its directions are {listing(compass, 'and')}"
        raise WRONG_BOARD.error(site.span, f"a hex grid has no `{name}`", hint)
    return only("direction", site.grid.direction(compass[name]))


def _as_faced(site: Site) -> Value:
    grid, name = site.grid, site.builtin.name
    turn = _TURNS[name][grid.board.kind == "hex"]
    if turn is None:
        hint = f"use `forward_{name}` or `backward_{name}`"
        raise WRONG_BOARD.error(site.span, f"a hex grid has no `{name}`", hint)
    clockwise = list(COMPASS[grid.board.kind].values())
    faced = clockwise.index(site.context.game.facing(site.seat, site.span))
    return only("direction", grid.direction(clockwise[(faced + turn) % len(clockwise)]))


for _name, _reached in _FROM_B2.items():
    _about = "A direction of the compass, north being up." + (
        " A hex grid lacks it." if _name in ("north", "south") else ""
    )
    about_directions(_name, _about, f"step(b2, {_name}) is {_reached}")(_by_compass)

for _name, _compass in zip(_TURNS, _FROM_B2, strict=True):
    _about = "A direction as a player sees it; see the board's `facing`."
    about_directions(_name, _about, f"{_name} is {_compass}", "player")(_as_faced)


def _all(site: Site, vectors: list[Vector]) -> Value:
    return exactly("direction", map(site.grid.direction, vectors))


def _square(site: Site) -> list[Vector]:
    if site.grid.board.kind != "square":
        message = f"`{site.builtin.name}` needs a square grid"
        raise WRONG_BOARD.error(site.span, message, "`directions` is all six of a hex grid")
    return list(COMPASS["square"].values())


@about_directions(
    "directions", "All eight of a square grid, or all six of a hex grid.", "count(directions) is 8"
)
def _directions(site: Site) -> Value:
    return _all(site, list(COMPASS[site.grid.board.kind].values()))


@about_directions("orthogonal", "North, east, south and west.", "east in orthogonal")
def _orthogonal(site: Site) -> Value:
    return _all(site, _square(site)[::2])


@about_directions("diagonal", "The four directions between those.", "northeast in diagonal")
def _diagonal(site: Site) -> Value:
    return _all(site, _square(site)[1::2])


@about_directions("opposite(directions)", "The other way round.", "opposite(north) is south")
def _opposite(site: Site) -> Value:
    grid, ways = site.grid, site.directions(0)
    vectors = {direction: grid.vectors[direction] for direction in ways.when}
    return replace(
        ways, when={grid.direction((-x, -y)): ways.when[d] for d, (x, y) in vectors.items()}
    )


@about_directions(
    "leaps(a, b)",
    "Every leap of `a` cells one way and `b` the next way round; `leaps(2, 1)` makes an L.",
    "step(a1, leaps(2, 1)) is (b3 or c2)",
)
def _leaps(site: Site) -> Value:
    a, b = (site.argument(index, "number").constant() for index in (0, 1))
    if not a and not b:
        raise WRONG_BOARD.error(site.span, "a leap must go somewhere")
    axes = list(COMPASS[site.grid.board.kind].values())
    if site.grid.board.kind == "square":
        axes = axes[::2]
    turns = zip(axes, axes[1:] + axes[:1], strict=True)
    return _all(
        site,
        [(m * u[0] + n * v[0], m * u[1] + n * v[1]) for u, v in turns for m, n in ((a, b), (b, a))],
    )
