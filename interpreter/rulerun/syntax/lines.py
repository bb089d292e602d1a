"""Cuts a value of the file into words, and groups them into logical lines."""

from dataclasses import dataclass
from itertools import groupby

from rulerun import limits
from rulerun.diagnostics import Span, past_limit
from rulerun.source.nodes import Scalar
from rulerun.syntax.grammar import tokens
from rulerun.syntax.words import Word


@dataclass(frozen=True)
class Line:
    """`unclosed` is the first `(` that nothing closes."""

    words: list[Word]
    indent: int
    unclosed: Word | None = None

    @property
    def span(self) -> Span:
        return self.words[0].span.through(self.words[-1].span)


def whole(scalar: Scalar) -> Line:
    """All of the value as one line."""
    words = _words(scalar)
    return _line(words, 0, _unclosed(words))


def lines(scalar: Scalar, *, hanging: bool) -> list[Line]:
    """A line goes on while a parenthesis is open, and if `hanging`, over lines indented further."""
    words = _words(scalar)
    unclosed = _unclosed(words)
    found: list[tuple[list[Word], int]] = []
    depth = 0
    broken = False
    for _, group in groupby(words, key=lambda word: word.line):
        row = list(group)
        start = row[0].start_pos or 0
        indent = len(scalar.text[scalar.text.rfind("\n", 0, start) + 1 : start].expandtabs(4))
        if depth or (found and (hanging or broken) and indent > found[-1][1]):
            found[-1][0].extend(row)
        else:
            found.append((row, indent))
            broken = False
        for word in row:
            if word.start_pos in unclosed:
                broken = True
            else:
                depth = max(0, depth + (word == "(") - (word == ")"))
    return [_line(row, indent, unclosed) for row, indent in found]


def _line(words: list[Word], indent: int, unclosed: set[int | None]) -> Line:
    return Line(words, indent, next((word for word in words if word.start_pos in unclosed), None))


def _unclosed(words: list[Word]) -> set[int | None]:
    opened = []
    for word in words:
        if word == "(":
            opened.append(word.start_pos)
        elif word == ")" and opened:
            opened.pop()
    return set(opened)


def _words(scalar: Scalar) -> list[Word]:
    # YAML also spells the truths `True` and `TRUE`.
    text = scalar.text.lower() if isinstance(scalar.value, bool) else scalar.text
    words = []
    for token in tokens(text):
        start = token.start_pos or 0
        word = Word(token.type, token.value, start, token.line)
        word.span = scalar.part(start, start + len(token))
        words.append(word)
        if len(words) > limits.RULE_WORDS.value:
            raise past_limit(word.span, limits.RULE_WORDS, "give parts of it names under `terms`")
    return words
