"""What checking one file found."""

from collections.abc import Iterable
from dataclasses import dataclass

from rulerun.diagnostics import Diagnostic, Span


@dataclass(frozen=True)
class TestOutcome:
    """One entry of `tests:`. It passed if there are no `failures`."""

    name: str
    span: Span
    failures: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class Report:
    """`diagnostics` include the failures of the `tests`, which only run once the rules compile."""

    file: str
    diagnostics: tuple[Diagnostic, ...]
    tests: tuple[TestOutcome, ...] = ()

    def passes(self, *, strict: bool = False) -> bool:
        return not any(strict or each.severity == "error" for each in self.diagnostics)


def unseen(found: Iterable[Diagnostic], earlier: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Those that are not an earlier mistake again, met with other settings or other details."""
    known = {(each.code, each.span) for each in earlier}
    return [each for each in found if (each.code, each.span) not in known]
