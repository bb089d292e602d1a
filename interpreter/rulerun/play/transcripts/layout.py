"""What surrounds the moves in a text: tags, numbers, comments, variations and SGF's tree."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    (?P<blank>\n\s*\n) | (?P<pause>[,\n] | (?<=\S);)
    | \[\s*(?P<tag>\w+)\s+"(?P<value>(?:[^\n"]|"(?!\s*\])){0,4096}+)"\s*\]
    | \{[^}]*\} | (?P<unclosed>\{[^}]*) | [;\#%][^\n]* | (?P<open>\() | (?P<close>\))
    | (?P<number>[0-9]{1,9})\s?(?:\.+|\N{HORIZONTAL ELLIPSIS}|\)(?=\s))
    | \$[0-9]+ | e\.p\. | (?:[!?.\N{HORIZONTAL ELLIPSIS}]+)(?!\S)
    | (?P<word>(?:[^\s,;{()$]|\([^\s,;{().!?]*\))++ | \$)
    """,
    re.VERBOSE,
)
_RESULT = re.compile(r"[12]-0|0-[12]|1-1|1/2(-1/2)?|\N{VULGAR FRACTION ONE HALF}-.|\*|resigns?")
# A tree may follow some lines of prose, and nodes may stand without one.
_SGF_START = re.compile(r"\A\s*;\s*[BW]\[|^[ \t]*+\(\s*+;[\s;]*+[A-Za-z]++\s*+\[", re.MULTILINE)
_SGF_TOKEN = re.compile(
    r"[()]|(?P<name>[A-Za-z]++)\s*+(?P<values>(?:\[(?:[^\]\\]|\\.)*+\]\s*+)*+)(?P<cut>\[.*)?",
    re.DOTALL,
)
_SGF_VALUE = re.compile(r"\[((?:[^\]\\]|\\.)*+)\]", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Phrase(NamedTuple):
    """Words that no comma, line break or move number parts, with one space between them."""

    text: str
    line: int


@dataclass
class Block:
    """One game, or several that only their moves can tell apart.

    It `is_bare` if it has no tags or move numbers. `damage` is what is wrong after the phrases.
    """

    line: int
    tags: dict[str, str] = field(default_factory=dict)
    phrases: list[Phrase] = field(default_factory=list)
    is_bare: bool = True
    damage: Phrase | None = None


def is_result(word: str) -> bool:
    return bool(_RESULT.fullmatch(word.lower()))


def blocks(text: str) -> Iterator[Block]:
    text = unicodedata.normalize("NFC", text)
    tree = _SGF_START.search(text)
    found = _sgf_games(text, tree.start()) if tree else _paragraphs(text)
    return (block for block in found if block.tags or block.phrases or block.damage)


def _located(
    tokens: re.Pattern[str], text: str, start: int = 0
) -> Iterator[tuple[re.Match[str], int]]:
    line, counted = 1, 0
    for token in tokens.finditer(text, start):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        yield token, line


def _paragraphs(text: str) -> Iterator[Block]:
    block, words, opened = Block(1), list[str](), list[int]()
    number = first_line = 0

    def pause() -> None:
        if words:
            block.phrases.append(Phrase(" ".join(words), first_line))
            words.clear()

    def finished() -> Block:
        pause()
        if opened:
            block.damage = Phrase("this `(` is not closed", opened[0])
            opened.clear()
        return block

    for token, line in _located(_TOKEN, text):
        kind = token.lastgroup
        if kind == "value":
            if words or block.phrases or opened or (token["tag"] in block.tags and not number):
                yield finished()
                block = Block(line)
            block.tags[token["tag"]] = _ESCAPE.sub(r"\1", token["value"])
            block.is_bare, number = False, 0
        elif kind == "unclosed":
            block.damage = Phrase("this `{` is not closed", line)
        elif kind == "open":
            opened.append(line)
        elif opened:
            if kind == "close" or (kind == "number" and token[0].endswith(")")):
                opened.pop()
        elif kind in ("word", "close"):
            first_line = first_line if words else line
            words.append(token[0])
            if is_result(token[0]) and not token[0].isalpha():  # a word could be an action's name
                pause()
        elif kind == "number":
            pause()
            # A game with no tags and no result ends where the numbers start again.
            if int(token["number"]) == 1 < number:
                yield finished()
                block = Block(line)
            block.is_bare, number = False, int(token["number"])
        elif kind == "blank" and block.is_bare:
            yield finished()
            block = Block(line + token[0].count("\n"))
        elif kind is not None or "\n" in token[0]:
            pause()
    yield finished()


def _sgf_games(text: str, start: int) -> Iterator[Block]:
    """The main line of each tree. A move is its property as written, such as `B[pd]`."""
    block, depth, is_main = Block(1, is_bare=False), 0, True
    placed: list[Phrase] = []
    for token, line in _located(_SGF_TOKEN, text, start):
        if token[0] == "(":
            if depth == 0:
                yield block
                block, is_main, placed = Block(line, is_bare=False), True, []
            depth += 1
        elif token[0] == ")":
            block.phrases += _in_turn(placed)
            depth, is_main, placed = max(depth - 1, 0), False, []
        elif is_main and token["values"]:
            name = "".join(filter(str.isupper, token["name"]))
            values = [_ESCAPE.sub(r"\1", value) for value in _SGF_VALUE.findall(token["values"])]
            moves = [Phrase(f"{name[-1:]}[{''.join(value.split())}]", line) for value in values]
            if name in ("AB", "AW") and not block.phrases:
                placed += moves
            elif name in ("AB", "AW", "AE"):
                block.damage = Phrase(f"`{name}` changes the board in the middle of play", line)
                is_main = False
            elif name in ("B", "W"):
                if values[0].lower() not in ("resign", "forfeit"):
                    block.phrases += _in_turn([*placed, *moves]) if placed else moves
                    placed = []
            elif not block.phrases:
                block.tags[name] = values[0]
    if depth and not block.damage:
        block.damage = Phrase("the game is cut off: its `(` is not closed", block.line)
    yield block


def _in_turn(moves: list[Phrase]) -> Iterator[Phrase]:
    """Stones that are set up, as for a handicap, are moves to which the other side passes."""
    due = "B"
    for move in moves:
        if move.text[0] != due:
            yield Phrase(f"{due}[]", move.line)
        yield move
        due = "W" if move.text[0] == "B" else "B"
