"""Steps, rays, lines and floods, by shifts that double their reach."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from rulerun.core import bits
from rulerun.core.bits import backwards, shifted
from rulerun.core.ir import Step, Steps
from rulerun.engine.native.emit.assembly import Variable
from rulerun.engine.native.emit.bundles import Bundle, bundles
from rulerun.engine.native.emit.sets import IntegerSets, Sets, sets_for
from rulerun.engine.native.emit.sightlines import sightline, sightlines, suit_lanes
from rulerun.engine.native.emit.values import Set

# On a board of more words than this, a ray or a line is hundreds of instructions.
_MOST_INLINED_WORDS = 8


def shared(sets: Sets, operation: Callable[..., Set], *operands: Set | Steps | int) -> Set:
    """Does an operation in place or, on a large board, calls the one copy of it."""
    if sets.words <= _MOST_INLINED_WORDS:
        return operation(sets, *operands)
    module, type = sets.code.module, sets.type
    purpose = operation, *(None if isinstance(each, Set) else each for each in operands)
    given = {f"%set{at}": each for at, each in enumerate(operands) if isinstance(each, Set)}
    if purpose not in module.routines:
        name = module.routines[purpose] = f"routine{len(module.routines)}"
        code = module.function(name, *(f"{type} {ref}" for ref in given), result=type)
        code.is_local, inner = True, sets_for(code, sets.board)
        passed = [
            Set(f"%set{at}", sets.cells) if isinstance(each, Set) else each
            for at, each in enumerate(operands)
        ]
        code.give(inner.clean(operation(inner, *passed)).ref)
    arguments = [f"{type} {sets.clean(each).ref}" for each in given.values()]
    return Set(sets.code.call(module.routines[purpose], *arguments, result=type), sets.cells)


def spread(sets: Sets, cells: Set, steps: Steps, *, in_part: bool = False) -> Set:
    """`in_part` allows it to leave out cells that are slow to reach."""
    if cells.cell and len(steps) > 2 and 1 < sets.words <= _MOST_INLINED_WORDS:
        near = [bits.spread(1 << bit, steps) for bit in range(sets.width)]
        return sets.lookup([*near, 0], sets.code.extreme("umin", cells.cell.ref, sets.width))
    moved = []
    for step in steps:
        strays = shifted(cells.may & ~step.sources, step.offset) & sets.cells
        if cells.may & step.sources:
            shift = sets.shift_in_part if in_part else sets.shift
            moved.append(shift(sets.keep(cells, step.sources) if strays else cells, step.offset))
    return _union(sets, moved)


def ray(sets: Sets, cells: Set, steps: Steps, through: Set) -> Set:
    if cells.cell and isinstance(sets, IntegerSets) and suit_lanes(sets, steps):
        return Set(sightlines(sets, cells.cell, steps, through), through.may & sets.cells)
    found = [
        Set(bundle.gather(_runs(sets, bundle, cells, through)), through.may & sets.cells)
        for bundle in bundles(sets, steps)
    ]
    return _union(sets, found)


def beyond(sets: Sets, cells: Set, steps: Steps, through: Set) -> Set:
    found = []
    for bundle in bundles(sets, steps):
        runs = _runs(sets, bundle, cells, through, onward=True)
        found.append(Set(bundle.gather(bundle.shift(runs, 1)), sets.cells))
    return _union(sets, found)


def enclosed(sets: Sets, cell: Set, steps: Steps, through: Set, ends: Set) -> Set:
    stops = sets.difference(ends, through)
    found = []
    for bundle in bundles(sets, steps):
        runs = _runs(sets, bundle, cell, through, onward=True)
        closed = bundle.both(bundle.shift(runs, 1), bundle.spread(stops.ref))
        found.append(Set(bundle.gather(bundle.provided(runs, closed)), through.may & sets.cells))
    return _union(sets, found)


def _runs(sets: Sets, bundle: Bundle, cells: Set, through: Set, *, onward: bool = False) -> str:
    """Each step's ray. With `onward`, only as far as cells from which the step can be taken."""
    entered = [
        shifted(step.sources, step.offset) & (step.sources if onward else -1)
        for step in bundle.steps
    ]
    if cells.cell and len(entered) == 1 and isinstance(sets, IntegerSets):
        return sightline(sets, cells.cell, bundle.steps[0].offset, entered[0], through)
    longest = max(
        longest_run(mask & through.may, step.offset)
        for mask, step in zip(entered, bundle.steps, strict=True)
    )
    passable = bundle.both(bundle.spread(through.ref), bundle.literal(entered))
    first = bundle.both(bundle.shift(bundle.spread(cells.ref), 1), passable)
    return fill(bundle, first, passable, longest)


