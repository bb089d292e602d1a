"""Turns a test of one cell into the set of all the cells that pass it.

This is the main source of speed: authors write a condition on a cell, and engines get a few
shifts and masks in place of a loop.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from rulerun import limits
from rulerun.core import build, ir
from rulerun.core.bits import backwards, bits, by_offset, mask_of, shifted
from rulerun.core.facts import bounds, children, facts, is_set, locals_in, possible
from rulerun.core.meaning import tabulate

# Past these a loop is the better code, or the quicker to compile.
_MOST_SHIFTS = 16
_MOST_CASES = 64
_MOST_TABULATING = 100_000
_MOST_CASE_SIZE = 2_000

# In steps of evaluation: about a second in all, and what rewriting one operation costs.
_EFFORT = 2_000_000
_REWRITE = 50


class _NoSetForm(Exception):
    pass


def conjuncts(test: ir.Expr) -> Iterator[ir.Expr]:
    if isinstance(test, ir.And):
        yield from conjuncts(test.left)
        yield from conjuncts(test.right)
    elif test != build.TRUE:
        yield test


@dataclass
class SetForms:
    """Finds set forms on one board. Loops serve once its effort is spent, so no file stalls it."""

    board: int
    effort: int = _EFFORT

    def affords(self, steps: int) -> bool:
        self.effort -= steps
        return self.effort >= 0

    def affords_rewriting(self, parts: Iterable[ir.Expr], times: int) -> bool:
        return self.affords(sum(facts(part).size for part in parts) * times * _REWRITE)

    def narrow(
        self, cells: ir.Expr, local: ir.Local, tests: Iterable[ir.Expr]
    ) -> tuple[ir.Expr, list[ir.Expr]]:
        """The cells that pass those of the tests that have a set form, and the other tests."""
        solver, left = _Solver(local, self), []
        for test in (part for whole in tests for part in conjuncts(whole)):
            try:
                narrowed = build.intersection(cells, solver.where(test))
                if facts(narrowed).depth > limits.RULE_DEPTH.value:
                    raise _NoSetForm
                cells = narrowed
            except _NoSetForm:
                left.append(test)
        return cells, left

    def filtered(self, cells: ir.Expr, local: ir.Local, tests: Iterable[ir.Expr]) -> ir.Expr:
        """The cells that pass every test, with a loop only for tests that need one."""
        cells, left = self.narrow(cells, local, tests)
        if not left:
            return cells
        kept = build.provided(build.all_of(left), build.single(local))
        return build.simplify(ir.Gather(local, cells, kept))

    def offsets(self, cells: ir.Expr, local: ir.Local) -> list[int]:
        """How far in bits any of `cells` can be from the local's cell; empty unless it is few."""
        found = _Solver(local, self).offsets(cells)
        return sorted(found) if found and len(found) <= _MOST_SHIFTS else []


def shifted_cell(cell: ir.Expr, offset: int, sources: int) -> ir.Expr:
    """The cell `offset` bits on from one of `sources`, else `NOWHERE`."""
    table = [ir.NOWHERE] * sources.bit_length()
    for bit in bits(sources):
        table[bit] = bit + offset
    return build.lookup(table, cell, ir.NOWHERE)


