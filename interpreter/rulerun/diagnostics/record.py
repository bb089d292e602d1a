"""The diagnostic record, and the codes that name its kinds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from rulerun.diagnostics.spans import Span
from rulerun.limits import Limit

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Label:
    """Another place that bears on a diagnostic."""

    span: Span
    text: str


@dataclass(frozen=True)
class Diagnostic:
    """One thing that is wrong. `notes` are blocks of plain text, such as a board."""

    code: str
    severity: Severity
    message: str
    span: Span
    hint: str | None = None
    labels: tuple[Label, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def file(self) -> str:
        return self.span.source.name

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        hint = f" ({self.hint})" if self.hint else ""
        return f"{place}: {self.severity}[{self.code}]: {self.message}{hint}"


def moved(diagnostic: Diagnostic, span: Span, labels: tuple[Label, ...]) -> Diagnostic:
    """For a tool that cannot show its file: at `span`, with its own place in the message."""
    message = f"in {Path(diagnostic.file).name}, line {diagnostic.line}: {diagnostic.message}"
    return replace(diagnostic, span=span, message=message, labels=labels)


class RuleError(Exception):
    """The rules are wrong. `diagnostics` says where and why."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


CODES: dict[str, "Code"] = {}


@dataclass(frozen=True)
class Code:
    """A kind of diagnostic, declared beside the check that raises it. `about` is its doc entry."""

    name: str
    about: str
    severity: Severity = "error"

    def __post_init__(self) -> None:
        if CODES.setdefault(self.name, self) != self:
            raise ValueError(f"the code {self.name} is declared twice")

    def at(
        self,
        span: Span,
        message: str,
        hint: str | None = None,
        labels: tuple[Label, ...] = (),
        notes: tuple[str, ...] = (),
    ) -> Diagnostic:
        return Diagnostic(self.name, self.severity, message, span, hint, labels, notes)

    def error(
        self, span: Span, message: str, hint: str | None = None, labels: tuple[Label, ...] = ()
    ) -> RuleError:
        return RuleError([self.at(span, message, hint, labels)])


LIMIT = Code(
    "limit",
    "The file goes past one of the limits that keep any rule file safe to open. "
    "The message names the limit.",
)


def past_limit(span: Span, limit: Limit, hint: str | None = None) -> RuleError:
    return LIMIT.error(span, limit.refusal, hint)
