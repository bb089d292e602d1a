"""Reading a number from a constant table."""

from itertools import pairwise

from rulerun.engine.native.emit.assembly import WORD
from rulerun.engine.native.emit.sets import Sets
from rulerun.engine.native.emit.values import Number


def look_up(sets: Sets, entries: list[int], index: str) -> Number:
    """The index has been kept inside the table."""
    code = sets.code
    needed = max(max(entries), ~min(entries)).bit_length() + 1
    size = next(size for size in (1, 2, 4, 8) if needed <= 8 * size)
    content = b"".join(entry.to_bytes(size, "little", signed=True) for entry in entries)
    type = f"i{8 * size}"
    entry = code.load(code.item(code.module.table(content), index, type), type)
    is_bit = min(entries) >= 0 and max(entries) < sets.width
    return Number(code.cast("sext", entry, type, WORD), is_bit=is_bit)


def look_up_within(sets: Sets, entries: list[int], index: str) -> Number:
    """The compiler has proved the index to be inside. Evenly spaced entries need no table."""
    code = sets.code
    if len(gaps := {b - a for a, b in pairwise(entries)}) == 1:
        return Number(code.op("add", code.op("mul", index, gaps.pop()), entries[0]))
    size = 1 << (len(entries) - 1).bit_length()
    return look_up(sets, (entries * 2)[:size], code.op("and", index, size - 1))
