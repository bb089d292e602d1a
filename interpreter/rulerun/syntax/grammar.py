"""Lark's lexer and parser for grammar/rules.lark."""

from collections.abc import Iterator
from functools import cache

from lark import Lark, Token
from lark.parsers.lalr_interactive_parser import InteractiveParser

from rulerun import shipped
from rulerun.syntax.builder import Builder

_STARTS = [
    "value", "values", "condition", "choice", "roll", "signature", "placements",
    "destination", "line", "stray",
]  # fmt: skip


def tokens(text: str) -> Iterator[Token]:
    found: Iterator[Token] = _lark().parse_interactive(text, "stray").lexer_thread.lex(None)
    return found


def parser(start: str) -> InteractiveParser:
    return _lark().parse_interactive("", start)


@cache
def spellings() -> dict[str, str]:
    """The text of each keyword and sign, by the name of its terminal."""
    terminals = _lark().terminals
    return {each.name: each.pattern.value for each in terminals if each.pattern.type == "str"}


@cache
def _lark() -> Lark:
    return Lark(
        (shipped.GRAMMAR / "rules.lark").read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=_STARTS,
        keep_all_tokens=True,
        transformer=Builder(),
    )
