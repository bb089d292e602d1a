"""Text that is good YAML, but that YAML reads otherwise than its author meant."""

import re
from collections.abc import Iterator

from rulerun.diagnostics import Code, Diagnostic, Span
from rulerun.source.events import is_drawn_row
from rulerun.source.nodes import Mapping, Node, Scalar, Sequence
from rulerun.source.schema import Schema, game_schema
from rulerun.source.slips import BLOCK_HINT, MISSING_COLON, no_space

COMMA = Code(
    "comma-in-brackets",
    "Inside `[...]` and `{...}` every comma ends an entry, even one inside a sentence or between "
    "parentheses. Write the entries on lines of their own, or put the text in quotes.",
)
HASH = Code(
    "hash-in-rule",
    "Outside a `|` block, a space followed by `#` starts a comment, even inside a quoted reason. "
    "Put the rule in a `|` block.",
)
CUT_TEXT = Code(
    "hash-in-text",
    "A space followed by `#` starts a comment, so the rest of this sentence is dropped. Put the "
    "text in a `|` block. If it is a comment, put two spaces before the `#`.",
    "warning",
)
CURLY_QUOTES = Code(
    "curly-quoted-value",
    "A key or a value stands in the curly quotes of a word processor. Only straight quotes "
    "enclose one; curly ones would become part of it.",
)
DRAWING = Code(
    "drawing-layout",
    "A drawing must stand in a `|` block, with every row indented further than its key. Otherwise "
    "its rows are joined into one, and a row that starts with `#` is dropped as a comment.",
)

_CURLY = re.compile(r"[“„‘‚][^“”„‘‚]*[”“’‘]")
_COMMENT = re.compile(r"( +)(#.*)")
_NEXT_COMMENT = re.compile(r" *\n\s*(#.*)")
_COMMA = re.compile(r"\s*,")
_COLON = re.compile(r"\s*:")
_BRACKETS_HINT = "write the entries on lines of their own, with no brackets, or quote this one"


def _is_open(node: Node) -> bool:
    """Whether unquoted text stops inside parentheses or a quoted reason."""
    if not isinstance(node, Scalar) or node.style:
        return False
    return node.text.count('"') % 2 == 1 or node.text.count("(") > node.text.count(")")


def _sign_after(node: Node, sign: re.Pattern[str]) -> Span | None:
    match = sign.match(node.span.source.text, node.span.end)
    return Span(node.span.source, match.end() - 1, match.end()) if match else None


def split_values(items: list[Node]) -> Iterator[Diagnostic]:
    """`[f(x, y)]` is two entries."""
    for item in items:
        if _is_open(item) and (comma := _sign_after(item, _COMMA)):
            yield COMMA.at(comma, "inside `[...]`, this comma ends the entry", _BRACKETS_HINT)
            return


def false_key(key: Scalar, value: Node, previous: Node | None) -> list[Diagnostic]:
    """Why a key was not meant as one, as in `{a:1}` and `{about: one, two}`, if it was not."""
    if _sign_after(key, _COLON) or not isinstance(value, Scalar) or value.text:
        return []
    if re.match(r"\w+:\S", key.text):
        return no_space(key.span).diagnostics
    if isinstance(previous, Scalar) and (comma := _sign_after(previous, _COMMA)):
        message = f"inside `{{...}}`, this comma ends the value, so `{key.text}` is read as a key"
        return [COMMA.at(comma, message, _BRACKETS_HINT)]
    message = f"`{key.text}` has no colon and no value"
    return [MISSING_COLON.at(key.span, message, "write `key: value` inside `{...}`")]


def misread(root: Mapping) -> Iterator[Diagnostic]:
    """The traps that depend on what a value is for."""
    return _walk(root, game_schema())


def _walk(node: Node, schema: Schema) -> Iterator[Diagnostic]:
    match node:
        case Mapping():
            for key, value in node.entries.items():
                yield from _curly(node.keys[key])
                yield from _walk(value, schema.child(key))
        case Sequence():
            for index, item in enumerate(node.items):
                yield from _walk(item, schema.child(index))
        case Scalar() if schema.format == "drawing":
            yield from _drawing(node)
        case Scalar(style=""):
            yield from _unquoted(node, schema)


def _curly(node: Scalar) -> Iterator[Diagnostic]:
    if not node.style and _CURLY.fullmatch(node.text):
        message = "these are curly quotes, which would become part of the text"
        yield CURLY_QUOTES.at(node.span, message, 'use straight quotes ("), or none')


def _unquoted(node: Scalar, schema: Schema) -> Iterator[Diagnostic]:
    source = node.span.source
    yield from _curly(node)
    if node.text and (comment := _COMMENT.match(source.text, node.span.end)):
        span = Span(source, comment.start(2), comment.start(2) + 1)
        if node.text.count('"') % 2 and '"' in comment[2]:
            yield HASH.at(
                span, "this `#` starts a comment, which cuts the reason short", BLOCK_HINT
            )
        elif schema.format == "text" and _goes_on(node.text, comment[1], comment[2]):
            hint = f"{BLOCK_HINT}; for a comment, leave two spaces before the `#`"
            yield CUT_TEXT.at(span, "this `#` starts a comment, which cuts the text short", hint)


def _goes_on(text: str, gap: str, comment: str) -> bool:
    """Whether a comment looks like the rest of the sentence."""
    if len(gap) > 1:
        return False
    if re.match(r"#(\S| \d)", comment):
        return True
    return " " in text and text[-1] not in ".!?" and comment[2:3].islower()


def _drawing(node: Scalar) -> Iterator[Diagnostic]:
    source = node.span.source
    below = _NEXT_COMMENT.match(source.text, node.span.end)
    if node.style == ">" or (
        node.style != "|" and "\n" in node.span.text and "\n" not in node.text
    ):
        message = "the rows of this drawing would be joined into one"
        yield DRAWING.at(node.span, message, "write `|` after the key")
        return
    comments = [below.span(1)] if below and len(below[1].strip()) > 1 else []
    if not node.style:
        if beside := _COMMENT.match(source.text, node.span.end):
            comments.append(beside.span(2))
        end = max(source.text.rfind("\n", 0, node.span.start), 0)
        start = source.text.rfind("\n", 0, end) + 1
        if not source.text[end : node.span.start].strip() and (
            above := _COMMENT.match(source.text, start)
        ):
            comments.append(above.span(2))
    for start, end in comments:
        if _could_be_row(source.text[start:end].rstrip(), node.text):
            yield DRAWING.at(
                Span(source, start, end),
                "this looks like part of the drawing, but `#` makes it a comment",
                "write `|` after the key, and indent every row further than the key",
            )
            return


def _could_be_row(comment: str, drawing: str) -> bool:
    """A rule of dashes is too long to be a row, and a short remark has other symbols."""
    widest = max(map(len, drawing.split("\n")))
    fits = len(comment) <= 2 * widest + 1 and (set(comment) - set("#.- ") <= set(drawing))
    return fits and is_drawn_row(comment)
