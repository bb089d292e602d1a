"""Where a game is shown: a terminal of any size and ability, or a plain stream."""

import locale
import os
import shutil
import textwrap
from collections.abc import Iterable
from typing import TextIO

from rulerun.cli.output import wants_colour, write
from rulerun.diagnostics import printable
from rulerun.drawing.text import TextDrawing
from rulerun.drawing.text.canvas import Run, StyledLine, text_of
from rulerun.play import State, internal
from rulerun.play.game import Game

_PAGE = (100, 28)  # assumed of a stream that is no terminal
_NARROWEST = 12
_TALK = 5  # lines left under the board for what happened, the moves and the prompt
_LINES_AND_SIGNS = "┼·○▸↑"
_WIPE = "\x1b[H\x1b[2J\x1b[3J"


def _shows_unicode(stream: TextIO) -> bool:
    """Only a terminal says what it can show; what goes to a file is the same on any machine."""
    if not stream.isatty():
        return False
    # Python writes UTF-8 in the C locale, whatever the terminal makes of it.
    # Unless LC_ALL is set, it even swaps that locale for C.UTF-8, and says so in LC_CTYPE.
    was_swapped = os.environ.get("LC_CTYPE") == "C.UTF-8" and not os.environ.get("LC_ALL")
    if was_swapped and "utf" not in (os.environ.get("LANG") or "utf").lower():
        return False
    encodings = [stream.encoding] if os.name == "nt" else [stream.encoding, locale.getencoding()]
    try:
        for encoding in encodings:
            _LINES_AND_SIGNS.encode(encoding)
    except (UnicodeError, LookupError):
        return False
    return True


class Screen:
    def __init__(self, game: Game, stream: TextIO) -> None:
        self.stream = stream
        program, document = internal.program(game), internal.document(game)
        self._drawing = TextDrawing(program, document, unicode=_shows_unicode(stream))
        self._console = None
        if wants_colour(stream):
            from rich.console import Console

            self._console = Console(file=stream, soft_wrap=True)

    def _size(self) -> os.terminal_size:
        return shutil.get_terminal_size(_PAGE)  # asked each time: the window may be resized

    @property
    def width(self) -> int:
        return max(self._size().columns, _NARROWEST)

    def player(self, seat: int) -> Run:
        return self._drawing.glyphs.player(seat)

    def show(self, lines: Iterable[StyledLine]) -> None:
        if self._console is None:
            write(self.stream, "".join(printable(text_of(line)).rstrip() + "\n" for line in lines))
            return
        from rich.text import Text

        for line in lines:
            self._console.print(Text.assemble(*((printable(text), style) for text, style in line)))

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        """Prose, wrapped to the width; lines after the first are indented."""
        wrapper = textwrap.TextWrapper(
            self.width,
            subsequent_indent=" " * indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        self.show((Run(line, style),) for line in wrapper.wrap(text) or [""])

    def clear(self) -> None:
        """Wipes a terminal, with what has scrolled off it. A stream only gets a gap."""
        can_wipe = self.stream.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")
        gap = "\n" * (self._size().lines if self.stream.isatty() else 1)
        write(self.stream, _WIPE if can_wipe else gap)

    def board(self, state: State, marked: int = 0) -> None:
        height = max(self._size().lines - _TALK, 19)
        lines = self._drawing.lines(internal.visible_position(state), self.width, height, marked)
        self.show([(), *lines, ()])