@dataclass
class _Solver:
    """Results are only right for cells within the local's bounds, which is all a caller keeps."""

    local: ir.Local
    forms: SetForms

    def __post_init__(self) -> None:
        self.everywhere = ir.Cells(self.forms.board)

    @cached_property
    def cells(self) -> list[int]:
        return [bit for bit in bits(self.forms.board) if self.local.low <= bit <= self.local.high]

    def free(self, *parts: ir.Expr) -> bool:
        return all(self.local.index not in locals_in(part) for part in parts)

    def static(self, expr: ir.Expr, cases: int = 1) -> bool:
        """Whether it depends on the cell alone, and is cheap to work out for every cell."""
        known = facts(expr)
        if known.slots or known.locals - {self.local.index}:
            return False
        return known.work * len(self.cells) * cases <= _MOST_TABULATING

    def table(self, expr: ir.Expr) -> Iterator[tuple[int, int]]:
        if not self.forms.affords(facts(expr).work * len(self.cells)):
            raise _NoSetForm
        return zip(self.cells, tabulate(expr, self.local, self.cells), strict=True)

    def passing(self, test: ir.Expr) -> int:
        return mask_of(bit for bit, passes in self.table(test) if passes)

    def where(self, test: ir.Expr) -> ir.Expr:
        if not self.forms.affords(2 * _REWRITE):
            raise _NoSetForm
        if self.free(test):
            return build.provided(test, self.everywhere)
        if self.static(test):
            return ir.Cells(self.passing(test))
        try:
            return self.by_shape(test)
        except _NoSetForm:
            return self.by_cases(test)

    def by_shape(self, test: ir.Expr) -> ir.Expr:
        match test:
            case ir.Not(operand):
                return build.difference(self.everywhere, self.where(operand))
            case ir.And(left, right):
                return build.intersection(self.where(left), self.where(right))
            case ir.Or(left, right):
                return build.union(self.where(left), self.where(right))
            case ir.Select(condition, chosen, otherwise):
                return self.choose(condition, self.where(chosen), self.where(otherwise))
            case ir.Has(cells, cell):
                return self.member(cells, cell)
            case ir.Some(cells):
                return self.meeting(cells, self.everywhere)
            case ir.Compare("!=", left, right):
                equal = self.by_shape(ir.Compare("==", left, right))
                return build.difference(self.everywhere, equal)
            case ir.Compare("==", left, right):
                for one, other in (left, right), (right, left):
                    if one == self.local and self.free(other):
                        return build.single(other)
        raise _NoSetForm

    def choose(self, condition: ir.Expr, chosen: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
        if self.free(condition):
            return build.select(condition, chosen, otherwise)
        picked = self.where(condition)
        return build.union(build.intersection(picked, chosen), build.difference(otherwise, picked))

    def by_cases(self, test: ir.Expr) -> ir.Expr:
        """A table of sets, when all that varies besides the cell is one small number."""
        key = next(self.varying(test), None)
        if key is None or is_set(key):
            raise _NoSetForm
        low, high = bounds(key)
        if high - low >= _MOST_CASES or facts(test).size * (high - low) > _MOST_CASE_SIZE:
            raise _NoSetForm
        if not self.forms.affords_rewriting([test], high - low + 1):
            raise _NoSetForm

        def fixed(part: ir.Expr, value: int) -> ir.Expr:
            if part == key:
                return ir.Const(value)
            return part if self.free(part) else build.rewrite(part, lambda p: fixed(p, value))

        table = []
        for value in range(low, high + 1):
            case = fixed(test, value)
            if not self.static(case, high - low + 1):
                raise _NoSetForm
            table.append(self.passing(case))
        index = build.arithmetic("-", key, ir.Const(low))
        return build.simplify(ir.CellsLookup(tuple(table), index))

    def varying(self, expr: ir.Expr) -> Iterator[ir.Expr]:
        """The largest parts that are neither constant nor read the cell, outside any loop."""
        if self.free(expr):
            if not isinstance(expr, ir.Const | ir.Cells):
                yield expr
        elif not isinstance(expr, ir.Gather | ir.Sum | ir.Exists):
            for child in children(expr):
                yield from self.varying(child)

    def member(self, cells: ir.Expr, cell: ir.Expr) -> ir.Expr:
        if self.free(cell):
            return self.meeting(cells, build.single(cell))
        if self.free(cells):
            if cell == self.local:
                return cells
            if self.static(cell):
                return self.leading_to(cells, ((a, b) for a, b in self.table(cell) if b >= 0))
            if isinstance(cell, ir.Select):
                arms = build.has(cells, cell.chosen), build.has(cells, cell.otherwise)
                return self.where(ir.Select(cell.condition, *arms))
        match cells:
            case ir.Union(left, right):
                test = build.either(build.has(left, cell), build.has(right, cell))
            case ir.Intersection(left, right):
                test = build.both_of(build.has(left, cell), build.has(right, cell))
            case ir.Difference(left, right):
                test = build.both_of(build.has(left, cell), build.negate(build.has(right, cell)))
            case ir.Select(condition, chosen, otherwise):
                test = build.select(condition, build.has(chosen, cell), build.has(otherwise, cell))
            case ir.Spread(inner, steps) if not self.free(cells):
                before = (shifted_cell(cell, s.offset, s.sources) for s in backwards(steps))
                test = build.any_of(build.has(inner, origin) for origin in before)
            case _:
                raise _NoSetForm
        return self.where(test)

    def meeting(self, cells: ir.Expr, goal: ir.Expr) -> ir.Expr:
        """The cells for which `cells` holds one of `goal`, which does not depend on the cell."""
        if self.free(cells):
            return self.where(build.some(build.intersection(cells, goal)))
        match cells:
            case ir.Single(cell):
                return self.where(build.has(goal, cell))
            case ir.Union(left, right):
                return build.union(self.meeting(left, goal), self.meeting(right, goal))
            case ir.Intersection(left, right) if self.free(left) or self.free(right):
                fixed, moving = (left, right) if self.free(left) else (right, left)
                return self.meeting(moving, build.intersection(goal, fixed))
            case ir.Difference(left, right) if self.free(right):
                return self.meeting(left, build.difference(goal, right))
            case ir.Select(condition, chosen, otherwise):
                arms = self.meeting(chosen, goal), self.meeting(otherwise, goal)
                return self.choose(condition, *arms)
            case ir.Spread(inner, steps):
                return self.meeting(inner, build.spread(goal, backwards(steps)))
            case ir.Ray(inner, steps, through) if self.free(through):
                ends, back = build.intersection(goal, through), backwards(steps)
                far = build.simplify(ir.Beyond(ends, back, through))
                return self.meeting(inner, build.union(build.spread(ends, back), far))
            case ir.Flood(inner, steps, through) if self.free(through):
                return self.meeting(
                    inner, build.simplify(ir.Flood(goal, backwards(steps), through))
                )
            case ir.Enclosed(cell, steps, through, ends) if self.free(through, ends):
                if goal == self.everywhere:
                    stops = build.difference(ends, through)
                    starts = build.simplify(ir.Beyond(stops, backwards(steps), through))
                    return self.where(build.has(starts, cell))
        if self.static(cells):
            return self.leading_to(goal, self.relation(cells))
        raise _NoSetForm

    def relation(self, cells: ir.Expr) -> Iterator[tuple[int, int]]:
        for origin, reached in self.table(cells):
            if reached.bit_count() > _MOST_SHIFTS:
                raise _NoSetForm
            yield from ((origin, target) for target in bits(reached))

    def leading_to(self, goal: ir.Expr, pairs: Iterable[tuple[int, int]]) -> ir.Expr:
        """The first cells of those pairs whose second is in `goal`."""
        shifts = by_offset(pairs)
        if len(shifts) > _MOST_SHIFTS:
            raise _NoSetForm
        staying = build.intersection(goal, ir.Cells(shifts.pop(0, 0)))
        back = tuple(ir.Step(-by, shifted(sources, by)) for by, sources in shifts.items())
        return build.union(staying, build.spread(goal, back))

    def offsets(self, cells: ir.Expr) -> set[int] | None:
        if self.free(cells):
            return None if possible(cells) else set()
        if self.static(cells):
            try:
                return set(by_offset(self.relation(cells)))
            except _NoSetForm:
                return None
        match cells:
            case ir.Union(left, right) | ir.Select(_, left, right):
                a, b = self.offsets(left), self.offsets(right)
                return None if a is None or b is None else a | b
            case ir.Intersection(left, right):
                a, b = self.offsets(left), self.offsets(right)
                return a if b is None else b if a is None else a & b
            case ir.Difference(left, _):
                return self.offsets(left)
            case ir.Spread(inner, steps):
                a = self.offsets(inner)
                if a is not None and len(a) <= _MOST_SHIFTS:
                    return {near + step.offset for near in a for step in steps}
        return None
