"""The guard, the limits and the file, over real HTTP."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from rulerun import limits, shipped
from rulerun.cli import run
from rulerun.studio import replay, rulefile
from rulerun.studio.store import EntryStore


def test_only_its_own_page_gets_in(launch, own_file):
    studio = launch(own_file)
    token = {"x-rulerun-token": studio.token}

    def status(path, method="POST", **headers):
        return studio.request(method, path, "{}" if method == "POST" else None, headers)[0]

    assert studio.studio._socket.getsockname()[0] == "127.0.0.1"
    assert status("/api/file", **token) == 200
    assert status("/api/file", **token, Origin=f"http://127.0.0.1:{studio.port}") == 200
    assert status(f"/?token={studio.token}", "GET", Host=f"localhost:{studio.port}") == 200
    assert status("/", "GET") == 403
    assert status("/?token=%C3%A9", "GET") == 403
    assert status("/api/file") == 403
    assert status("/api/file", **{"x-rulerun-token": launch(own_file).token}) == 403
    assert status("/api/file", **token, Host=f"studio.example:{studio.port}") == 403
    assert status("/page/main.js", "GET", Host="studio.example") == 403
    for origin in ("http://studio.example", "null", "http://127.0.0.1"):
        assert status("/api/file", **token, Origin=origin) == 403
    assert status("/page/../server.py", "GET") == 404
    assert status("/api/_match", **token) == 404
    policy = studio.request("GET", f"/?token={studio.token}")[2]["content-security-policy"]
    assert "default-src 'self'" in policy


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("view", {"text": 3}),
        ("view", {"seed": "-1"}),
        ("view", {"settings": {}}),
        ("view", {"moves": ["x"] * (limits.STUDIO_MOVES.value + 1)}),
        ("bot", {"bot": "os:getcwd"}),
        ("playtest", {"playtester": "os:getcwd", "games": 1}),
        ("playtest", {"playtester": "random", "games": limits.STUDIO_GAMES.value + 1}),
        ("save", {}),
        ("keep", {"entry": {"id": "../x", "kind": "game", "time": 0}}),
    ],
)
def test_a_malformed_request_is_refused(launch, own_file, name, fields):
    answer = launch(own_file).call(name, **fields)
    assert answer["status"] == 400
    assert answer["error"].startswith("The request")


def test_size_and_work_are_bounded(launch, own_file, monkeypatch):
    studio = launch(own_file)
    token = {"x-rulerun-token": studio.token}
    for body in (b"{", b"\xff", b"[]", b"[" * 100_000):
        assert studio.request("POST", "/api/check", body, token)[0] == 400
    assert studio.call("check", text=" " * limits.STUDIO_REQUEST.value)["status"] == 413
    version = studio.call("file")["version"]
    too_long = " " * (limits.FILE_SIZE.value + 1)
    assert studio.call("save", text=too_long, version=version)["status"] == 413
    assert own_file.read_text() == studio.text

    clock = itertools.count(step=limits.STUDIO_REPLAY.value + 1)
    monkeypatch.setattr(replay, "monotonic", lambda: next(clock))
    assert limits.STUDIO_REPLAY.about in studio.call("view", moves=["walk a1 b1"])["error"]


def test_more_moves_than_can_be_clicked_are_typed(launch, own_file):
    studio, many = launch(own_file), limits.STUDIO_CLICKS.value + 1
    text = f"extends: pig\nturn: {{decision: {{roll: {{choose: n in 1..{many}}}}}}}\n"
    position = studio.call("view", text=text)["position"]
    assert (position["offers"], position["more"]) == ([], many)
    assert studio.call("read", text=text, move=f"{many}")["move"] == f"roll {many}"


def test_a_save_keeps_windows_line_ends_and_refuses_a_stale_version(launch, own_file):
    own_file.write_bytes(own_file.read_bytes().replace(b"\n", b"\r\n"))
    studio = launch(own_file)
    opened = studio.call("file")
    assert "\r" not in opened["text"]
    assert studio.call("save", text="a\nb\n", version=opened["version"])["status"] == 200
    assert studio.call("save", text="c\n", version=opened["version"])["status"] == 409
    assert own_file.read_bytes() == b"a\r\nb\r\n"


def test_a_shipped_game_is_saved_as_a_copy_that_still_finds_its_parent(launch, tmp_path):
    original = shipped.games()["sputnik-flat"].read_bytes()
    studio = launch("sputnik-flat")
    assert studio.call("save", version=None)["status"] == 200
    assert run(["perft", "my-sputnik-flat.game", "--depth", "1"]) == 0
    (tmp_path / "my-sputnik-flat.game").write_text("mine")
    assert launch("sputnik-flat").call("file")["text"] == "mine"
    assert shipped.games()["sputnik-flat"].read_bytes() == original


@pytest.mark.skipif(os.name == "nt", reason="Windows has no user ids")
def test_an_ordinary_user_cannot_save_over_a_read_only_file(own_file):
    script = """
import os, sys
from rulerun.studio.refusal import Refusal
from rulerun.studio.rulefile import RuleFile
files = [RuleFile(name) for name in ("open.game", "shut.game")]
if os.getuid() == 0:
    os.setuid(65534)
for file in files:
    try:
        file.save("new", file.read().version)
    except Refusal as refusal:
        print(refusal)
