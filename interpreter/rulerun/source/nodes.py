"""A YAML document in which everything knows where it was written."""

from collections.abc import Sequence as _Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from rulerun.diagnostics import Span


@dataclass(frozen=True, eq=False)
class Scalar:
    """`text` is the content, in Unicode's composed form; `value` is what YAML 1.2 makes of it.

    `offsets[i]` is where `text[i]` stands in the file, and one more entry marks the end.
    """

    value: str | int | float | bool | None
    text: str
    span: Span
    offsets: _Sequence[int] = field(repr=False)

    def part(self, start: int, end: int) -> Span:
        """Where `text[start:end]` was written."""
        first = self.offsets[start]
        return Span(self.span.source, first, self.offsets[end - 1] + 1 if end > start else first)


@dataclass(frozen=True, eq=False)
class Sequence:
    items: tuple["Node", ...]
    span: Span


@dataclass(frozen=True, eq=False)
class Mapping:
    """Entries in the order written. `keys` holds the node of each key."""

    entries: dict[str, "Node"]
    keys: dict[str, Scalar]
    span: Span


Node: TypeAlias = Scalar | Sequence | Mapping
