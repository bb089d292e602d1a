"""Which expressions already have a value at this point of the generated code.

LLVM would share repeated instructions by itself, but not repeated loops, and it is quicker not to
write them twice.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rulerun.core import ir
from rulerun.core.facts import children, locals_in, slots_in, subexpressions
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


def invariants(exprs: Iterable[ir.Expr], is_opaque: Callable[[ir.Expr], bool]) -> Iterator[ir.Expr]:
    """The largest unions and steps among them that are made of nothing but slots."""
    waiting, seen = list(exprs), set[ir.Expr]()
    while waiting:
        if (expr := waiting.pop()) in seen or isinstance(expr, ir.Load):
            continue
        seen.add(expr)
        nodes = subexpressions([expr])
        if all(isinstance(node, ir.Union | ir.Spread | ir.Load) for node in nodes):
            yield expr
        elif not is_opaque(expr):
            waiting += children(expr)