"""
    with tempfile.TemporaryDirectory() as name:  # pytest's own folder is closed to other users
        (folder := Path(name)).chmod(0o777)
        for file, mode in (("open.game", 0o666), ("shut.game", 0o444)):
            Path(shutil.copy(own_file, folder / file)).chmod(mode)
        said = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)
        assert said == "shut.game is read-only.\n"
        assert (folder / "open.game").read_text() == "new"
        assert (folder / "shut.game").read_text() == own_file.read_text()


def test_a_save_waits_for_a_poll_that_has_the_file_open(own_file, monkeypatch):
    """Windows refuses to replace a file while it is open."""
    file, read = rulefile.RuleFile(str(own_file)), rulefile._bytes
    version, is_open, may_close = file.read().version, threading.Event(), threading.Event()

    def slowly(path):
        if not is_open.is_set():
            is_open.set()
            may_close.wait(60)
        return read(path)

    monkeypatch.setattr(rulefile, "_bytes", slowly)
    with ThreadPoolExecutor() as threads:
        threads.submit(file.read)
        assert is_open.wait(60)
        saving = threads.submit(file.save, "new", version)
        has_waited = not wait([saving], timeout=0.3).done
        may_close.set()
    assert has_waited
    assert own_file.read_text() == "new"


def test_the_store_keeps_the_latest_entries_of_each_kind_and_file(database, own_file):
    store, most = EntryStore(database, own_file), limits.STUDIO_KEPT.value
    store.keep({"id": "tab", "kind": "sitting", "time": 2})
    store.keep({"id": "tab", "kind": "sitting", "time": 1})  # an earlier request, overtaken
    for time in range(10, 10 + most + 1):
        store.keep({"id": str(time), "kind": "game", "time": time})
    assert sorted(entry["time"] for entry in store.entries()) == [2, *range(11, 11 + most)]
    assert EntryStore(database, own_file.with_name("other.game")).entries() == []


def test_nothing_is_written_into_the_package(launch, own_file, monkeypatch):
    monkeypatch.setattr(rulefile, "_PACKAGE", own_file.parent.resolve())
    assert launch(own_file).call("save", version=None)["status"] == 403
    assert list(own_file.parent.iterdir()) == [own_file]


def test_a_change_to_a_parent_shows(launch, own_file):
    child = own_file.with_name("child.game")
    child.write_text("extends: corridor.game\n")
    studio = launch(child)
    assert studio.call("view")["game"]["name"] == "Corridor"
    before = studio.call("file")["parents"]
    own_file.write_text(own_file.read_text().replace("Corridor", "Hall"))
    assert studio.call("file")["parents"] != before
    assert studio.call("view")["game"]["name"] == "Hall"


def test_settings_that_an_edit_has_outdated_are_dropped(launch, own_file):
    settings = {"players": 3, "options": {"length": "6", "gone": "1"}, "first": "green"}
    studio = launch(own_file)
    kept = studio.call("view", settings=settings)["settings"]
    assert kept == {"players": None, "options": {"length": "6"}, "first": None}
    assert "error" in studio.call("allows", settings=kept | {"options": {"length": "99"}})


def test_places_are_counted_as_javascript_counts(launch, own_file):
    studio = launch(own_file)
    text = "# \U0001f3b2\n" + studio.text.replace("runner and goal", "runner and gaol")
    (problem,) = studio.call("check", text=text)["problems"]
    assert problem["from"] == text.index("gaol") + 1
    assert studio.call("hover", text=text, offset=text.index("my runner and") + 5)["title"]


def test_a_record_by_other_rules_brings_them_along(launch, own_file):
    studio = launch(own_file)
    record = studio.call("record", moves=["walk a1 b1"], seed=str(2**64 - 1))["record"]
    opened = studio.call("open", record=record)
    assert (opened["moves"], opened["seed"], opened["same"]) == (
        ["walk a1 b1"],
        str(2**64 - 1),
        True,
    )
    by_hand = {key: held for key, held in json.loads(record).items() if key != "checksums"}
    assert studio.call("open", record=json.dumps(by_hand | {"seed": -1}))["seed"] == str(2**64 - 1)
    edited = studio.text.replace("+ 2", "+ 3")
    assert "+ 2" in studio.call("open", record=record, text=edited)["rules"]
    assert "not a record" in studio.call("open", record=json.dumps([]))["error"]


def test_the_command_prints_an_address_that_answers(own_file):
    command = [sys.executable, "-m", "rulerun", "studio", str(own_file), "--no-browser"]
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE, text=True) as studio:
        try:
            with build_opener(ProxyHandler({})).open(studio.stdout.readline().strip()) as page:
                assert b"rulerun studio" in page.read()
        finally:
            studio.terminate()


def test_the_command_explains_what_stops_it(launch, own_file, capsys):
    assert run(["studio", "missing.game"]) == 2
    assert run(["studio", str(own_file), "--set", "length=99"]) != 0
    assert run(["studio", str(own_file), "--port", str(launch(own_file).port)]) == 2
    assert "address already in use" in capsys.readouterr().err


def test_export_gives_a_page_of_the_text_that_is_sent(launch, own_file):
    studio = launch(own_file)
    page = studio.call("export", text=studio.text.replace("Corridor", "Passage"))["page"]
    assert "<title>Passage</title>" in page
