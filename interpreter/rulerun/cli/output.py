"""Standard output and standard error, whatever they are connected to."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

import click

from rulerun.diagnostics import Diagnostic, printable

if TYPE_CHECKING:
    from rich.console import Console


class OutputError(OSError):
    """Standard output takes no more: its reader has left, or its disk is full."""


def prepare_streams() -> None:
    """Make every text printable in every locale, and give a closed stream somewhere to go."""
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace" if name == "stdin" else "backslashreplace")


def write(stream: TextIO, text: str) -> None:
    """Print text as it is, at once. A remark that cannot be printed must not stop the work."""
    with _guarded(stream):
        stream.write(text)
        stream.flush()


@contextmanager
def _guarded(stream: TextIO) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Python flushes the stream on its way out, and would complain of it again.
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if stream is not sys.stderr:
            raise OutputError(error.errno, error.strerror, "standard output") from error


def say(text: str = "") -> None:
    """Print lines of plain text on standard output."""
    write(sys.stdout, printable(text) + "\n")


def note(text: str) -> None:
    """Print progress or a remark on standard error."""
    write(sys.stderr, printable(text) + "\n")


def show(diagnostic: Diagnostic, stream: TextIO, end: str = "\n\n") -> None:
    """Print a diagnostic for people, in colour if the stream takes it."""
    from rulerun.diagnostics.render import render

    # Click turns the colours into what an old Windows console understands.
    with _guarded(stream):
        click.echo(render(diagnostic, colour=wants_colour(stream)) + end, stream, nl=False)


def print_json(document: object) -> None:
    """Print the one document of `--format json`. It is ASCII, so right in any locale."""
    write(sys.stdout, json.dumps(document, indent=2) + "\n")


def print_document(text: str) -> None:
    """Print what a program will read. Unless to a terminal, it is UTF-8 whatever the locale."""
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        write(sys.stdout, text)
        return
    with _guarded(sys.stdout):
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def console(*, stderr: bool = False) -> "Console":
    """A rich console that reads no markup in a string, since most text is a rule file's."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)
