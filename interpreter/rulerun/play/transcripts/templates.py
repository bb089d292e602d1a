"""The syntax of a pattern: text, `{a value}`, `[an optional part]` and a closing `if`."""

import re

from rulerun import limits
from rulerun.diagnostics import Code, past_limit
from rulerun.frozen import frozen
from rulerun.source.nodes import Scalar

BAD_NOTATION = Code(
    "bad-notation",
    "Something in `notation` cannot be used to read or write moves. The game still plays, without "
    "that entry. What a variant inherits and cannot use is left out, and not reported.",
)

_PIECE = re.compile(
    r"(?P<condition>\s+if\s+(?P<test>[^\]]*))|\{(?P<value>[^{}]*)\}|\\(?P<escaped>.)|.", re.DOTALL
)


@frozen
class Template:
    """A `Scalar` among its parts is a rule in braces, and a `Template` an optional part."""

    parts: tuple["str | Scalar | Template", ...]
    condition: Scalar | None


def excerpt(whole: Scalar, start: int, end: int) -> Scalar:
    """A part of a value, which still knows where it was written."""
    text, offsets = whole.text[start:end], whole.offsets[start : end + 1]
    return Scalar(text, text, whole.part(start, end), offsets, whole.style)


def parse_template(written: Scalar) -> Template:
    """Raises `RuleError`."""
    outer: list[str | Scalar | Template] = []
    parts, condition, opened, size = outer, None, 0, 0
    for piece in _PIECE.finditer(written.text.rstrip()):
        start, end = piece.span()
        if piece["condition"]:
            condition = excerpt(written, piece.start("test"), end)
        elif piece["value"] is not None:
            parts.append(excerpt(written, start + 1, end - 1))
            size += 1
        elif piece[0] == "[" and parts is outer:
            parts, opened = [], start
            size += 1
        elif piece[0] == "]" and parts is not outer:
            outer.append(Template(tuple(parts), condition))
            parts, condition = outer, None
        elif piece[0] in "[]{}":
            message = f"this `{piece[0]}` has no partner, or is inside another"
            hint = f"write `\\{piece[0]}` for the sign itself"
            raise BAD_NOTATION.error(written.part(start, end), message, hint)
        elif (sign := piece["escaped"] or piece[0]) in ",;{\n":
            message = "no move can hold a comma, `;`, `{` or a line break: they end it"
            raise BAD_NOTATION.error(written.part(start, end), message)
        elif parts and isinstance(parts[-1], str):
            parts[-1] += sign
        else:
            parts.append(sign)
    if parts is not outer:
        hint = "write `\\[` for the sign itself"
        raise BAD_NOTATION.error(written.part(opened, opened + 1), "this `[` is not closed", hint)
    if size > limits.PATTERN.value:
        raise past_limit(written.span, limits.PATTERN)
    if all(isinstance(part, Template) for part in outer):
        hint = "something must stand outside brackets; `unwritten` is for moves with no text"
        raise BAD_NOTATION.error(written.span, "this pattern may be empty", hint)
    return Template(tuple(outer), condition)
