"""Records: a match as one JSON document that needs no other file to replay."""

import errno
import json
import os
import re
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from rulerun import limits, shipped, source
from rulerun.core.program import Program
from rulerun.diagnostics import printable
from rulerun.files import write_atomically
from rulerun.play.game import Game
from rulerun.play.match import Match
from rulerun.play.move import IllegalMove, IllegalPosition, shortened
from rulerun.source.conformance import surely_fits
from rulerun.source.decoding import encoding_of

FORMAT = "rulerun-record"
VERSION = 2

_DIGITS = 4  # of the checksum of each move
_SETTINGS = ("rules", "players", "options", "first", "seed", "move_limit")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_MOVES = re.compile(r'(?<!\\)"moves"\s*:\s*\[')
_ITEM = re.compile(rf"\s*({_STRING})\s*,?")
_ON_PURPOSE = "if the change is meant, delete `checksums` and `result` from the record"


class RecordError(ValueError):
    """The record is not whole or not true. `number` is its first bad move, if it has one."""

    def __init__(self, message: str, number: int | None = None) -> None:
        super().__init__(printable(message))
        self.number = number


def dumps(match: Match) -> str:
    """The moves come last and one a line, so that a record that is cut off shows where."""
    rules, players, options, first = match.game._identity
    moves = [str(move) for move in match.moves]
    position = match.position
    record: dict[str, Any] = {
        "format": FORMAT,
        # The oldest that will do, so that older releases open all that they can.
        "version": 2 if position or _is_newer(match.game._program) else 1,
        "game": match.game.name,
        "players": players,
        "options": dict(options),
        "first": first,
        **({"position": position} if position else {}),
        "seed": match.seed,
        "move_limit": match.move_limit,
        "result": match.result.as_dict(),
        "rules": rules,
    }
    record["checksums"] = {
        "settings": _settings_checksum(record),
        "moves": "".join(map(_move_checksum, moves)),
    }
    return json.dumps(record | {"moves": moves}, indent=2) + "\n"


def _is_newer(program: Program) -> bool:
    return bool(program.verdict.scores or program.deck.cards or program.is_cooperative)


