"""PyYAML's parser, taught to read a drawing whose first row is indented further than another."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from yaml.parser import Parser
from yaml.reader import Reader
from yaml.scanner import Scanner

from rulerun.diagnostics import Code, Diagnostic, Source, Span
from rulerun.source.slips import explain

NOT_YAML = Code(
    "block-not-yaml",
    "The first line of a `|` block is indented further than a later one, as the top row of a "
    "hexagon is. rulerun reads it as it was meant, but it is not YAML, and other tools reject the "
    "file. A number after the `|` says how far the block is indented, and makes it YAML.",
    "warning",
)

_LINE = re.compile(r"( *)(.*)\n")
_KEY = re.compile(r"[^\"#]*?[^\s\":]:( |$)")
_DRAWN_ROW = re.compile(r"#\S?( +\S{1,2})* *|#[#.\-]+ *")


def is_drawn_row(comment: str) -> bool:
    """Whether what YAML takes for a comment looks like a row of symbols."""
    return bool(_DRAWN_ROW.fullmatch(comment))


class _Parser(Reader, Scanner, Parser):
    def __init__(self, source: Source, problems: list[Diagnostic]) -> None:
        text = source.text + "\n" * (not source.text.endswith("\n"))
        Reader.__init__(self, text)
        Scanner.__init__(self)
        Parser.__init__(self)
        self._text, self._source, self._problems = text, source, problems
        self._sign = 0

    def scan_block_scalar(self, style: str) -> Any:
        self._sign = self.index
        return super().scan_block_scalar(style)

    def scan_block_scalar_indentation(self) -> Any:
        """Take a block's indentation from its least indented line; YAML takes the first."""
        first, least, at = 0, 0, self.index
        while line := _LINE.match(self._text, at):
            at, indent, words = line.end(), len(line[1]), line[2]
            if not words or (least and indent >= least):
                continue
            if indent <= max(self.indent, 0) or (least and _KEY.match(words)):
                break
            if least and words[0] == "#" and not is_drawn_row(words):
                break
            first, least = first or indent, indent
        if least < first:
            self._warn(least - max(self.indent, 0))
        least = least or max(self.indent, 0) + 1
        breaks, end = self.scan_block_scalar_breaks(least)
        return breaks, least, end

    def _warn(self, depth: int) -> None:
        span = Span(self._source, self._sign, self._sign + 1)
        message = "this block is not YAML, since its first line is indented further than another"
        hint = f"write `{span.text}{min(depth, 9)}` in place of `{span.text}`"
        self._problems.append(NOT_YAML.at(span, message, hint))


def events(source: Source, problems: list[Diagnostic]) -> Iterator[Any]:
    """YAML's events for a file. Their marks may lie one past its end."""
    parser: Any = _Parser(source, problems)
    try:
        while parser.check_event():
            yield parser.get_event()
    except yaml.MarkedYAMLError as error:
        raise explain(error, source) from None
    except (ValueError, OverflowError):  # an escape beyond Unicode, or an endless version number
        fault = yaml.MarkedYAMLError(problem="escape", problem_mark=parser.get_mark())
        raise explain(fault, source) from None
