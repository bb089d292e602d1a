"""Spares a condition that looks ahead from trying every move.

Its routine gets a second one, which passes a whole set of moves if it can (`estimates`). That is
asked first for all the moves onto empty cells, then for each piece's other moves. Only the moves
that are still in doubt are tried one by one.
"""

from collections.abc import Sequence
from dataclasses import replace

from rulerun import limits
from rulerun.core import build, ir
from rulerun.core.blocks import walk
from rulerun.core.facts import bounds, children, facts, subexpressions
from rulerun.core.program import Program, Routine
from rulerun.optimise.estimates import least_returned
from rulerun.optimise.pruning import pruned

# In operations. A longer estimate costs more to compile than it is likely to save.
_LONGEST_ESTIMATE = 1_000


class Trials:
    """`routines` are the program's, pruned, and then those that estimate them."""

    def __init__(self, program: Program) -> None:
        self.routines = [replace(each, body=pruned(each.body)) for each in program.routines]
        self._board = program.board.universe
        self._planes = [ir.Load(layer.planes[0]) for layer in program.layers]
        self._estimates: dict[tuple[int, tuple[bool, ...]], ir.Call | None] = {}

    @property
    def empty(self) -> ir.Expr:
        return build.difference(ir.Cells(self._board), build.union_of(self._planes))

    def passes_all(self, test: ir.Expr, among: dict[ir.Expr, ir.Expr]) -> ir.Expr | None:
        """A test that implies this one, for any cell of its set as each local; None if unknown."""
        if not isinstance(test, ir.Call) or bounds(test) != (0, 1):
            return None
        if any(part in among for each in test.arguments for part in subexpressions(children(each))):
            return None
        key = test.routine, tuple(each in among for each in test.arguments)
        if key not in self._estimates:
            self._estimates[key] = self._estimate(*key)
        if (call := self._estimates[key]) is None:
            return None
        given = tuple(among.get(each, each) for each in test.arguments)
        return ir.Call(call.routine, given, 0, 1, call.reads)

    def singled_out(self, test: ir.Call, pieces: ir.Expr) -> ir.Expr:
        """The pieces that a condition is about, such as a king: it reads them apart from others."""
        statements = walk(self.routines[test.routine].body)
        nodes = subexpressions(each.value for each in statements if isinstance(each, ir.Return))
        alone = {part for n in nodes if not isinstance(n, ir.Union) for part in children(n)}
        alone &= set(subexpressions([pieces]))
        return build.union_of(plane for plane in self._planes if plane in alone)

    def _estimate(self, index: int, varies: Sequence[bool]) -> ir.Call | None:
        routine = self.routines[index]
        among = {
            local: ir.Local(local.index, True, 0, self._board)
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
