"""Which expressions already have a value at this point of the generated code.

LLVM would share repeated instructions by itself, but not repeated loops, and it is quicker not to
write them twice.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from rulerun.core import ir
from rulerun.core.facts import locals_in, slots_in
from rulerun.engine.native.emit.values import Value

# Scopes copy what is known, so this keeps the time to write a long rule in proportion to it.
_MOST_KNOWN = 400


class Available:
    def __init__(self) -> None:
        self._known: dict[ir.Expr, Value] = {}

    def recall(self, expr: ir.Expr) -> Value | None:
        return self._known.get(expr)

    def remember(self, expr: ir.Expr, value: Value) -> None:
        if len(self._known) >= _MOST_KNOWN:
            del self._known[next(iter(self._known))]
        self._known[expr] = value

    def forget_slot(self, slot: ir.Slot) -> None:
        known = self._known.items()
        self._known = {expr: value for expr, value in known if slot.index not in slots_in(expr)}

    def forget_local(self, local: ir.Local) -> None:
        known = self._known.items()
        self._known = {expr: value for expr, value in known if local.index not in locals_in(expr)}

    def clear(self) -> None:
        self._known = {}

    @contextmanager
    def detour(self) -> Iterator[None]:
        """Code that may be skipped: what it learns is lost, and what it spoils stays spoilt."""
        before = self._known.copy()
        yield
        self._known = {e: value for e, value in before.items() if self._known.get(e) is value}

    @contextmanager
    def dead_end(self) -> Iterator[None]:
        """Code from which there is no way back to here."""
        before = self._known.copy()
        yield
        self._known = before