def save_record(match: Match, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Raises `FileExistsError` rather than replace a file unasked."""
    text = dumps(match)
    if len(text) > limits.RECORD.value:  # it is ASCII, and `read_record` would refuse it
        raise OSError(errno.EFBIG, limits.RECORD.refusal, os.fspath(path))
    write_atomically(Path(path), text, overwrite=overwrite)


def read_record(path: str | os.PathLike[str]) -> Match:
    """Opens a record and checks it as `loads` does. Raises `OSError` if it cannot be read."""
    name, limit = os.fspath(path), limits.RECORD
    with open(path, "rb") as file:
        data = file.read(limit.value + 1)
    if len(data) > limit.value:
        raise RecordError(f"{name}: {limit.refusal}")
    return loads(data.decode(encoding_of(data), "replace").removeprefix("\ufeff"), name)


def loads(text: str, name: str = "record") -> Match:
    """The match of a record, with every move played again.

    Raises `RecordError`, or `RuleError` if the rules inside are wrong.
    """
    record = _decode(text, name)
    _validate(record, name)
    document = source.parse_resolved(record["rules"], f"{name} (its rules)")
    if len(document.sources) > 1:
        raise RecordError(f"{name}: a record holds its rules in full, so it cannot use `extends`")
    game = Game(document, int(record["players"]), record.get("options"), record.get("first"))
    limit = record.get("move_limit")
    seed, position = int(record["seed"]), record.get("position")
    try:
        match = Match(game, seed, None if limit is None else int(limit), position=position)
    except IllegalPosition as refusal:
        raise RecordError(f"{name}: {refusal}") from None
    _replay(match, record, text, name)
    if "checksums" in record and record["checksums"]["settings"] != _settings_checksum(record):
        raise RecordError(
            f"{name}: its rules, options, position or seed were altered ({_ON_PURPOSE})"
        )
    _check_result(match, record, name)
    return match


def _move_checksum(move: str) -> str:
    return f"{zlib.crc32(move.encode()):08x}"[:_DIGITS]


def _settings_checksum(record: dict[str, Any]) -> str:
    keys = (*_SETTINGS, "position") if "position" in record else _SETTINGS
    settings = json.dumps([record.get(key) for key in keys], sort_keys=True)
    return f"{zlib.crc32(settings.encode()):08x}"


def _written_moves(text: str) -> tuple[list[re.Match[str]], int] | None:
    """The moves that stand whole in the text, and where they stop. None if the list is missing."""
    *_, opening = None, *_MOVES.finditer(text)  # the last: an option may be called `moves` too
    if opening is None:
        return None
    items, end = [], opening.end()
    while item := _ITEM.match(text, end):
        items.append(item)
        end = item.end()
    return items, end


def _decode(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise _damaged(text, name, error) from None
    except (ValueError, RecursionError):
        raise RecordError(
            f"{name}: not a record: a number is too long, or nested too deep"
        ) from None


def _damaged(text: str, name: str, error: json.JSONDecodeError) -> RecordError:
    place = f"{name}:{error.lineno}"
    written = _written_moves(text)
    if written is None and FORMAT not in text[:200]:
        return RecordError(
            f"{place}: not a record (a record is the JSON file that `--save` writes)"
        )
    advice = "(use a whole copy, or mend the JSON)"
    if written is None:
        return RecordError(f"{place}: the record is cut off or damaged before move 1 {advice}", 1)
    items, end = written
    if text[end:].lstrip().startswith("]"):
        cause = f"cut off or damaged outside its {len(items)} moves: {error.msg}"
        return RecordError(f"{place}: the record is {cause} {advice}")
    number = len(items) + 1
    after = f", after `{shortened(items[-1][1][1:-1])}`" if items else ""
    return RecordError(
        f"{place}: the record is cut off or damaged at move {number}{after} {advice}", number
    )


@cache
def _schema() -> Any:
    return json.loads((shipped.GRAMMAR / "record.schema.json").read_text(encoding="utf-8"))


def _validate(record: Any, name: str) -> None:
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise RecordError(f"{name}: not a record (a record is the JSON file that `--save` writes)")
    if isinstance(version := record.get("version"), int) and version > VERSION:
        raise RecordError(
            f"{name}: the record has format version {version}, and this release reads up to "
            f"{VERSION} (upgrade rulerun)"
        )
    if surely_fits(record, _schema()):
        return
    from jsonschema import Draft202012Validator

    try:
        error = next(Draft202012Validator(_schema()).iter_errors(record), None)
    except RecursionError:
        raise RecordError(f"{name}: not a record: it is nested too deep") from None
    if error is None:
        return
    match list(error.absolute_path):
        case ["moves", int(index)]:
            raise RecordError(f"{name}: move {index + 1} is not text in quotes", index + 1)
        case path:
            where = f"`{shortened('.'.join(map(str, path)))}` is wrong: " if path else ""
            raise RecordError(f"{name}: {where}{shortened(error.message, 160)}")


def _replay(match: Match, record: dict[str, Any], text: str, name: str) -> None:
    def bad(number: int, cause: str) -> RecordError:
        items, end = _written_moves(text) or ([], 0)
        offset = items[number - 1].start(1) if number <= len(items) else end
        line = text.count("\n", 0, offset) + 1
        return RecordError(f"{name}:{line}: {cause}", number)

    sums = record["checksums"]["moves"] if "checksums" in record else None
    for number, written in enumerate(record["moves"], 1):
        try:
            move = match.play(written)
        except IllegalMove as refusal:
            refusal.number = number
            raise bad(number, str(refusal)) from None
        if sums is None:
            continue
        if sums[(number - 1) * _DIGITS : number * _DIGITS] != _move_checksum(str(move)):
            cause = f"move {number}, `{move}`, is not the move that was saved ({_ON_PURPOSE})"
            raise bad(number, cause)
    if sums is not None and (saved := len(sums) // _DIGITS) > len(match.moves):
        number = len(match.moves) + 1
        raise bad(number, f"the record is cut off: move {number} of {saved} is missing")


def _check_result(match: Match, record: dict[str, Any], name: str) -> None:
    if "result" not in record or record["result"] == match.result.as_dict():
        return
    count = len(match.moves)
    if not match.state.is_over and record["result"]["status"] != "unfinished":
        raise RecordError(
            f"{name}: the record is cut off: it gives a result, but move {count + 1} is missing",
            count + 1,
        )
    raise RecordError(
        f"{name}: its `result` is not what its moves lead to: after move {count}, {match.result}"
    )
