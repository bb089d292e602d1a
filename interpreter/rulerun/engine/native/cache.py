"""Object code kept on disk between runs. Any trouble with it only means compiling again."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from rulerun import limits
from rulerun.engine.native import llvm
from rulerun.engine.native.target import Target
from rulerun.files import cache_folder

_SUFFIX = ".kernel"
_DIGEST = hashlib.sha256().digest_size


def object_code(assembly: str, target: Target, thorough: bool = False) -> bytes:
    """Compiles as `llvm.compile_object` does, unless an earlier run has."""
    parts = assembly, llvm.version(), repr(target), repr(thorough)
    name = hashlib.sha256("\0".join(parts).encode()).hexdigest()
    code = read(name)
    if code is None:
        code = llvm.compile_object(assembly, target, thorough)
        write(name, code)
    return code


def read(name: str) -> bytes | None:
    with suppress(OSError):
        path = _folder() / (name + _SUFFIX)
        with path.open("rb") as file:
            entry = file.read(limits.CACHE.value) if _is_own(os.fstat(file.fileno())) else b""
        if entry[:_DIGEST] == _seal(name, entry[_DIGEST:]):
            with suppress(OSError):
                path.touch()  # the least recently used go first
            return entry[_DIGEST:]
    return None


def write(name: str, code: bytes) -> None:
    with suppress(OSError):
        folder = _folder()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A draft ends as an entry does, so that one left by a crash is cleared out in its turn.
        draft = folder / f"{name}.{os.urandom(6).hex()}{_SUFFIX}"
        try:
            with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(_seal(name, code) + code)
            draft.replace(folder / (name + _SUFFIX))
        finally:
            draft.unlink(missing_ok=True)
        _trim(folder)


def _folder() -> Path:
    return cache_folder() / "kernels"


def _is_own(entry: os.stat_result) -> bool:
    """An entry is run as code, so nobody else may have been able to write it."""
    if not hasattr(os, "geteuid"):  # Windows, where the folder is private to the user
        return True
    return entry.st_uid == os.geteuid() and not entry.st_mode & 0o022


def _seal(name: str, code: bytes) -> bytes:
    return hashlib.sha256(name.encode() + code).digest()


def _trim(folder: Path) -> None:
    entries = []
    for path in folder.glob("*" + _SUFFIX):
        with suppress(OSError):  # another run may be trimming too
            status = path.stat()
            entries.append((status.st_mtime_ns, status.st_size, path))
    kept = 0
    for _, size, path in sorted(entries, reverse=True):
        kept += size
        if kept > limits.CACHE.value:
            with suppress(OSError):
                path.unlink()
