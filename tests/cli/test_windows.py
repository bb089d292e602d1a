"""What can be tried of the Windows code elsewhere. `tools/try_platforms.py` has the rest."""

import os

import pytest

from rulerun.cli import windows


@pytest.mark.parametrize(
    ("argument", "meant"),
    [
        ("*.game", ["[a].game", "a.game", "b.game"]),
        ("?.game", ["a.game", "b.game"]),
        ("[a].game", ["[a].game"]),
        ("[a]*", ["[a].game"]),
        ("**/c.game", [os.path.join("inner", "c.game")]),
        ("*.json", ["*.json"]),
    ],
)
def test_wildcards(argument, meant, tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    for name in ("b.game", "a.game", "[a].game", "inner/c.game"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    assert list(windows.expanded(["check", argument])) == ["check", *meant]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")
def test_a_device_that_claims_to_be_a_terminal_is_not_believed():
    ours, theirs = os.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "w", encoding="cp1252") as device:
        stream = windows.redirected(device)
        assert device.isatty()
        assert not stream.isatty()
        print("é", end="", file=stream, flush=True)
        assert screen.read(1) == b"\xe9"


@pytest.mark.skipif(not hasattr(os, "eventfd"), reason="only Linux has this device")
def test_an_invalid_write_is_a_closed_pipe():
    # Linux answers EINVAL to a write of this length here, as Windows does for a closed pipe.
    with open(os.eventfd(0), "w") as device:
        stream = windows.redirected(device)
        with pytest.raises(BrokenPipeError):
            stream.buffer.raw.write(b"x")
