"""Estimates what an expression or a routine gives for many cells at once.

This is abstract interpretation, written out as IR so that it runs in play. A chosen cell is known
only to be in some set, and each value becomes an interval: the least and the most that it can be.
For a piece that goes from one of `origins` to one of `targets`,

    my piece      lies between    my piece except origins    and    my piece or targets

Steps and rays only grow with their operands, so they apply to each end. If the least that a
condition can be is still true, then it holds for all of those moves, and none need be tried.
"""

from collections.abc import Mapping
from typing import NamedTuple

from rulerun.core import build, ir
from rulerun.core.bits import by_offset
from rulerun.core.blocks import slots_written
from rulerun.core.facts import children, domain_size, facts, is_set

_MOST_SHIFTS = 4


class Interval(NamedTuple):
    """Of sets or of truths. Another number is either exact or as wide as its bounds."""

    least: ir.Expr
    most: ir.Expr


def estimate(expr: ir.Expr, among: Mapping[ir.Local, ir.Expr]) -> Interval:
    """For each of the locals as any cell of its set."""
    return _State(among).of(expr)


def least_returned(body: ir.Block, among: Mapping[ir.Local, ir.Expr]) -> ir.Expr:
    """A test of the present position that passes only if the routine must return true."""
    returned: list[ir.Expr] = []
    _State(among).run(body, returned)
    return build.all_of(returned)


class _State:
    """Slots and locals that are not listed are as they were."""

    def __init__(self, among: Mapping[ir.Local, ir.Expr]) -> None:
        self._among = {local.index: cells for local, cells in among.items()}
        self._locals = {local.index: _unknown(local) for local in among}
        self._slots: dict[int, Interval | None] = {}  # None if nothing is known
        self._known: dict[ir.Expr, Interval] = {}

    def run(self, block: ir.Block, returned: list[ir.Expr]) -> None:
        """Notes every value that may be returned. It goes on past a `Return`, which is safe."""
        for statement in block:
            match statement:
                case ir.Bind(local, value):
                    self._bind(local, self.of(value), self._cells(value))
                case ir.Store(slot, value) if slot.shape == "set":
                    self._store({slot.index: self.of(value)})
                case ir.If(condition, then, otherwise):
                    self._branch(self.of(condition), then, otherwise, returned)
                case ir.For(local, domain, body):
                    if isinstance(domain, ir.Range) or domain_size(domain) > 1:
                        self._forget(body)
                        self._bind(local, _unknown(local), None)
                    else:
                        self._bind(local, _unknown(local), self.of(domain).most)
                    self._branch(_EITHER, body, (), returned)
                case ir.Return(value):
                    returned.append(self.of(value).least)
                case _:
                    self._forget((statement,))

    def of(self, expr: ir.Expr) -> Interval:
        known = facts(expr)
        if known.has_loop or 0 in known.slots:  # a `Watch` must not be moved
            return _unknown(expr)
        if known.slots.isdisjoint(self._slots) and known.locals.isdisjoint(self._locals):
            return Interval(expr, expr)
        if expr not in self._known:
            self._known[expr] = self._derive(expr)
        return self._known[expr]

    def _derive(self, expr: ir.Expr) -> Interval:
        match expr:
            case ir.Local(index):
                return self._locals[index]
            case ir.Load(slot):
                return self._slots[slot.index] or _unknown(expr)
            case ir.LoadAt() | ir.Counter():
                return _unknown(expr)
            case ir.Single(cell) if cells := self._cells(cell):
                return Interval(build.NO_CELLS, cells)
            case ir.Single(ir.Lookup(table, cell, ir.NOWHERE)) if cells := self._cells(cell):
                shifts = by_offset(pair for pair in enumerate(table) if pair[1] >= 0)
                if len(shifts) <= _MOST_SHIFTS and 0 not in shifts:
                    steps = tuple(ir.Step(*shift) for shift in shifts.items())
                    return Interval(build.NO_CELLS, build.spread(cells, steps))
            case ir.Has(members, cell) if cells := self._cells(cell):
                least, most = self.of(members)
                is_within = build.negate(build.some(build.difference(cells, least)))
                return Interval(is_within, build.some(build.intersection(cells, most)))
            case ir.Difference(left, ir.Intersection(same, right)) if same is left:
                return self.of(ir.Difference(left, right))
            case ir.Difference(left, right):
                (a, b), (c, d) = self.of(left), self.of(right)
                return Interval(build.difference(a, d), build.difference(b, c))
            case ir.Not(operand):
                return Interval(*map(build.negate, reversed(self.of(operand))))
            case ir.Select(condition, chosen, otherwise) if is_set(expr):
                return _selected(self.of(condition), self.of(chosen), self.of(otherwise))
        exact = children(expr) if not isinstance(expr, _MONOTONE) else []
        if isinstance(expr, ir.Has):
            exact = [expr.cell]
        if any(self.of(part).least is not self.of(part).most for part in exact):
            return _unknown(expr)
        return Interval(
            build.rewrite(expr, lambda part: self.of(part).least),
            build.rewrite(expr, lambda part: self.of(part).most),
        )

    def _cells(self, cell: ir.Expr) -> ir.Expr | None:
        """Those that it may be, if it is a cell that varies and cannot be `NOWHERE`."""
        return self._among.get(cell.index) if isinstance(cell, ir.Local) else None

    def _bind(self, local: ir.Local, value: Interval, among: ir.Expr | None) -> None:
        self._locals[local.index], self._known = value, {}
        self._among.pop(local.index, None)
        if among:
            self._among[local.index] = among

    def _store(self, values: Mapping[int, Interval | None]) -> None:
        self._slots, self._known = {**self._slots, **values}, {}

    def _forget(self, block: ir.Block) -> None:
        self._store({slot.index: None for slot in slots_written(block)})

    def _branch(
        self, condition: Interval, then: ir.Block, otherwise: ir.Block, returned: list[ir.Expr]
    ) -> None:
        written = slots_written((*then, *otherwise))
        sets = [slot for slot in written if slot.shape == "set"]
        before, ends = self._slots, []
        for arm in then, otherwise:
            self._slots, self._known = before, {}
            self.run(arm, returned)
            ends.append([self.of(ir.Load(slot)) for slot in sets])
        self._forget((*then, *otherwise))
        self._store({s.index: _selected(condition, *v) for s, *v in zip(sets, *ends, strict=True)})


