"""The one file that the studio may write."""

import hashlib
import os
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from rulerun import limits, shipped, source
from rulerun.diagnostics import RuleError
from rulerun.files import write_atomically
from rulerun.source.decoding import decode
from rulerun.source.document import locate
from rulerun.studio.refusal import Refusal, too_much

_PACKAGE = Path(shipped.__file__).resolve().parent
_SHIPPED_PARENT = re.compile(r"^(extends: *)\S*?([\w-]+)\.game", re.MULTILINE)


@dataclass(frozen=True)
class Saved:
    """`version` names the bytes on disk, and is None while there is no file."""

    text: str
    version: str | None


class RuleFile:
    """A shipped game is opened as a copy in the working folder, which the first save creates."""

    def __init__(self, game: str) -> None:
        path = locate(game)
        self._lock = threading.Lock()
        self._parents: tuple[Path, ...] = ()
        self.is_copy = not os.path.isfile(game) and game in shipped.games()
        self.is_copy |= path.resolve().is_relative_to(_PACKAGE)
        self._last_text = _text(_bytes(path), str(path))
        if self.is_copy:
            # Away from its folder, a copy finds its parent by name.
            self._last_text = _SHIPPED_PARENT.sub(r"\1\2", self._last_text)
            names = (f"my-{path.stem}{f'-{n}' * (n > 1)}.game" for n in count(1))
            path = Path(next(name for name in names if not os.path.lexists(name)))
        self.path = path.absolute()
        with suppress(RuleError):
            self.parse(self._last_text)  # to learn of its parents

    def read(self) -> Saved:
        """What is on disk or, if nothing is, the text that was last known."""
        try:
            data = _bytes(self.path)
        except FileNotFoundError:
            return Saved(self._last_text, None)
        self._last_text = _text(data, self.path.name)
        return Saved(self._last_text, _version(data))

    def save(self, text: str, version: str | None) -> Saved:
        """Writes `text`, unless the file is no longer at the `version` that was edited."""
        if self.path.resolve().is_relative_to(_PACKAGE):
            raise Refusal("The studio does not write into the installed package.", 403)
        with self._lock:
            before = _bytes(self.path) if self.path.exists() else None
            if before is not None and _version(before) != version:
                raise Refusal(f"{self.path.name} has changed on disk, so it was not saved.", 409)
            written = text.replace("\n", "\r\n") if before and b"\r\n" in before else text
            data = written.encode(errors="replace")
            if len(data) > limits.FILE_SIZE.value:
                raise too_much(limits.FILE_SIZE)
            write_atomically(self.path, written, overwrite=before is not None)
        return Saved(text, _version(data))

    def parse(self, text: str) -> source.Document:
        """Some text as if it stood in this file."""
        document = source.parse(text, self.path.name, self.path.parent)
        self._parents = tuple(dict.fromkeys(document.paths + self._parents))[: limits.EXTENDS.value]
        return document

    def parents_version(self) -> str:
        """Changes whenever a file does that the text has been seen to extend."""
        stamps = []
        for path in sorted(self._parents):
            try:
                stamps.append(_bytes(path))
            except OSError:
                stamps.append(b"")
        return _version(b"\0".join(stamps))


def _bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(limits.FILE_SIZE.value + 1)


def _text(data: bytes, name: str) -> str:
    return decode(data, name).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
