"""A union of many steps and lines of sight, such as all that a side attacks, four at a time.

Each direction gets a lane of a vector, with its own cells to start from, so that different kinds
of piece share the work. This is for boards of one word.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rulerun.core import ir
from rulerun.core.bits import shifted
from rulerun.engine.native.emit.assembly import LANES
from rulerun.engine.native.emit.bundles import Lanes
from rulerun.engine.native.emit.geometry import fill, longest_run
from rulerun.engine.native.emit.sets import Sets
from rulerun.engine.native.emit.values import Set

# With fewer, moving sets into vectors and back costs more than it saves.
_FEWEST_LANES = 12


@dataclass(frozen=True)
class Lane:
    """One step from `cells`; or with `through`, as far as can be seen that way."""

    cells: ir.Expr
    step: ir.Step
    through: ir.Expr | None


def lanes_of(sets: Sets, union: ir.Union) -> tuple[list[Lane], list[ir.Expr]]:
    """The parts of a union that are worth doing in lanes, if any are, and the other parts."""
    if sets.words > 1 or not sets.code.module.features.lanes:
        return [], []
    parts = terms_of(union)
    far = {(p.cells, p.steps): p for p in parts if isinstance(p, ir.Beyond)}
    lanes: list[Lane] = []
    for part in [part for part in parts if isinstance(part, ir.Spread)]:
        del parts[part]
        through = None
        if beyond := far.get((part.cells, part.steps)):
            del parts[beyond]
            through = beyond.through
        lanes += (Lane(part.cells, step, through) for step in part.steps)
    return (lanes, list(parts)) if len(lanes) >= _FEWEST_LANES else ([], [])


def terms_of(union: ir.Union) -> dict[ir.Expr, None]:
    seen: dict[ir.Expr, None] = {}
    waiting: list[ir.Expr] = [union]
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen[part] = None
            waiting += (part.right, part.left) if isinstance(part, ir.Union) else ()
    return {part: None for part in seen if not isinstance(part, ir.Union)}


def reached(sets: Sets, lanes: Sequence[Lane], value: Callable[[ir.Expr], Set]) -> Set:
    found = "zeroinitializer"
    for four in _in_fours(lanes):
        bundle = Lanes(sets, [lane.step for lane in four])
        found = bundle.either(found, _reached(bundle, four, value))
    return Set(bundle.gather(found), sets.cells)


def _in_fours(lanes: Sequence[Lane]) -> Iterator[list[Lane]]:
    """Those of a vector shift the same way, and either all slide or none does."""
    alike: dict[tuple[bool, bool], list[Lane]] = {}
    for lane in lanes:
        alike.setdefault((lane.step.offset > 0, lane.through is None), []).append(lane)
    for group in alike.values():
        for first in range(0, len(group), LANES):
            yield (group[first : first + LANES] * LANES)[:LANES]


def _reached(bundle: Lanes, lanes: list[Lane], value: Callable[[ir.Expr], Set]) -> str:
    def masked(parts: list[ir.Expr], masks: list[int]) -> str:
        return bundle.both(bundle.separate(value(p).ref for p in parts), bundle.literal(masks))

    steps = bundle.steps
    found = masked([lane.cells for lane in lanes], [step.sources for step in steps])
    if throughs := [lane.through for lane in lanes if lane.through is not None]:
        onward = [shifted(step.sources, step.offset) & step.sources for step in steps]
        longest = max(longest_run(m, s.offset) for m, s in zip(onward, steps, strict=True))
        found = fill(bundle, found, masked(throughs, onward), 1 + longest)
    return bundle.shift(found, 1)
