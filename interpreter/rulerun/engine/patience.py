"""When work of unknown length moves to the native engine: once compiling would have paid."""

from math import inf
from typing import TYPE_CHECKING

from rulerun.core.program import Program

if TYPE_CHECKING:
    from rulerun.engine.native.walker import Walker

SECONDS = 0.5  # of CPU time: about what compiling takes


class Patience:
    """`walker` is None until enough time has been spent, and for good if there can be none."""

    def __init__(self, program: Program, engine: str = "auto") -> None:
        self._program, self._engine = program, engine
        self._left = {"auto": SECONDS, "native": 0}.get(engine, inf)
        self.walker: Walker | None = None
        self.spend(0)

    def spend(self, seconds: float) -> None:
        """Counts time that was spent in Python, on what machine code could do."""
        self._left -= seconds
        if self._left <= 0:
            from rulerun.engine.native import choose_engine
            from rulerun.engine.native.walker import Walker

            self._left = inf
            if (native := choose_engine(self._program, self._engine)) and Walker.suits(native):
                self.walker = Walker(native)