_EITHER = Interval(build.FALSE, build.TRUE)
_MONOTONE = (
    ir.Union | ir.Intersection | ir.Spread | ir.Ray | ir.Beyond | ir.Line | ir.Some | ir.And | ir.Or
)


def _unknown(expr: ir.Expr) -> Interval:
    known = facts(expr)
    if known.is_set:
        return Interval(build.NO_CELLS, ir.Cells(known.high))
    return Interval(ir.Const(known.low), ir.Const(known.high))


def _selected(condition: Interval, chosen: Interval, otherwise: Interval) -> Interval:
    if condition.least is condition.most:
        return Interval(
            *(build.select(condition.least, *arms) for arms in zip(chosen, otherwise, strict=True))
        )
    if otherwise.most is build.NO_CELLS:
        return Interval(*map(build.provided, condition, chosen))
    return Interval(_both(chosen.least, otherwise.least), _either(chosen.most, otherwise.most))


def _both(changed: ir.Expr, old: ir.Expr) -> ir.Expr:
    match changed:
        case ir.Difference(same, _) if same is old:
            return changed
        case ir.Union(same, _) if same is old:
            return old
    return build.intersection(changed, old)


def _either(changed: ir.Expr, old: ir.Expr) -> ir.Expr:
    match changed:
        case ir.Difference(same, _) if same is old:
            return old
        case ir.Union(same, _) if same is old:
            return changed
    return build.union(changed, old)
