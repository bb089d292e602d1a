"""Sets of cells as Python integers."""

from collections.abc import Iterable, Iterator

from rulerun.core.ir import Step, Steps


def bits(mask: int) -> Iterator[int]:
    """The members of a set, in rising order."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mask_of(cells: Iterable[int]) -> int:
    mask = 0
    for cell in cells:
        mask |= 1 << cell
    return mask


def shifted(mask: int, offset: int) -> int:
    return mask << offset if offset >= 0 else mask >> -offset


def spread(mask: int, steps: Steps) -> int:
    reached = 0
    for step in steps:
        reached |= shifted(mask & step.sources, step.offset)
    return reached


def backwards(steps: Steps) -> Steps:
    return tuple(Step(-step.offset, shifted(step.sources, step.offset)) for step in steps)


def by_offset(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Splits a relation between cells into shifts: each offset, with the cells it leads from."""
    sources: dict[int, int] = {}
    for origin, target in pairs:
        sources[target - origin] = sources.get(target - origin, 0) | 1 << origin
    return dict(sorted(sources.items()))
