"""Where a cursor stands among the keys of a file, judged by indentation so that it works on
text that is half typed."""

import re
import unicodedata
from dataclasses import dataclass

from rulerun import limits
from rulerun.source.schema import Schema, game_schema

_KEY = re.compile(r"""("[^"]*"|'[^']*'|[^\s:#"'\[{][^:#"]*?) *:(?: +|$)""")
_FLOW_TOKEN = re.compile(r"""[\[\]{},]|:(?= |$)|"[^"]*"|'[^']*'|[^\[\]{},:"']+|.""")

PathItem = str | int


@dataclass(frozen=True)
class Cursor:
    """`path` leads to the value being written, or to the section whose key is being written."""

    start: int
    end: int
    word: str
    path: tuple[PathItem, ...]
    on_key: bool
    before: str  # the value's text on this line, up to the word
    in_prose: bool  # in a comment or a quoted reason
    siblings: frozenset[str]

    @property
    def schema(self) -> Schema:
        return _schema_at(self.path)


def _schema_at(path: tuple[PathItem, ...]) -> Schema:
    schema = game_schema()
    for step in path:
        schema = schema.child(step)
    return schema


def _in_word(character: str) -> bool:
    return character == "_" or unicodedata.category(character)[0] in "LNM"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _is_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def cursor_at(text: str, offset: int) -> Cursor:
    start = end = max(0, min(offset, len(text)))
    while start and _in_word(text[start - 1]):
        start -= 1
    while end < len(text) and _in_word(text[end]):
        end += 1
    *above, line = text[:start].split("\n")
    below = text[end:].split("\n")[1:]
    steps, rest, on_key = _descend([*_ancestors(above, line), line])
    siblings = _keys_beside(above[::-1], _indent(line)) | _keys_beside(below, _indent(line))
    if rest.startswith(("[", "{")):
        rest, on_key, siblings = _inside_brackets(rest, steps)
    in_prose = bool(re.search(r"(^| )#", rest)) or rest.lstrip('"').count('"') % 2 == 1
    word = unicodedata.normalize("NFC", text[start:end])
    return Cursor(start, end, word, tuple(steps), on_key, rest, in_prose, frozenset(siblings))


def _ancestors(above: list[str], line: str) -> list[str]:
    """The lines that the last one is indented under, outermost first."""
    found: list[str] = []
    for earlier in reversed(above):
        # A list's items may stand in the same column as its key.
        level = _indent(earlier) == _indent(line) and line.lstrip().startswith("- ")
        owns_list = level and not earlier.lstrip().startswith("- ")
        if _is_content(earlier) and (_indent(earlier) < _indent(line) or owns_list):
            found.append(line := earlier)
    return found[::-1][: limits.NESTING.value]


def _descend(lines: list[str]) -> tuple[list[PathItem], str, bool]:
    """The steps that the lines open, what is left of the last, and whether a key may start."""
    steps: list[PathItem] = []
    rest, keyed = "", False
    for line in lines:
        if rest.startswith(("[", "{")):
            rest += " " + line.strip(" ") + " " * line.endswith(" ")
            continue
        if _is_content(rest):  # a value has begun, so the deeper lines are its text
            return steps, lines[-1].lstrip(" "), False
        rest = line.lstrip(" ")
        while rest.startswith("- ") and len(steps) < limits.NESTING.value:
            steps.append(0)
            rest = rest[2:].lstrip(" ")
        keyed = False
        if key := _KEY.match(rest):
            steps.append(unicodedata.normalize("NFC", key[1].strip("\"'")))
            rest, keyed = rest[key.end() :], True
    schema = _schema_at(tuple(steps))
    return steps, rest, not keyed and "object" in schema.types and not (rest and schema.format)


def _inside_brackets(text: str, steps: list[PathItem]) -> tuple[str, bool, set[str]]:
    """Follow `{a: [b, ` to its end, adding to `steps`."""
    opened: list[tuple[str, int, set[str]]] = []
    piece = ""
    for token in _FLOW_TOKEN.findall(text):
        if token in ("[", "{"):
            opened.append((token, len(steps), set()))
            steps += [0] * (token == "[")
        elif not opened:
            return "#", False, set()
        elif token in ("]", "}"):
            del steps[opened.pop()[1] :]
        elif token == ",":
            del steps[opened[-1][1] + (opened[-1][0] == "[") :]
        elif token == ":":
            steps.append(piece.strip(" \"'"))
            opened[-1][2].add(piece.strip(" \"'"))
        else:
            piece += token
            continue
        piece = ""
    if not opened:
        return "#", False, set()
    sign, depth, keys = opened[-1]
    return piece.lstrip(" "), sign == "{" and len(steps) == depth, keys


def _keys_beside(lines: list[str], indent: int) -> set[str]:
    keys = set()
    for line in filter(_is_content, lines):
        if _indent(line) < indent:
            break
        if _indent(line) == indent and (key := _KEY.match(line, indent)):
            keys.add(key[1])
    return keys