def fill(bundle: Bundle, reached: str, passable: str, longest: int) -> str:
    """Goes on from each cell through `passable`, to runs of at most `longest` cells in all."""
    length = 1
    while length < longest:
        if length > 1:
            passable = bundle.both(passable, bundle.shift(passable, length // 2))
        reached = bundle.either(reached, bundle.both(bundle.shift(reached, length), passable))
        length *= 2
    return reached


def longest_run(mask: int, offset: int) -> int:
    length = 0
    while mask:
        mask, length = mask & shifted(mask, offset), length + 1
    return length


def line(sets: Sets, cells: Set, steps: Steps, length: int) -> Set:
    return _line(sets, cells, steps, length, whole=True)


def line_ends(sets: Sets, cells: Set, steps: Steps, length: int) -> Set:
    """One end of each run, which is enough to tell whether there is any."""
    return _line(sets, cells, steps, length, whole=False)


def _line(sets: Sets, cells: Set, steps: Steps, length: int, *, whole: bool) -> Set:
    cells = sets.clean(cells)
    rising = (
        max(pair, key=lambda step: step.offset)
        for pair in zip(steps, backwards(steps), strict=True)
    )
    starts = {step: _line_starts(cells.may, step, length) for step in rising}
    if length < 2:
        return cells if steps else sets.constant(0)
    strides = _strides(length)
    found = []
    for bundle in bundles(sets, tuple(step for step in starts if starts[step])):
        runs = bundle.spread(cells.ref)
        for stride in strides:
            runs = bundle.both(runs, bundle.shift(runs, -stride))
        # The mask is needed only where a run could wrap round the edge of the board.
        unmasked = [
            _line_starts(cells.may, Step(s.offset, cells.may), length) for s in bundle.steps
        ]
        if unmasked != (masks := [starts[step] for step in bundle.steps]):
            runs = bundle.both(runs, bundle.literal(masks))
        for stride in strides if whole else ():
            runs = bundle.either(runs, bundle.shift(runs, stride))
        found.append(Set(bundle.gather(runs), cells.may))
    return _union(sets, found)


def _line_starts(cells: int, step: Step, length: int) -> int:
    starts = cells
    while starts and (length := length - 1) > 0:
        starts = shifted(starts, -step.offset) & step.sources & cells
    return starts


def _strides(length: int) -> list[int]:
    strides, covered = [], 1
    while covered < length:
        strides.append(min(covered, length - covered))
        covered += strides[-1]
    return strides


@dataclass(frozen=True)
class KeptFlood:
    """A flood so far: the cells that it has reached, and those that it would enter if it could."""

    reached: Variable
    frontier: Variable


def flood(sets: Sets, cells: Set, steps: Steps, through: Set, kept: KeptFlood | None = None) -> Set:
    """`kept` is this flood as it was last time, from the same cells. It only needs topping up
    unless some of what it reached has been taken away."""
    code, type = sets.code, sets.type
    through = sets.clean(through)
    state = kept or KeptFlood(code.variable(sets.literal(0), type), code.variable(cells.ref, type))
    if kept:
        lost = sets.difference(Set(code.get(state.reached), through.may), through)
        with code.when(sets.some(lost), rare=True):
            code.set(state.reached, sets.literal(0))
            code.set(state.frontier, cells.ref)
    head, done = code.label("flood"), code.label("flooded")
    code.begin(head)
    frontier = Set(code.get(state.frontier), sets.register)
    fresh = sets.intersection(frontier, through)
    code.jump_if(code.invert(sets.some(fresh)), done)
    reached = sets.union(Set(code.get(state.reached), through.may), fresh)
    code.set(state.reached, reached.ref)
    code.set(
        state.frontier,
        sets.difference(sets.union(frontier, spread(sets, fresh, steps)), reached).ref,
    )
    code.jump(head)
    code.begin(done)
    return Set(code.get(state.reached), through.may)


def connects(sets: Sets, cells: Set, steps: Steps, through: Set, goal: Set) -> str:
    """Whether a flood reaches any of the goal. It stops as soon as it does."""
    code, through = sets.code, sets.clean(through)
    reached = code.variable(sets.intersection(cells, through).ref, sets.type)
    head, done = code.label("flood"), code.label("flooded")
    code.begin(head)
    grown = before = Set(code.get(reached), through.may)
    for in_part in True, True, False:
        further = spread(sets, grown, steps, in_part=in_part)
        grown = sets.union(grown, sets.intersection(further, through))
    code.set(reached, grown.ref)
    found = sets.some(sets.intersection(grown, goal))
    code.jump_if(found, done)
    code.branch(sets.some(sets.difference(grown, before)), head, done)
    code.begin(done)
    return found


def _union(sets: Sets, parts: list[Set]) -> Set:
    return reduce(sets.union, parts, sets.constant(0))
