"""A loop that only adds to counters, as sowing does, is worked out beforehand for every case.

    for n in 1..handful
      put seed on along(pit + n)

gives a table, by `pit` and `handful`, of how much each cell gains.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from math import prod

from rulerun.core import build, ir
from rulerun.core.blocks import expressions, walk
from rulerun.core.facts import bounds, facts, subexpressions
from rulerun.core.meaning import tabulate

_MOST_ROWS = 2_048
FAULTY = 255  # a gain that no counter has room for


@dataclass(frozen=True)
class Sowing:
    """The rows run through each of `keys` within its bounds, the last fastest.

    Each has what the `counters` gain, and what the set `marked` does.
    """

    counters: ir.Slot
    marked: ir.Slot
    keys: list[ir.Expr]
    rows: list[tuple[bytes, int]]


@dataclass
class _Round:
    """What one round does, in expressions that do not read the position."""

    gains: list[tuple[ir.Expr, ir.Expr]] = field(default_factory=list)  # a cell, and an amount
    marks: list[ir.Expr] = field(default_factory=list)
    faults: list[ir.Expr] = field(default_factory=list)
    slots: set[ir.Slot] = field(default_factory=set)

    def read(self, block: ir.Block, when: ir.Expr, bound: dict[ir.Local, ir.Expr]) -> bool:
        """False if it does anything else."""

        def known(expr: ir.Expr) -> ir.Expr:
            for local, value in bound.items():
                expr = build.substitute(expr, local, value)
            return expr

        for statement, following in zip(block, (*block[1:], None), strict=False):
            match statement, following:
                case ir.Bind(local, value), _ if not local.is_set and _is_plain(value):
                    bound[local] = known(value)
                case ir.If(test, then, ()), _ if _is_plain(test):
                    if not self.read(then, build.both_of(when, known(test)), {**bound}):
                        return False
                case ir.Require(test), _ if _is_plain(test):
                    self.faults.append(build.both_of(when, build.negate(known(test))))
                case ir.Require(ir.Compare("<=", height, ir.Const(most))), ir.StoreCounter(slot):
                    if height is not following.value or most != slot.high:
                        return False
                case ir.StoreCounter(slot, cell, ir.Arithmetic("+", held, ir.Const(gain))), _:
                    if held is not ir.Counter(slot, cell) or gain < 0 or not _is_plain(cell):
                        return False
                    self.gains.append((known(cell), build.provided(when, ir.Const(gain))))
                    self.slots.add(slot)
                case ir.Store(slot, ir.Union(ir.Load(same), cells)), _ if same is slot:
                    if not _is_plain(cells):
                        return False
                    self.marks.append(build.provided(when, known(cells)))
                    self.slots.add(slot)
                case _:
                    return False
        return True


def sowing(loop: ir.For, lanes: int) -> Sowing | None:
    """`lanes` is the length of a row. None if the loop is of another kind, or too long."""
    if not isinstance(loop.domain, ir.Range) or not isinstance(loop.domain.low, ir.Const):
        return None
    done, first, last = _Round(), loop.domain.low.value, loop.domain.high
    if not done.read(loop.body, build.TRUE, {}):
        return None
    slots = sorted(done.slots, key=lambda slot: slot.shape)
    if [slot.shape for slot in slots] != ["counters", "set"]:
        return None
    own = {loop.local, *(each.local for each in walk(loop.body) if isinstance(each, ir.Bind))}
    read = subexpressions(expressions(loop.body))
    outer = [node for node in read if isinstance(node, ir.Local) and node not in own]
    spans = [range(low, high + 1) for low, high in map(bounds, (*outer, last))]
    if any(local.is_set for local in outer) or prod(map(len, spans)) > _MOST_ROWS:
        return None
    if spans[-1].stop - first > _MOST_ROWS // prod(map(len, spans[:-1])):
        return None
    rows: list[tuple[bytes, int]] = []
    for values in product(*spans[:-1]):
        given = dict(zip(outer, values, strict=True))
        totals = list(_totals(done, given, loop.local, range(first, spans[-1].stop), lanes))
        rows += (totals[max(0, number - first + 1)] for number in spans[-1])
    return Sowing(slots[0], slots[1], [*outer, last], rows)


def _totals(
    done: _Round, given: dict[ir.Local, int], counter: ir.Local, numbers: range, lanes: int
) -> Iterator[tuple[bytes, int]]:
    """Before the first round, and after each."""

    def by_round(expr: ir.Expr) -> list[int]:
        for local, value in given.items():
            expr = build.substitute(expr, local, ir.Const(value))
        return tabulate(expr, counter, numbers)

    gains = [(by_round(cell), by_round(amount)) for cell, amount in done.gains]
    marks, faults = by_round(build.union_of(done.marks)), by_round(build.any_of(done.faults))
    row, marked = bytearray(lanes), 0
    yield bytes(row), marked
    for at in range(len(numbers)):
        for cells, amounts in gains:
            if 0 <= cells[at] < lanes:
                row[cells[at]] = min(FAULTY, row[cells[at]] + amounts[at])
        if faults[at]:
            row[0] = FAULTY
        marked |= marks[at]
        yield bytes(row), marked


def _is_plain(expr: ir.Expr) -> bool:
    known = facts(expr)
    return not known.slots and not known.has_loop and known.size < 100
