"""From YAML's events to nodes, within the limits on size."""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from rulerun import limits
from rulerun.diagnostics import Code, Diagnostic, Label, Source, Span, past_limit
from rulerun.source import traps
from rulerun.source.events import events
from rulerun.source.nodes import Mapping, Node, Scalar, Sequence
from rulerun.source.scalars import scalar
from rulerun.source.slips import LAYOUT, special_sign

DUPLICATE_KEY = Code(
    "duplicate-key",
    "A key is written twice in one section, so one of the two would be ignored. Join them, or "
    "give one another name.",
)
NOT_A_GAME = Code(
    "not-a-rule-file",
    "The file is empty, or does not consist of keys and their values. `rulerun new FILE` writes "
    "one to start from.",
)
UNUSED_MARK = Code(
    "unused-mark",
    "`&name` before a value marks it, so that `*name` can repeat it, and is no part of the value. "
    "Nothing repeats this one, so perhaps it was meant as text.",
    "warning",
)

_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")


@dataclass
class Size:
    """How much has been read, of a file and its parents together."""

    values: int = 0
    characters: int = 0

    def add(self, values: int, characters: int, span: Span) -> None:
        self.values += values
        self.characters += characters
        if self.values > limits.VALUES.value:
            raise past_limit(span, limits.VALUES)
        if self.characters > limits.TEXT.value:
            raise past_limit(span, limits.TEXT)


def compose(source: Source, size: Size, problems: list[Diagnostic]) -> Mapping:
    """One file's keys. Slips after which it can still be read are added to `problems`."""
    return _Composer(source, size, problems).document()


class _Composer:
    def __init__(self, source: Source, size: Size, problems: list[Diagnostic]) -> None:
        self._source, self._size, self._problems = source, size, problems
        self._events = events(source, problems)
        self._anchors: dict[str, tuple[Node, Span, Size, int]] = {}
        self._unused: dict[Span, str] = {}
        self._deepest = 0

    def document(self) -> Mapping:
        roots = [
            (self._span(event), self._node(next(self._events), 0))
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        roots = [(at, root) for at, root in roots if not isinstance(root, Scalar) or root.text]
        hint = "`rulerun new FILE` writes a rule file to start from"
        if not roots:
            raise NOT_A_GAME.error(Span(self._source, 0, 0), "this file has no rules in it", hint)
        if len(roots) > 1:
            message = "`---` starts a second document, but a rule file holds one game"
            raise LAYOUT.error(roots[1][0], message, "remove this line")
        root = roots[0][1]
        if not isinstance(root, Mapping):
            message = "a rule file is made of keys, such as `name:` and `players:`"
            raise NOT_A_GAME.error(root.span, message, hint)
        for mark, name in self._unused.items():
            message = f"`&{name}` is left out of this value, and no `*{name}` uses it"
            hint = "if it is meant as text, put the value in quotes"
            self._problems.append(UNUSED_MARK.at(mark, message, hint))
        return root

    def _span(self, event: Any) -> Span:
        length = len(self._source.text)
        start, end = min(event.start_mark.index, length), min(event.end_mark.index, length)
        return Span(self._source, start, end)

    def _node(self, event: Any, depth: int) -> Node:
        span = self._span(event)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), span, depth)
        if event.tag is not None:
            sign = self._source.text.index("!", span.start)
            raise special_sign(Span(self._source, sign, sign + 1))
        before, deepest = Size(self._size.values, self._size.characters), self._deepest
        self._deepest = depth
        self._size.add(1, len(getattr(event, "value", "")), span)
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, span)
        elif depth >= limits.NESTING.value:
            raise past_limit(span, limits.NESTING)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = self._sequence(event, depth + 1)
        else:
            node = self._mapping(event, depth + 1)
        if event.anchor:
            size = Size(
                self._size.values - before.values, self._size.characters - before.characters
            )
            mark = Span(self._source, span.start, span.start + 1 + len(event.anchor))
            self._anchors[event.anchor] = (node, mark, size, self._deepest - depth)
            self._unused[mark] = event.anchor
        self._deepest = max(deepest, self._deepest)
        return node

    def _scalar(self, event: Any, span: Span) -> Scalar:
        if event.anchor and (properties := _PROPERTIES.match(span.text)):
            span = Span(self._source, span.start + properties.end(), span.end)
        return scalar(event.value, event.style, span)

    def _alias(self, name: str, span: Span, depth: int) -> Node:
        if name not in self._anchors:
            raise LAYOUT.error(
                span,
                f"`*{name}` repeats a value marked `&{name}`, but none ends above it",
                "if it is meant as text, put it in quotes",
            )
        node, mark, size, height = self._anchors[name]
        self._unused.pop(mark, None)
        self._size.add(size.values, size.characters, span)
        if depth + height > limits.NESTING.value:
            raise past_limit(span, limits.NESTING)
        self._deepest = max(self._deepest, depth + height)
        return node

    def _children(self, start: Any, depth: int) -> tuple[list[Node], Span]:
        children: list[Node] = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            children.append(self._node(event, depth))
        first = self._span(start)
        last = self._span(event) if start.flow_style or not children else children[-1].span
        return children, Span(self._source, first.start, max(first.end, last.end))

    def _sequence(self, start: Any, depth: int) -> Sequence:
        items, span = self._children(start, depth)
        if start.flow_style:
            self._problems += traps.split_values(items)
        return Sequence(tuple(items), span)

    def _mapping(self, start: Any, depth: int) -> Mapping:
        children, span = self._children(start, depth)
        mapping = Mapping({}, {}, span)
        previous: Node | None = None
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Scalar):
                self._problems[:] = [p for p in self._problems if p.span.start < key.span.start]
                message = "a key must be a word, but this is a list or a section"
                raise LAYOUT.error(key.span, message, "if it is meant as text, put it in quotes")
            if slips := traps.false_key(key, value, previous):
                self._problems += slips
                continue
            previous = value
            if key.text in mapping.keys:
                self._problems.append(
                    DUPLICATE_KEY.at(
                        key.span,
                        f"`{key.text}` is written twice in this section",
                        "join the two, or remove one",
                        (Label(mapping.keys[key.text].span, "first written here"),),
                    )
                )
                continue
            mapping.keys[key.text] = Scalar(key.text, key.text, key.span, key.offsets, key.style)
            mapping.entries[key.text] = value
        return mapping
