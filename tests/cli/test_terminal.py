"""The game as a person sees it: a real pseudo-terminal, read through a terminal emulator."""

import json
import os
import re
import signal
import sys
import time
from contextlib import ExitStack, suppress

import pexpect
import pyte
import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")

PATIENCE = 90  # seconds; the first search on a machine compiles itself
AGAINST_RANDOM = "sputnik --first red --seed 5 --agents human,random"


class Terminal:
    def __init__(self, line, folder, size, variables):
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        self.screen = pyte.Screen(*size)
        self.raw = b""
        self._emulator = pyte.ByteStream(self.screen)
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "rulerun", *line.split()],
            cwd=folder,
            env={**inherited, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **variables},
            dimensions=size[::-1],
        )
        self.child.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def read(self):
        with suppress(pexpect.TIMEOUT):
            data = self.child.read_nonblocking(65536, timeout=1)
            self.raw += data
            self._emulator.feed(data)

    def sees(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(pattern, self.text)):
            assert time.monotonic() < deadline, self.text
            try:
                self.read()
            except pexpect.EOF:
                pytest.fail(f"it ended without {pattern}:\n{self.text}")
        return found

    def answers(self, typed, reply=""):
        """Types a line, and waits for the reply and the next prompt."""
        self.child.send(f"{typed}\r")
        return self.sees(rf"> {typed}\n(?s:.*){reply}(?s:.*)\w+>$")

    def status(self):
        deadline = time.monotonic() + PATIENCE
        with suppress(pexpect.EOF):
            while time.monotonic() < deadline:
                self.read()
        self.child.close()
        assert b"Traceback" not in self.raw
        return self.child.exitstatus


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def started(line, size=(80, 60), ready=r"\w+>$", **variables):
            terminal = Terminal(line, tmp_path, size, variables)
            stack.callback(terminal.child.close, force=True)
            terminal.sees(ready)
            return terminal

        yield started


def moves_in(path):
    return json.loads(path.read_text())["moves"]


def test_a_turn_with_a_slip_completion_undo_and_save(start, tmp_path):
    terminal = start(AGAINST_RANDOM)
    assert re.search(r"│ +a3 +│ +b3 +│ +c3 +│.*\n *│ +1 +│ +3 +│ +4 +│", terminal.text)
    assert len({char.bg for row in terminal.screen.buffer.values() for char in row.values()}) == 3
    assert sorted(re.findall(r"fly (\w+)", terminal.text)) == ["a4", "b4", "b5"]

    terminal.child.send("fl\t")
    terminal.sees(r"red> fly$")
    terminal.child.send("a\t")
    terminal.sees(r"red> fly a4$")
    terminal.child.send("\r")
    terminal.sees(r"to move: remove (?s:.*)red>$")
    terminal.answers("remove a4", "a rocket stands on it")
    terminal.answers("C3", r"blue: fly \w+, remove \w+")
    terminal.answers("undo", "Took back remove c3, fly")
    terminal.answers("moves", "remove e3")
    terminal.answers("save mine.json", "Saved as mine.json")
    terminal.answers("undo", "Took back fly a4")
    terminal.child.send("quit\r")
    assert terminal.status() == 0
    assert moves_in(tmp_path / "mine.json") == ["fly a4"]
    assert moves_in(tmp_path / "sputnik-1.json") == []


def test_two_people_play_to_the_end(start, tmp_path):
    terminal = start("tic-tac-toe --agents human")
    for cell in ("a1", "b1", "a2", "b2"):
        terminal.answers(cell, "to move")
    terminal.child.send("a3\r")
    assert terminal.status() == 0
    assert "Result: x wins after 5 moves." in terminal.text
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("leave", "status"),
    [
        ("\x03", 130),
        ("\x04", 0),
        *((number, 130) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)),
    ],
)
def test_leaving_keeps_the_game(start, tmp_path, leave, status):
    terminal = start(AGAINST_RANDOM)
    terminal.answers("b4", "to move: remove")
    if isinstance(leave, str):
        terminal.child.send(leave)
    else:
        terminal.child.kill(leave)
    assert terminal.status() == status
    assert moves_in(tmp_path / "sputnik-1.json") == ["fly b4"]
    if leave == "\x03":
        assert "red to move: remove" in start(terminal.sees(r"rulerun (play .*)")[1]).text


def test_the_default_opponent_opens_replies_and_hints(start):
    terminal = start("tic-tac-toe --first o --seed 1")
    assert "x (human) o (mcts)" in terminal.text
    assert "o: place" in terminal.text
    advised = terminal.answers("hint", r"(?:Try|Play|;) place (\w+)")[1]
    terminal.answers(advised, "o: place")


def test_the_first_prompt_comes_before_any_compiler_is_loaded(start):
    # Imports are logged on the same screen, and go on after the prompt.
    terminal = start("sputnik --first blue", (80, 600), " to move:", PYTHONPROFILEIMPORTTIME="1")
    before = terminal.raw[: terminal.raw.index(b" to move:")]
    assert b"rulerun.drawing.text" in before
    assert not re.search(rb"\| +llvmlite\b", before)


def test_a_narrow_terminal_without_colour_or_unicode(start):
    terminal = start("totolospi --seed 1", size=(40, 100), NO_COLOR="1", LC_ALL="C")
    assert terminal.raw.isascii()
    assert set(re.findall(rb"\x1b\[([0-9;]*)m", terminal.raw)) <= {b"0", b""}
    printed = re.sub(rb"\x1b\[.*?[a-zA-Z]", b"", terminal.raw.partition(b"sun to move")[0])
    assert max(map(len, printed.splitlines())) <= 40
    board = terminal.sees(r"(?s)Tab completes(.*?)\n +1\. ")[1]
    assert set(map(str, range(40))) <= set(board.split())


def test_a_dumb_terminal_still_plays(start):
    terminal = start(AGAINST_RANDOM, TERM="dumb")
    terminal.answers("b4", "to move: remove")
    assert b"\x1b" not in terminal.raw


def test_a_locale_that_python_would_swap_for_utf8_still_gets_ascii(start):
    assert start(AGAINST_RANDOM, LC_ALL="", LC_CTYPE="", LANG="C").raw.isascii()
