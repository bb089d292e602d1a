import errno
import os
from contextlib import nullcontext
from pathlib import Path

import pytest

from rulerun import files
from rulerun.files import write_atomically


def test_text_is_written_as_given(tmp_path):
    write_atomically(tmp_path / "a", "žluťoučký\nkůň\r\n", overwrite=False)
    assert (tmp_path / "a").read_bytes() == "žluťoučký\nkůň\r\n".encode()
    assert os.listdir(tmp_path) == ["a"]


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_file_is_replaced_only_when_asked(tmp_path, monkeypatch, hard_links):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not hard_links:
        monkeypatch.setattr(os, "link", refuse)
    path = tmp_path / "a"
    write_atomically(path, "first", overwrite=False)
    with pytest.raises(FileExistsError):
        write_atomically(path, "second", overwrite=False)
    assert path.read_text() == "first"
    write_atomically(path, "third", overwrite=True)
    assert path.read_text() == "third"
    assert os.listdir(tmp_path) == ["a"]


def test_a_full_disk_leaves_the_old_text(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as caught:
        write_atomically(path, "new", overwrite=True)
    assert caught.value.filename == str(path)
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == ["a"]


@pytest.mark.parametrize(("refusals", "text"), [(3, "new"), (100, "old")])
def test_windows_is_asked_again_while_the_file_is_open(tmp_path, monkeypatch, refusals, text):
    left, replace = [*range(refusals)], Path.replace

    def refuse_at_first(draft, target):
        if left:
            left.pop()
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(files, "_IS_WINDOWS", True)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    monkeypatch.setattr(Path, "replace", refuse_at_first)
    path = tmp_path / "a"
    path.write_text("old")
    with pytest.raises(OSError, match="has it open") if text == "old" else nullcontext():
        write_atomically(path, "new", overwrite=True)
    assert path.read_text() == text
    assert os.listdir(tmp_path) == ["a"]


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(OSError, match="Not a regular file"):
        write_atomically(tmp_path, "text", overwrite=True)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_links_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_atomically(link, "new", overwrite=True)
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)
