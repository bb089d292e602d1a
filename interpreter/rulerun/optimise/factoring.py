"""Takes out what both sides of a union are narrowed by.

Lowering narrows a set of pieces one kind at a time, so `(stone or tile) on row(1)` comes as

    (stone & row) | (tile & row)   ->   (stone | tile) & row

which is shorter, and whose union the engines can share with other rules.
"""

from rulerun.core import build, ir
from rulerun.optimise.setwise import SetForms


class Factoring:
    def __init__(self, forms: SetForms) -> None:
        self._forms = forms
        self._done: dict[ir.Expr, ir.Expr] = {}

    def expression(self, expr: ir.Expr) -> ir.Expr:
        if isinstance(expr, ir.Const | ir.Cells | ir.Load | ir.Local):
            return expr
        if expr not in self._done:
            new = build.with_operands(expr, self.expression)
            match new:
                case ir.Union(ir.Intersection(a, mask), ir.Intersection(b, other)) if mask is other:
                    new = build.intersection(build.union(a, b), mask)
                case ir.Union(ir.Difference(a, mask), ir.Difference(b, other)) if mask is other:
                    new = build.difference(build.union(a, b), mask)
            self._done[expr] = self._forms.derived(new, expr)
        return self._done[expr]
