"""Writing a file so that an interruption or a full disk loses nothing."""

import errno
import os
import shutil
import time
from pathlib import Path

_IS_WINDOWS = os.name == "nt"
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)  # in seconds


def write_atomically(path: str | os.PathLike[str], text: str, *, overwrite: bool) -> None:
    """Write UTF-8 text, all of it or none. Without `overwrite`, an existing file is an error.

    Any `OSError` names `path`, never the temporary file.
    """
    target = Path(os.path.realpath(path))  # a link keeps pointing at the new text
    draft = target.parent / f".rulerun-{os.urandom(6).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise OSError(errno.EINVAL, "Not a regular file")
        try:
            with draft.open("x", encoding="utf-8", errors="replace", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if not overwrite:
                _publish_new(draft, target)
                return
            if target.exists() and not _IS_WINDOWS:  # where a read-only draft could not be deleted
                shutil.copymode(target, draft)
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error


def _publish_new(draft: Path, target: Path) -> None:
    try:
        os.link(draft, target)
    except FileExistsError:
        raise
    except OSError:  # a file system without hard links: claim the name, then fill it
        target.touch(exist_ok=False)
        _replace(draft, target)


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while anyone has either file open, as a reader or a virus scanner may."""
    for pause in _PAUSES:
        try:
            draft.replace(target)
            return
        except PermissionError:
            if not _IS_WINDOWS:
                raise
            time.sleep(pause)
    raise OSError(errno.EACCES, "It is read-only, or another program has it open")


def cache_folder() -> Path:
    """Where to keep what can be made again. It may not exist, or be writable."""
    if chosen := os.environ.get("RULERUN_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("rulerun", appauthor=False)
