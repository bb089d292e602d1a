"""A rule file past each limit. `python -m tools.refusals` measures what its refusal costs.

The tests run the same files. Measuring needs `os.wait4`, which Windows lacks.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rulerun import limits

BASE = """\
language: 1
name: Base
players: [ann, bob]
board: {grid: square, columns: 2, rows: 2}
pieces: {stone: {}}
turn: {main: {place: {choose: spot in empty, do: put stone on spot}}}
end: if no empty then I win
"""
_EIGHT_PLAYERS = "players: [p1x, p2x, p3x, p4x, p5x, p6x, p7x, p8x]\n"
_LARGE_BOARD = "board: {columns: 40, rows: 40}\n"


def _past(limit: limits.Limit) -> range:
    return range(limit.value + 1)


def _action(**keys: str) -> str:
    lines = "".join(
        f"      {key}: |\n        {text.replace(chr(10), chr(10) + ' ' * 8)}\n"
        for key, text in keys.items()
    )
    return f"turn:\n  main:\n    place:\n{lines}"


def _throw(dice: str) -> str:
    return (
        f"dice:\n  die: {dice}\nturn: {{main: {{place: null, throw: {{roll: pips from die}}}}}}\n"
    )


def _terms(count: int, body: str) -> str:
    """Terms t1 to t`count`, each `body` with the one before it for X."""
    terms = "".join(f"  t{n}: {body.replace('X', f't{n - 1}')}\n" for n in range(1, count + 1))
    return f"terms:\n  t0: stone\n{terms}" + _action(require=f"spot not in t{count}")


def _aliases() -> str:
    levels = "".join(f"  t{n}: &t{n} [{', '.join([f'*t{n - 1}'] * 9)}]\n" for n in range(1, 12))
    return f"tables:\n  t0: &t0 [1]\n{levels}"


def _loops(depth: int, over: str, statement: str) -> str:
    loops = "".join(f"{' ' * n}for c{n} in {over}\n" for n in range(depth))
    return f"{loops}{' ' * depth}{statement}"


# What a variant of BASE adds to go past a limit, by the limit's name and the way.
PAST = {
    "FILE_SIZE": "#" * limits.FILE_SIZE.value,
    "VALUES written": f"tables: {{t: [{'1,' * limits.VALUES.value}]}}",
    "VALUES by aliases": _aliases(),
    "TEXT": f"about: &a {'x' * 100_000}\nterms: {{t: [{'*a, ' * 6}]}}",
    "NESTING": "tables: " + "[" * 100_000,
    "NESTING by aliases": "tables:\n  t0: &t0 [1]\n"
    + "".join(f"  t{n + 1}: &t{n + 1} [*t{n}]\n" for n in _past(limits.NESTING)),
    "EXTENDS": "",
    "CELLS": f"board: {{grid: null, rows: null, columns: null, track: {limits.CELLS.value + 1}}}",
    "BOARD_SPAN": "board:\n  rows: null\n  columns: null\n  map: |\n"
    + ("    ." + " -" * 98 + " .\n") * (limits.BOARD_SPAN.value // 100 + 1),
    "POINT": "board:\n  grid: null\n  rows: null\n  columns: null\n  links: [p q]\n"
    f"  points: {{p: [0, 0], q: [{limits.POINT.value + 1}, 0]}}",
    "TABLE": f"tables: {{far: {{0: 1, {limits.TABLE.value}: 1}}}}\n"
    + _action(require="count(stone) not in far"),
    "PLAYERS": f"players: [{', '.join(f'p{n}' for n in _past(limits.PLAYERS))}]",
    "CHOICES": _action(
        choose="\n".join(f"x{n}x in cells" for n in _past(limits.CHOICES)), do="draw"
    ),
    "NUMBER": _action(require=f"count(stone) < {limits.NUMBER.value + 1}"),
    "NUMBER of many digits": "move_limit: " + "9" * 100_000,
    "INTERMEDIATE": _action(require="count(stone)" + " * 1000000000" * 3 + " > 0"),
    "DICE": _throw(f"{{count: {limits.DICE.value + 1}, faces: [0, 1]}}"),
    "DICE_THROWS": _throw("{count: 12, faces: 1..100}"),
    "DICE_WEIGHT": _throw("{count: 12, faces: {0: 1, 1: 1000}}"),
    "POSITION": _LARGE_BOARD
    + "variables:\n"
    + "".join(f"  v{n}v: {{per: cell, start: 0, range: 0..1000000000}}\n" for n in range(20)),
    "RULE_WORDS": "setup: |\n" + "  put stone on a1\n" * (limits.RULE_WORDS.value // 4 + 1),
    "TERM_DEPTH": _terms(limits.TERM_DEPTH.value, "neighbours(X)"),
    "RULE_DEPTH": _action(require="not " * (limits.RULE_DEPTH.value + 1) + "true"),
    "RULE_DEPTH by terms": _terms(20, "neighbours(" * 10 + "X" + ")" * 10),
    "EXPANSION": _EIGHT_PLAYERS
    + f"terms:\n  many: {' or '.join(f'count(stone) * {n} is 4' for n in range(2, 100))}\n"
    + _action(do="if many then take all stone\n" * 100),
    "WRITTEN_OUT": _EIGHT_PLAYERS + _action(do=_loops(8, "players", "put stone on a1")),
    "WORK in an effect": _LARGE_BOARD
    + _action(do=_loops(4, "cells", "if c0 is c3 and c1 in stone then take stone from c1")),
    "WORK in a term": _LARGE_BOARD
    + "terms:\n  near(a): sum(empty, far(a, it))\n"
    + "  far(a, b): sum(empty, row of it * row of a * row of b)\n"
    + _action(require="near(spot) > 0"),
    "WORK by many moves": _action(choose="n in 1..1000000000", do="draw"),
    "WORK by many groups": _action(choose="a in 1..2000\nb in 1..2000\nc in a..b", do="draw"),
    "WORK by floods": _LARGE_BOARD
    + _action(
        choose="spot in empty\nfar in empty", require="count(flood(spot, empty except far)) > 1"
    ),
    "LOOKAHEAD": f"variables: {{n: {{start: 0, range: 0..{2 * limits.LOOKAHEAD.value}}}}}\n"
    + "turn: {main: {place: null, go: {must: highest n, do: add 1 to n, then: main, "
    + f"when: n <= {limits.LOOKAHEAD.value + 1}}}, stuck: draw}}}}",
    "HISTORY": f"repetition: {{turns: {limits.HISTORY.value + 1}}}\n"
    + "end: if repetitions > 1 then draw",
    "KINDS": "pieces:\n  block:\n    traits:\n"
    + "".join(f"      t{n}: [p{n}x, q{n}x]\n" for n in range(limits.KINDS.value.bit_length())),
    "CARDS": f"cards: {{traits: {{pips: 1..2}}, copies: {limits.CARDS.value // 2 + 1}}}",
    "STUCK": "turn: {main: {place: {when: some stone}, stuck: end turn}}",
    "MOVE_LIMIT": f"move_limit: {limits.MOVE_LIMIT.value + 1}",
}


def write(case: str, folder: Path) -> Path:
    """Write the case and its parents, and give the path to check."""
    (folder / "0.game").write_text(BASE, encoding="utf-8")
    for number in _past(limits.EXTENDS) if case == "EXTENDS" else [0]:
        path = folder / f"{number + 1}.game"
        path.write_text(f"extends: {number}.game\n{PAST[case]}\n", encoding="utf-8")
    return path


def main() -> None:
    print(f"{'limit':24} exit  CPU seconds  megabytes")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    with tempfile.TemporaryDirectory() as folder:
        for case in PAST:
            command = [sys.executable, "-m", "rulerun", "check", write(case, Path(folder))]
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit
            print(f"{case:24} {child.returncode:4} {seconds:12.2f} {megabytes:10.0f}")


if __name__ == "__main__":
    main()
