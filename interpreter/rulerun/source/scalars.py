"""A scalar's value by YAML 1.2's core types, and the place of each of its characters."""

import re
import unicodedata
from array import array
from collections.abc import Sequence

from rulerun import limits
from rulerun.diagnostics import RuleError, Span, past_limit
from rulerun.source.decoding import ODD_SPACE, invisible, unreadable
from rulerun.source.nodes import Scalar

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+")
_FRACTION = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?")
_LONGEST_NUMBER = 100
_ESCAPE_LENGTHS = {"x": 4, "u": 6, "U": 10}
_SURROGATE_PAIR = re.compile(r"[\ud800-\udbff][\udc00-\udfff]")


def core_value(text: str) -> str | int | float | bool | None:
    """What an unquoted scalar means. `no`, `on` and `1:10` are words, and `010` is ten."""
    if text in _WORDS:
        return _WORDS[text]
    if len(text) > _LONGEST_NUMBER:
        return text
    if _INTEGER.fullmatch(text):
        return int(text, 0 if text[:2] in ("0o", "0x") else 10)
    return float(text) if _FRACTION.fullmatch(text) else text


def scalar(content: str, style: str | None, span: Span) -> Scalar:
    """The node for `content`, which YAML read from `span`, written in `style`."""
    if style in ("|", ">"):
        content = re.sub(r"(?<! ) ++$", "", content, flags=re.MULTILINE)
        content = content.rstrip("\n") + "\n" * content.endswith("\n")
    if style == ">":
        content = re.sub(r"(?<=\S)  +", " ", content)  # trailing spaces, folded into the line
    offsets = _align(content, style, span)
    if style == '"' and "\\" in span.text:
        content, offsets = _join_surrogates(ODD_SPACE.sub(" ", content), offsets)
        for index, what in unreadable(content):
            raise RuleError(
                [invisible(Span(span.source, offsets[index], offsets[index] + 1), what)]
            )
    if not unicodedata.is_normalized("NFC", content):
        content, offsets = _compose(content, offsets)
    if style is None and len(content) > _LONGEST_NUMBER and _INTEGER.fullmatch(content):
        raise past_limit(span, limits.NUMBER)
    if style in ("|", ">") and content.strip():
        first, last = len(content) - len(content.lstrip()), len(content.rstrip()) - 1
        span = Span(span.source, offsets[first], offsets[last] + 1)
    value = content if style else core_value(content)
    return Scalar(value, content, span, offsets, style or "")


def _align(content: str, style: str | None, span: Span) -> Sequence[int]:
    """Walk content and file together: YAML only drops or folds white space, quotes and escapes."""
    text, at, end = span.source.text, span.start, span.end
    if style in ("|", ">"):
        at = text.find("\n", at, end) + 1 or end
    elif style:
        at, end = at + 1, end - 1
    if text[at:end] == content:
        return range(at, end + 1)
    offsets = array("l")
    for character in content:
        while at < end:
            if style == '"' and text.startswith("\\\n", at):
                at += 2
                while text[at] == " ":
                    at += 1
            elif text[at] in " \n" and not _stands_for(text, at, character, style):
                at += 1
            else:
                break
        offsets.append(min(at, max(span.end - 1, 0)))
        if at >= end:
            continue
        if style == '"' and text[at] == "\\":
            at += _ESCAPE_LENGTHS.get(text[at + 1], 2)
        elif style == "'" and text[at] == "'":
            at += 2
        elif character not in " \n" or text[at] in " \n":
            at += 1
    offsets.append(min(at, end))
    return offsets


def _stands_for(text: str, at: int, character: str, style: str | None) -> bool:
    """Whether the white space at `at` is what became `character`."""
    if character == " ":
        return text[at] == " " or style != "|"
    return character == text[at]


def _join_surrogates(content: str, offsets: Sequence[int]) -> tuple[str, Sequence[int]]:
    """JSON writes a character beyond U+FFFF as two escapes."""
    seconds = {match.start() + 1 for match in _SURROGATE_PAIR.finditer(content)}
    joined = content.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return joined, [offset for index, offset in enumerate(offsets) if index not in seconds]


def _compose(content: str, offsets: Sequence[int]) -> tuple[str, Sequence[int]]:
    """Unicode's composed form, each letter keeping the place of its first part."""
    letters: list[str] = []
    places: list[int] = []
    for character, offset in zip(content, offsets, strict=False):
        alone = unicodedata.normalize("NFC", character)
        if letters and not character.isascii():
            joined = unicodedata.normalize("NFC", letters[-1] + character)
            if unicodedata.combining(alone[0]) or joined != letters[-1] + alone:
                letters[-1] = joined
                continue
        letters.append(alone)
        places.append(offset)
    spread = [place for letter, place in zip(letters, places, strict=True) for _ in letter]
    return "".join(letters), [*spread, offsets[-1]]
