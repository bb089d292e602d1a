"""What all commands share: finding the command, errors, exit statuses and streams."""

import os
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from rulerun import limits, shipped
from rulerun.cli import COMMANDS
from tests.cli.commands import rulerun

PROGRAM = [sys.executable, "-m", "rulerun"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_version_is_the_distribution_s():
    assert rulerun("--version").out == f"rulerun {version('rulerun')}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_has_help(name):
    assert f"\n  {name} " in rulerun("").out
    done = rulerun(f"help {name}")
    assert (done.status, done.out.split()[:3]) == (0, ["Usage:", "rulerun", name])


def test_a_game_alone_is_played():
    played = rulerun("play totolospi --seed 3")
    assert "Result: " in played.out
    assert rulerun("totolospi --seed 3") == rulerun("--seed 3 totolospi") == played


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("chekc a.game", "did you mean `check`?"),
        ("sputnk", "did you mean `sputnik`?"),
        ("no/such.game", "no/such.game: no such file or shipped game"),
        ("play", "name a game"),
        ("play .", "error: .: "),
        ("replay gone.json", "gone.json: no such file"),
        ("sputnik --set rescue", "option=value"),
        ("sputnik --players two", "--players"),
        ("sputnik --seed -1", "--seed"),
        ("sputnik --agents randon", "did you mean `random`?"),
        ("sputnik --agents random,random,random", "3 agents are named for 2 seats"),
        (f"sputnik --move-limit {limits.MOVE_LIMIT.value + 1}", "--move-limit"),
        ("sputnik --save no/such.json", "there is no folder no"),
        ("sputnik --save ''", "is a folder"),
        ("perft sputnik", "--depth"),
        (f"perft sputnik --depth {limits.PERFT_DEPTH.value + 1}", "--depth"),
    ],
)
def test_wrong_usage_exits_with_2(line, words):
    done = rulerun(line)
    assert (done.status, done.out) == (2, "")
    assert words in done.err


@pytest.mark.parametrize(
    ("flags", "key"),
    [("--players 7", "count:"), ("--set rescue=often", "rescue"), ("--set rescu=never", "")],
)
def test_a_wrong_setting_is_shown_in_the_rule_file(flags, key):
    done = rulerun(f"sputnik {flags}")
    line = int(re.search(r"sputnik\.game:(\d+):", done.err)[1])
    rules = shipped.games()["sputnik"].read_text(encoding="utf-8").splitlines()
    assert done.status == 1
    assert any(key in text for text in rules[max(line - 4, 0) : line])


def test_an_error_under_json_is_one_document_too(tmp_path):
    (tmp_path / "bad.game").write_text("extends: sputnik\nnmae: Mine\n")
    done = rulerun("bad.game --format json")
    assert done.status == 1
    assert [(d["file"], d["line"]) for d in done.json["diagnostics"]] == [("bad.game", 2)]
    assert "gone.game" in rulerun("gone.game --format=json").json["error"]


def test_a_reader_that_leaves_causes_no_complaint():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, "sputnik"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_any_name_prints_in_an_ascii_locale(tmp_path):
    (tmp_path / "a.game").write_text('extends: totolospi\nname: "Závod"\n', encoding="utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*PROGRAM, "a.game"], env=environment, capture_output=True, check=True)
    assert done.stdout.startswith(rb"Z\xe1vod")


def test_control_characters_do_not_reach_the_terminal():
    done = rulerun("sputnik --moves '\x1b[2J'")
    assert "[2J" in done.err
    assert "\x1b" not in done.err + rulerun("\x1b[2J.game").err


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("--help", {"lark", "yaml", "jsonschema", "rich", "numpy", "llvmlite"}),
        ("sputnik", {"numpy", "llvmlite", "prompt_toolkit", "rich.console"}),
    ],
)
def test_a_command_loads_only_what_it_needs(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "rulerun", arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & unwanted


@pytest.mark.parametrize("command", ["play", "simulate", "studio", "solve", "rulebook", "list"])
def test_every_command_suggests_the_game_that_was_meant(command):
    done = rulerun(f"{command} sputnk")
    assert done.status == 2
    assert "did you mean `sputnik`?" in done.err


def test_a_new_file_needs_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert rulerun("new ''").status == 2
    assert not list(tmp_path.iterdir())


def test_a_name_that_no_file_can_have_does_not_end_the_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = rulerun("tic-tac-toe --agents human", "a1\nb1\nsave a\0b\na2\nb2\na3\n")
    assert "Not saved" in done.out
    assert "x wins" in done.out
