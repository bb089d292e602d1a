"""Notes the warnings that only play can show."""

from rulerun.core import ir
from rulerun.core.meaning import Closure, Frame
from rulerun.core.program import Program
from rulerun.diagnostics import Diagnostic
from rulerun.engine.statements import Executor


class Watcher(Executor):
    """`seen` gains the warning of each `Watch` whose condition holds."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.seen: dict[Diagnostic, None] = {}

    def make(self, expr: ir.Expr) -> Closure:
        value = super().make(expr)
        if not isinstance(expr, ir.Watch):
            return value
        holds = self.closure(expr.condition)

        def watched(frame: Frame) -> int:
            if holds(frame):
                self.seen[expr.warning] = None
            return value(frame)

        return watched
