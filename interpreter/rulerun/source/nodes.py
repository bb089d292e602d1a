"""A YAML document in which everything knows where it was written."""

from collections.abc import Sequence as _Sequence
from dataclasses import dataclass, field
from typing import TypeAlias
from unicodedata import combining

from rulerun.diagnostics import Span


@dataclass(frozen=True, eq=False)
class Scalar:
    """`text` is the content, in Unicode's composed form; `value` is what YAML 1.2 makes of it.

    `offsets[i]` is where `text[i]` stands in the file, and one more entry marks the end.
    `style` is the quote or block sign that it was written with, if any.
    """

    value: str | int | float | bool | None
    text: str
    span: Span
    offsets: _Sequence[int] = field(repr=False)
    style: str = ""

    def part(self, start: int, end: int) -> Span:
        """Where `text[start:end]` was written."""
        first, written = self.offsets[start], self.span.source.text
        if end <= start:
            return Span(self.span.source, first, first)
        last = min(self.offsets[end - 1] + 1, len(written))
        while last < len(written) and combining(written[last]):
            last += 1
        return Span(self.span.source, first, last)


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


def plain(node: Node) -> object:
    """The node as JSON's dictionaries, lists and values."""
    match node:
        case Scalar():
            return node.value
        case Sequence():
            return [plain(item) for item in node.items]
        case Mapping():
            return {key: plain(value) for key, value in node.entries.items()}
