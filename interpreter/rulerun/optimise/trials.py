"""Spares a condition that looks ahead from trying every move.

Its routine gets a second one, which passes a whole set of moves if it can (`estimates`). That is
asked first for all the moves onto empty cells, then for each piece's other moves. Only the moves
that are still in doubt are tried one by one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rulerun import limits
from rulerun.core import build, ir
from rulerun.core.blocks import walk
from rulerun.core.facts import bounds, children, facts, locals_in, subexpressions
from rulerun.core.program import Program, Routine
from rulerun.frozen import frozen
from rulerun.optimise.estimates import least_returned
from rulerun.optimise.pruning import pruned
from rulerun.optimise.setwise import SetForms

# In operations. A longer estimate costs more to compile than it is likely to save.
_LONGEST_ESTIMATE = 1_000


@frozen
class Doubt:
    """What is known when a cell is chosen: the `earlier` cells, and that `passed` pass `test`."""

    earlier: tuple[ir.Local, ...]
    test: ir.Expr | None = None
    passed: ir.Expr = build.NO_CELLS


class Trials:
    """`routines` are the program's, pruned, and then those that estimate them."""

    def __init__(self, program: Program, forms: SetForms) -> None:
        self.routines = [replace(each, body=pruned(each.body)) for each in program.routines]
        self._forms = forms
        self._planes = [ir.Load(layer.planes[0]) for layer in program.layers]
        self._estimates: dict[tuple[int, tuple[bool, ...]], ir.Call | None] = {}

    def quiet(
        self, test: ir.Call, origin: ir.Local, pieces: ir.Expr, target: ir.Local, held: ir.Local
    ) -> tuple[ir.Expr, Doubt] | None:
        """Whether the pieces pass on any empty cell, and what follows if `held` is the answer.

        It leaves out those that the condition is about, which would spoil it for the rest.
        """
        origins = build.difference(pieces, self._singled_out(test, pieces))
        empty = build.difference(ir.Cells(self._forms.board), build.union_of(self._planes))
        passes = self._passes_all(test, {origin: origins, target: empty})
        passed = build.provided(build.both_of(held, build.has(origins, origin)), empty)
        return None if passes is None else (passes, Doubt((origin,), test, passed))

    def filtered(
        self, cells: ir.Expr, local: ir.Local, tests: Sequence[ir.Expr], doubt: Doubt
    ) -> ir.Expr:
        """The cells that pass the tests. One that looks ahead is asked about all of them first."""
        forms, waiting = self._forms, list[ir.Expr]()
        cells, left = forms.narrow(cells, local, tests)
        earlier = {each: build.single(each) for each in doubt.earlier}
        for test in left:
            if facts(cells).most <= 2 or not self._passes_all(test, {**earlier, local: cells}):
                waiting.append(test)
                continue
            cells, waiting = forms.filtered(cells, local, waiting), []
            passed = doubt.passed if test is doubt.test else build.NO_CELLS
            others = build.difference(cells, passed)
            together = self._passes_all(test, {**earlier, local: others})
            assert together is not None
            is_sure = build.both_of(build.compare("<", build.ONE, build.count(others)), together)
            tried = build.select(is_sure, others, forms.filtered(others, local, [test]))
            cells = forms.derived(build.union(build.intersection(cells, passed), tried), test)
        return forms.filtered(cells, local, waiting)

    def _passes_all(self, test: ir.Expr, among: Mapping[ir.Local, ir.Expr]) -> ir.Expr | None:
        """A test that implies this one, for any cell of its set as each local; None if unknown."""
        if not isinstance(test, ir.Call) or bounds(test) != (0, 1):
            return None
        given = tuple(among.get(a, a) if isinstance(a, ir.Local) else a for a in test.arguments)
        varies = tuple(new is not old for new, old in zip(given, test.arguments, strict=True))
        others = (each for each in test.arguments if each not in among)
        if any(local.index in locals_in(each) for each in others for local in among):
            return None
        if (key := (test.routine, varies)) not in self._estimates:
            self._estimates[key] = self._estimate(*key)
        call = self._estimates[key]
        return call and ir.Call(call.routine, given, 0, 1, call.reads)

    def _singled_out(self, test: ir.Call, pieces: ir.Expr) -> ir.Expr:
        """Those that the condition reads apart from any others, such as the one to protect."""
        statements = walk(self.routines[test.routine].body)
        nodes = subexpressions(each.value for each in statements if isinstance(each, ir.Return))
        alone = {part for n in nodes if not isinstance(n, ir.Union) for part in children(n)}
        alone &= set(subexpressions([pieces]))
        return build.union_of(plane for plane in self._planes if plane in alone)

    def _estimate(self, index: int, varies: Sequence[bool]) -> ir.Call | None:
        routine = self.routines[index]
        among = {
            local: ir.Local(local.index, True, 0, self._forms.board)
            for local, is_varied in zip(routine.parameters, varies, strict=True)
            if is_varied
        }
        test = least_returned(routine.body, among)
        if test is build.FALSE or facts(test).depth > limits.RULE_DEPTH.value:
            return None
        if sum(1 for _ in subexpressions([test])) > _LONGEST_ESTIMATE:
            return None
        parameters = tuple(among.get(local, local) for local in routine.parameters)
        returning = ir.Return(test, span=routine.span)
        self.routines.append(Routine(parameters, (returning,), routine.span))
        return ir.Call(len(self.routines) - 1, parameters, 0, 1, facts(test).slots)
