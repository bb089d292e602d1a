"""Lark's lexer and parser for grammar/rules.lark.

Working out the LALR tables takes longer than a whole bot game, so they are kept in the user's
cache folder: as JSON behind a checksum, so that a damaged file is only ever built again.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import lark
from lark.grammar import Rule
from lark.lexer import TerminalDef
from lark.parsers.lalr_interactive_parser import InteractiveParser

from rulerun import shipped
from rulerun.files import cache_folder, write_atomically
from rulerun.syntax.builder import Builder

_OPTIONS: dict[str, Any] = {
    "parser": "lalr",
    "lexer": "basic",
    "keep_all_tokens": True,
    "start": [
        "value", "values", "condition", "choice", "roll", "must", "signature", "placements",
        "destination", "line", "stray",
    ],
}  # fmt: skip


def tokens(text: str) -> Iterator[lark.Token]:
    found: Iterator[lark.Token] = _lark().parse_interactive(text, "stray").lexer_thread.lex(None)
    return found


def parser(start: str) -> InteractiveParser:
    return _lark().parse_interactive("", start)


@cache
def spellings() -> dict[str, str]:
    """The text of each keyword and sign, by the name of its terminal."""
    terminals = _lark().terminals
    return {each.name: each.pattern.value for each in terminals if each.pattern.type == "str"}


@cache
def _lark() -> lark.Lark:
    saved = json.loads(tables(cache_folder()), object_hook=_numbered)
    saved["data"]["options"]["transformer"] = Builder()
    return lark.Lark.load(saved)


def tables(folder: Path) -> str:
    """The parser as JSON: from `folder` if it is there and whole, else built and left there."""
    grammar = (shipped.GRAMMAR / "rules.lark").read_text(encoding="utf-8")
    path = folder / f"grammar-{_digest(f'{lark.__version__}{_OPTIONS}{grammar}')[:16]}.txt"
    with suppress(OSError, ValueError):
        checksum, text = path.read_text(encoding="ascii").split("\n")
        if checksum == _digest(text):
            return text
    data, memo = lark.Lark(grammar, **_OPTIONS).memo_serialize([TerminalDef, Rule])
    text = json.dumps({"data": data, "memo": memo})
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, f"{_digest(text)}\n{text}", overwrite=True)
    return text


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _numbered(table: dict[str, Any]) -> dict[Any, Any]:
    """JSON turned the numbers of states and rules into text."""
    return {int(key) if key.isdigit() else key: value for key, value in table.items()}
