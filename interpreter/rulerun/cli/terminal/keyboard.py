"""Reading what a person types: with completion and history at a terminal, else line by line."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import TextIO

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.output import create_output
from prompt_toolkit.shortcuts import CompleteStyle

from rulerun.cli.output import write
from rulerun.diagnostics import printable


class _NextWord(Completer):
    """Completes the word being typed from the phrases that begin with the words before it."""

    phrases: Sequence[str] = ()

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        begun = document.get_word_before_cursor(WORD=True)
        before = document.text_before_cursor.casefold().split()[: -1 if begun else None]
        found: dict[str, bool] = {}
        for words in map(str.split, self.phrases):
            head, rest = words[: len(before)], words[len(before) :]
            fits = rest and [word.casefold() for word in head] == before
            if fits and rest[0].casefold().startswith(begun.casefold()):
                found[rest[0]] = len(rest) > 1
        for word, goes_on in found.items():
            yield Completion(word + " " * goes_on, -len(begun))


class Keyboard:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._completer = _NextWord()
        self._session: PromptSession[str] | None = None
        self._echoes = sys.stdin.isatty() and stream.isatty()
        self.forget()

    def forget(self) -> None:
        """Starts afresh, so that the arrow keys bring back nothing that was typed before."""
        if self._echoes and os.environ.get("TERM") not in ("dumb", "unknown"):
            # The prompt has no menu to place, so it need not ask where the cursor is.
            os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
            self._session = PromptSession(
                completer=self._completer,
                complete_style=CompleteStyle.READLINE_LIKE,
                reserve_space_for_menu=0,
                output=create_output(self._stream),
            )

    def read(self, prompt: str, phrases: Sequence[str] = ()) -> str:
        """One line. Raises `EOFError` at the end of input."""
        if self._session is not None:
            self._completer.phrases = phrases
            # Other signals are passed on to the handler of SIGINT, so it must stay in place.
            return self._session.prompt(prompt, handle_sigint=False).strip()
        write(self._stream, prompt)
        line = sys.stdin.readline()
        if not (line and self._echoes):
            write(self._stream, printable(line.strip()) + "\n")
        if not line:
            raise EOFError
        return line.strip()
