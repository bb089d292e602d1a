"""Files as people save them: encodings, line ends, and characters that cannot be seen."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from rulerun import limits
from rulerun.diagnostics import Code, Diagnostic, RuleError, Source, Span, past_limit
from rulerun.diagnostics.text import UNPRINTABLE

ENCODING = Code(
    "encoding",
    "The file is not UTF-8 or UTF-16. It was probably saved in an older code page, such as "
    "Windows-1250, whose accented letters cannot be told from those of other code pages. "
    "Save it again as UTF-8.",
)
CHARACTER = Code(
    "invisible-character",
    "The file holds a control character or another that cannot be seen, often pasted from a web "
    "page. It would make two names differ that look the same, or disturb a terminal.",
)
TAB = Code(
    "tab",
    "A line is indented with a tab. Indentation shows what belongs to what, and editors disagree "
    "on how wide a tab is, so it must be made of spaces.",
)

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
ODD_SPACE = re.compile(r"[\t\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(rf"{UNPRINTABLE.pattern}|[\xad\u200b\u2060\ufeff]")
_TAB_INDENT = re.compile(r"^ *(\t)[ \t]*+[^\s#]", re.MULTILINE)
_MOST_REPORTED = 5
_MOST_ACCENTS = 30  # Unicode's stream-safe bound; composing more takes quadratic time


def read_source(path: Path, name: str) -> Source:
    with path.open("rb") as file:
        data = file.read(limits.FILE_SIZE.value + 1)
    return clean(decode(data, name), name)


def decode(data: bytes, name: str) -> str:
    """The text of a file's bytes, in whichever Unicode encoding they are."""
    if len(data) > limits.FILE_SIZE.value:
        raise past_limit(Span(Source(name, ""), 0, 0), limits.FILE_SIZE)
    encoding = encoding_of(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        good = unix_text(error.object[: error.start].decode(encoding, "replace"))
        source = Source(name, unix_text(data.decode(encoding, "replace")))
        at = min(len(good), len(source.text))
        raise ENCODING.error(
            Span(source, at, min(at + 1, len(source.text))),
            "this character is not in UTF-8: the file seems to be in an older code page"
            if encoding == "utf-8"
            else "the file begins as UTF-16, but this character is damaged",
            "save the file again with the encoding UTF-8",
        ) from None


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows by the zero half of each ASCII character.
    if len(data) >= 4 and data[0] == data[2] == 0:
        return "utf-16-be"
    if len(data) >= 4 and data[1] == data[3] == 0:
        return "utf-16-le"
    return "utf-8"


def unix_text(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def clean(text: str, name: str, limit: limits.Limit = limits.FILE_SIZE) -> Source:
    """The text with plain line ends and plain spaces. Lines and columns stay as they were."""
    if len(text) > limit.value:
        raise past_limit(Span(Source(name, ""), 0, 0), limit)
    text = unix_text(text)
    source = Source(name, ODD_SPACE.sub(" ", text))
    problems = [
        TAB.at(
            Span(source, *match.span(1)),
            "this line is indented with a tab",
            "indent with spaces, here and on any other such line",
        )
        for match in islice(_TAB_INDENT.finditer(text), 1)
    ]
    for offset, what in islice(unreadable(source.text), _MOST_REPORTED):
        problems.append(invisible(Span(source, offset, offset + 1), what))
    if problems:
        raise RuleError(problems)
    return source


def unreadable(text: str) -> Iterator[tuple[int, str]]:
    """The places of characters that no rule file may hold, each with a description."""
    for match in _INVISIBLE.finditer(text):
        name = unicodedata.name(match[0], "control character").lower()
        yield match.start(), f"an invisible character (U+{ord(match[0]):04X}, {name})"
    if not text.isascii():
        accents = 0
        for offset, character in enumerate(text):
            accents = accents + 1 if unicodedata.category(character)[0] == "M" else 0
            if accents == _MOST_ACCENTS + 1:
                yield offset, f"a pile of more than {_MOST_ACCENTS} accents"


def invisible(span: Span, what: str) -> Diagnostic:
    return CHARACTER.at(span, f"there is {what} here", "delete it, or type the line again")
