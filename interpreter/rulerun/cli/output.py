"""Standard output and standard error, whatever they are connected to."""

import io
import json
import os
import sys
from typing import TYPE_CHECKING, TextIO

from rulerun.diagnostics import printable

if TYPE_CHECKING:
    from rich.console import Console


def prepare_streams() -> None:
    """Make every text printable in every locale, and give a closed stream somewhere to go."""
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace" if name == "stdin" else "backslashreplace")


def say(text: str = "") -> None:
    """Print lines of plain text on standard output."""
    _write(sys.stdout, text)


def note(text: str) -> None:
    """Print progress or a remark on standard error."""
    _write(sys.stderr, text)


def _write(stream: TextIO, text: str) -> None:
    stream.write(printable(text) + "\n")
    stream.flush()


def print_json(document: object) -> None:
    """Print the one document of `--format json`. It is ASCII, so right in any locale."""
    sys.stdout.write(json.dumps(document, indent=2) + "\n")
    sys.stdout.flush()


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def console(*, stderr: bool = False) -> "Console":
    """A rich console that reads no markup in a string, since most text is a rule file's."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)
