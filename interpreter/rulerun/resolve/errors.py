"""Finding every independent error in one run, within a bounded effort."""

from collections.abc import Iterable
from types import TracebackType

from rulerun import limits
from rulerun.diagnostics import Diagnostic, RuleError, Span, past_limit


def already_reported() -> RuleError:
    """Abandons a rule that depends on something whose error is raised elsewhere."""
    return RuleError([])


class Errors:
    """`with errors:` notes a `RuleError`, and carries on after the block."""

    def __init__(self, diagnostics: Iterable[Diagnostic] = ()) -> None:
        self._found: dict[tuple[str, Span], Diagnostic] = {}
        self._failed = False
        if earlier := list(diagnostics):
            self.add(RuleError(earlier))

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, _: TracebackType | None) -> bool:
        if isinstance(error, RuleError):
            self.add(error)
        return isinstance(error, RuleError)

    def add(self, error: RuleError) -> None:
        self._failed = True
        for diagnostic in error.diagnostics:
            if len(self._found) < limits.ERRORS.value:
                self._found.setdefault((diagnostic.code, diagnostic.span), diagnostic)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(sorted(self._found.values(), key=lambda each: (each.file, each.span.start)))

    def raise_any(self) -> None:
        if self._failed:
            raise RuleError(self.diagnostics)


class Budget:
    """Bounds one pass's time, by the words that it goes through, and its use of Python's stack."""

    def __init__(self) -> None:
        self._words = self._depth = 0
        self._ran_out: Span | None = None

    def spend(self, span: Span, words: int = 1) -> None:
        self._words += words
        if self._words > limits.WRITTEN_OUT.value:
            self._ran_out = self._ran_out or span  # so that it is one error, however often raised
            raise past_limit(self._ran_out, limits.WRITTEN_OUT)

    def enter(self, span: Span, levels: int = 1) -> None:
        """Pays for one word, and goes deeper until `leave` is called."""
        self.spend(span)
        if self._depth + levels > limits.RULE_DEPTH.value:
            raise past_limit(span, limits.RULE_DEPTH)
        self._depth += levels

    def leave(self, levels: int = 1) -> None:
        self._depth -= levels
