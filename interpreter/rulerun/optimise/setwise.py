"""Turns a test of one cell into the set of all the cells that pass it.

This is the main source of speed: authors write a condition on a cell, and engines get a few shifts
and masks in place of a loop. Writing `where(c)` for the cells `x` that pass the test `c`:

    where(a and b), where(a or b), where(not a)   are the intersection, union and complement
    where(x in S)                                 is S, if S does not depend on x
    where(some (f(x) and S))                      is S taken backwards through f

The last rule does most of the work, since steps, rays and floods can all be run backwards. So

    x in empty and some (step(x, north) and my stone)

becomes `empty and step(my stone, south)`. A test that reads nothing but the cell is tried on every
cell now, and becomes a constant set; if it reads one small number too, a table of such sets. A test
of any other shape, such as a count for each cell, has no set form and stays a loop.

Running backwards can multiply the size of a rule, and a rule file is untrusted. So the pass has
fuel for about a second's work, and once that is spent every test stays a loop.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property, partial

from rulerun import limits
from rulerun.core import build, ir
from rulerun.core.bits import backwards, bits, by_offset, mask_of, shifted
from rulerun.core.facts import bounds, children, facts, is_set, locals_in, possible, subexpressions
from rulerun.core.meaning import tabulate
from rulerun.diagnostics import Span

# Past these a loop is the better code, or the quicker to compile.
_MOST_SHIFTS = 16
_MOST_CASES = 64
_MOST_TABULATING = 100_000
_MOST_CASE_SIZE = 2_000

# In steps of evaluation: all the fuel, and what rewriting one operation takes.
_FUEL = 2_000_000
_REWRITE = 50


class _NoSetForm(Exception):
    pass


class SetForms:
    """Finds set forms on one board. What it derives from an expression gets the same origin."""

    def __init__(self, board: int, origins: dict[ir.Expr, Span]) -> None:
        self.board = board
        self._origins = origins
        self._fuel = _FUEL
        self._solvers: dict[ir.Local, _Solver] = {}
        self._substitute = cache(build.substitute)

    def narrow(
        self, cells: ir.Expr, local: ir.Local, tests: Iterable[ir.Expr]
    ) -> tuple[ir.Expr, list[ir.Expr]]:
        """The cells that pass those of the tests that have a set form, and the other tests."""
        left = []
        for test in build.conjuncts(*tests):
            try:
                narrowed = build.intersection(cells, self._solver(local).where(test))
                if facts(narrowed).depth > limits.RULE_DEPTH.value:
                    raise _NoSetForm
                cells = self.derived(narrowed, test)
            except _NoSetForm:
                left.append(test)
        return cells, left

    def filtered(self, cells: ir.Expr, local: ir.Local, tests: Iterable[ir.Expr]) -> ir.Expr:
        """The cells that pass every test, with a loop only for tests that need one."""
        cells, left = self.narrow(cells, local, tests)
        if not left:
            return cells
        kept = build.provided(build.all_of(left), build.single(local))
        return self.derived(build.simplify(ir.Gather(local, cells, kept)), left[0])

    def offsets(self, cells: ir.Expr, local: ir.Local) -> list[int]:
        """How far in bits any of `cells` can be from the local's cell; empty unless it is few."""
        found = self._solver(local).offsets(cells)
        return sorted(found) if found and len(found) <= _MOST_SHIFTS else []

    def substituted(self, expr: ir.Expr, local: ir.Local, value: ir.Expr) -> ir.Expr:
        return self._substitute(expr, local, value, self.derived)

    def derived(self, new: ir.Expr, old: ir.Expr) -> ir.Expr:
        if old in self._origins and facts(new).size > 1:
            self._origins.setdefault(new, self._origins[old])
        return new

    def affords(self, steps: int) -> bool:
        """Takes the fuel for so many steps, if it is there."""
        if steps > self._fuel:
            return False
        self._fuel -= steps
        return True

    def affords_copies(self, parts: Iterable[ir.Expr], times: int, most: int = _FUEL) -> bool:
        """Takes the fuel to rewrite them so many times, if that makes at most `most` operations."""
        if self._fuel < _REWRITE * times:
            return False
        size = sum(1 for _ in subexpressions(parts))
        self._fuel -= size  # for the counting, so that asking is bounded too
        return size * times <= most and self.affords(size * times * _REWRITE)

    def _solver(self, local: ir.Local) -> "_Solver":
        if local not in self._solvers:
            self._solvers[local] = _Solver(local, self)
        return self._solvers[local]


class _Solver:
    """Results are only right for cells within the local's bounds, which is all a caller keeps."""

    def __init__(self, local: ir.Local, forms: SetForms) -> None:
        self.local, self.forms = local, forms
        self.everywhere = ir.Cells(forms.board)
        self._answers: dict[Hashable, ir.Expr | None] = {}
        self._offsets: dict[ir.Expr, set[int] | None] = {}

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
        return self.forms.derived(self._once(test, partial(self._where, test)), test)

    def _once(self, question: Hashable, answer: Callable[[], ir.Expr]) -> ir.Expr:
        if question not in self._answers:
            self._answers[question] = None  # which stays if there is no set form
            if self.forms.affords(2 * _REWRITE):
                self._answers[question] = answer()
        if (found := self._answers[question]) is None:
            raise _NoSetForm
        return found

    def _where(self, test: ir.Expr) -> ir.Expr:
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
        key = self.varying(test, set())
        if key is None or is_set(key):
            raise _NoSetForm
        low, high = bounds(key)
        if high - low >= _MOST_CASES or facts(test).size * (high - low) > _MOST_CASE_SIZE:
            raise _NoSetForm
        if not self.forms.affords_copies([test], high - low + 1):
            raise _NoSetForm

        @cache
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

    def varying(self, expr: ir.Expr, seen: set[ir.Expr]) -> ir.Expr | None:
        """The first whole part that is neither constant nor reads the cell, outside any loop."""
        if self.free(expr):
            return None if isinstance(expr, ir.Const | ir.Cells) else expr
        if expr not in seen and not isinstance(expr, ir.Loop):
            seen.add(expr)
            for child in children(expr):
                if found := self.varying(child, seen):
                    return found
        return None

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
                before = (build.shifted_cell(cell, s.offset, s.sources) for s in backwards(steps))
                test = build.any_of(build.has(inner, origin) for origin in before)
            case _:
                raise _NoSetForm
        return self.where(test)

    def meeting(self, cells: ir.Expr, goal: ir.Expr) -> ir.Expr:
        """The cells for which `cells` holds one of `goal`, which does not depend on the cell."""
        found = self._once((cells, goal), partial(self._meeting, cells, goal))
        return self.forms.derived(found, cells)

    def _meeting(self, cells: ir.Expr, goal: ir.Expr) -> ir.Expr:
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
        if cells not in self._offsets:
            self._offsets[cells] = self._find_offsets(cells)
        return self._offsets[cells]

    def _find_offsets(self, cells: ir.Expr) -> set[int] | None:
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
