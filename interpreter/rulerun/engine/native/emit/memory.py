"""Which expressions already have a value at this point of the generated code.

LLVM would share repeated instructions by itself, but not repeated loops, and it is quicker not to
write them twice.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from rulerun.core import ir
from rulerun.core.facts import facts
from rulerun.engine.native.emit.values import Value

# Scopes copy what is known, so this keeps the time to write a long rule in proportion to it.
_MOST_KNOWN = 400


class Memory:
    def __init__(self) -> None:
        self._known: dict[int, tuple[ir.Expr, Value]] = {}
        self._shapes: dict[Hashable, int] = {}
        self._seen: dict[int, tuple[object, int]] = {}

    def shape(self, node: ir.Expr | ir.Range) -> int:
        """The same number for equal expressions. Hashing them would visit shared parts anew."""
        if id(node) not in self._seen:
            parts: list[object] = [type(node)]
            for name in node.__match_args__:
                part = getattr(node, name)
                parts.append(self.shape(part) if isinstance(part, ir.Expr | ir.Range) else part)
            self._seen[id(node)] = node, self._shapes.setdefault(tuple(parts), len(self._shapes))
        return self._seen[id(node)][1]

    def recall(self, expr: ir.Expr) -> Value | None:
        entry = self._known.get(self.shape(expr))
        return entry[1] if entry else None

    def remember(self, expr: ir.Expr, value: Value) -> None:
        if len(self._known) >= _MOST_KNOWN:
            del self._known[next(iter(self._known))]
        self._known[self.shape(expr)] = expr, value

    def forget_slot(self, slot: ir.Slot) -> None:
        known = self._known.items()
        self._known = {k: entry for k, entry in known if slot.index not in facts(entry[0]).slots}

    def forget_local(self, local: ir.Local) -> None:
        known = self._known.items()
        self._known = {k: entry for k, entry in known if local.index not in facts(entry[0]).locals}

    def clear(self) -> None:
        self._known = {}

    @contextmanager
    def detour(self) -> Iterator[None]:
        """Code that may be skipped: what it learns is lost, and what it spoils stays spoilt."""
        before = self._known.copy()
        yield
        self._known = {k: entry for k, entry in before.items() if self._known.get(k) is entry}

    @contextmanager
    def dead_end(self) -> Iterator[None]:
        """Code from which there is no way back to here."""
        before = self._known.copy()
        yield
        self._known = before
