"""Counts the steps of a move in generated code, exactly as `core.steps` says."""

from rulerun import limits
from rulerun.engine.native.emit.assembly import Function, Variable


class Meter:
    """Jumps to `fault` past the limit. A program that cannot get there needs no meter."""

    def __init__(self, code: Function, fault: str, steps: Variable | None = None) -> None:
        self._code, self._fault = code, fault
        self.steps = steps or code.variable(0)

    def restart(self) -> None:
        self._code.set(self.steps, 0)

    def charge(self, steps: int, times: str = "1") -> None:
        code, most = self._code, limits.WORK.value
        # Either factor past the limit is as good as any more, and then they cannot overflow.
        cost = code.op("mul", code.extreme("umin", times, most + 1), min(steps, most + 1))
        code.add_to(self.steps, cost)
        self.check()

    def check(self) -> None:
        ran_out = self._code.compare("ugt", self._code.get(self.steps), limits.WORK.value)
        self._code.jump_if(ran_out, self._fault, rare=True)
