"""One cell's rays: its lines on an empty board, from a table, up to the nearest obstacles."""

from collections.abc import Sequence

from rulerun.core.bits import shifted
from rulerun.core.ir import Step, Steps
from rulerun.engine.native.emit.assembly import FLAG, LANES, WORD, vector, vector_of
from rulerun.engine.native.emit.sets import IntegerSets
from rulerun.engine.native.emit.values import Number, Set
from rulerun.engine.native.layout import WORD_MASK

_TYPE = vector(LANES)
_NONE, _ALL = "zeroinitializer", vector_of([WORD_MASK] * LANES)


def sightline(sets: IntegerSets, cell: Number, offset: int, entered: int, through: Set) -> str:
    line = sets.lookup(_lines(sets, offset, entered), _row(sets, cell))
    obstacles = sets.difference(line, through)
    nearer = sets.below_all(obstacles) if offset > 0 else sets.above_all(obstacles)
    return sets.intersection(line, nearer).ref


def suit_lanes(sets: IntegerSets, steps: Steps) -> bool:
    return sets.words == 2 and sets.code.module.features.lanes and len(steps) >= LANES


def sightlines(sets: IntegerSets, cell: Number, steps: Steps, through: Set) -> str:
    """On a board of two words: a vector of low words and one of high, with a lane for each step."""
    code, row = sets.code, _row(sets, cell)
    closed = [code.splat(code.op("xor", word, -1), LANES) for word in sets.split(through.ref)]
    seen = [_NONE, _NONE]
    for rising in True, False:
        alike = [step for step in steps if (step.offset > 0) == rising]
        for first in range(0, len(alike), LANES):
            four = alike[first : first + LANES]
            tables = [_lines(sets, s.offset, shifted(s.sources, s.offset)) for s in four]
            lines = _load(sets, tables, row)
            obstacles = [code.op("and", *pair, _TYPE) for pair in zip(lines, closed, strict=True)]
            longest = max(line.bit_count() for table in tables for line in table)
            nearer = _below(sets, obstacles) if rising else _above(sets, obstacles, four, longest)
            for half in 0, 1:
                reached = code.op("and", lines[half], nearer[half], _TYPE)
                seen[half] = code.op("or", seen[half], reached, _TYPE)
    low, high = (code.cast("zext", code.reduce("or", v, LANES), WORD, sets.type) for v in seen)
    return code.op("or", low, sets.shift_bits(high, 64), sets.type)


def _lines(sets: IntegerSets, offset: int, entered: int) -> list[int]:
    """For each cell, and last for no cell."""
    lines = [0] * (sets.width + 1)
    for bit in range(sets.width)[:: -1 if offset > 0 else 1]:
        if first := shifted(1 << bit, offset) & entered:
            lines[bit] = first | lines[bit + offset]
    return lines


def _row(sets: IntegerSets, cell: Number) -> str:
    return cell.ref if cell.is_bit else sets.code.extreme("umin", cell.ref, sets.width)


def _load(sets: IntegerSets, tables: list[list[int]], row: str) -> list[str]:
    code, spare = sets.code, (0,) * (LANES - len(tables))
    words = (
        line >> 64 * half & WORD_MASK
        for lines in zip(*tables, strict=True)
        for half in (0, 1)
        for line in lines + spare
    )
    table = code.module.table(b"".join(word.to_bytes(8, "little") for word in words))
    address = code.item(table, row, f"[2 x {_TYPE}]")
    return [code.load(code.item(address, half, _TYPE), _TYPE) for half in (0, 1)]


def _is_clear(sets: IntegerSets, words: str) -> str:
    """All ones in each lane that holds nothing."""
    flags = sets.code.compare("eq", words, _NONE, _TYPE)
    return sets.code.cast("sext", flags, f"<{LANES} x {FLAG}>", _TYPE)


def _below(sets: IntegerSets, obstacles: list[str]) -> list[str]:
    """The bits under each lane's lowest obstacle, by subtracting one across both words."""
    code, borrows = sets.code, (_ALL, _is_clear(sets, obstacles[0]))
    return [
        code.op(
            "and", code.op("add", word, borrow, _TYPE), code.op("xor", word, _ALL, _TYPE), _TYPE
        )
        for word, borrow in zip(obstacles, borrows, strict=True)
    ]


def _above(sets: IntegerSets, obstacles: list[str], steps: Sequence[Step], far: int) -> list[str]:
    """All but the shadows that the obstacles cast down their lines, of at most `far` cells."""
    code, shadows, reach = sets.code, obstacles, 1
    while reach < far:
        # A shift by a word or more is undefined, and would add nothing.
        by = [-step.offset * reach if -step.offset * reach < 64 else 0 for step in steps]
        amounts = vector_of(by + [0] * (LANES - len(by)))
        shadows = [code.op("or", s, code.op("lshr", s, amounts, _TYPE), _TYPE) for s in shadows]
        reach *= 2
    low, high = (code.op("xor", shadow, _ALL, _TYPE) for shadow in shadows)
    return [code.op("and", low, _is_clear(sets, obstacles[1]), _TYPE), high]
