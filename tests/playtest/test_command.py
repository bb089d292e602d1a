import csv
import io
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import rulerun as library
from rulerun.cli import simulate_progress
from tests.cli.commands import rulerun
from tests.playtest import runs

TOSS = shlex.quote(runs.TOSS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_json_has_the_fixed_keys():
    # With odds of 4 the first throw wins.
    done = rulerun(f"simulate {TOSS} --games 50 --set odds=4 --engine native --format json")
    expected = {
        "games": 50,
        "wins": {"ann": 50, "bob": 0},
        "draws": 0,
        "unfinished": 0,
        "mean_moves": 1,
        "engine": "native",
    }
    assert done.json.items() >= expected.items()
    assert done.json["seconds"] > 0
    assert (done.status, done.err) == (0, f"seed {done.json['seed']}\n")


def test_text_has_the_tables_and_states_its_sample():
    done = rulerun(f"simulate {TOSS} --games 500 --set odds=4 --sample 20 --seed 1")
    rows = [line.split() for line in done.out.splitlines()]
    assert done.out.startswith("toss odds=4: 500 games, random in every seat, seed 1\n")
    assert ["ann", "500", "100.0%", "99.2%", "to", "100.0%"] in rows  # 500 / 503.84
    assert "from the first 20 games" in done.out
    assert "toss.game:14  if pips <= odds and not reversed then me wins" in done.out


def test_a_sweep_row_equals_that_variant_run_alone():
    flags = "--games 2000 --seed 3 --format json"
    swept = rulerun(f"simulate {TOSS} --sweep players=2,3 --sweep odds=1,2 {flags}").json
    alone = rulerun(f"simulate {TOSS} --players 3 --set odds=2 {flags}").json
    assert swept["results"][3]["label"] == swept["comparison"]["labels"][3] == "players=3 odds=2"
    assert swept["results"][3]["wins"] == alone["wins"]


def test_a_wide_table_is_split_to_fit_and_marks_differences():
    done = rulerun(f"simulate {TOSS} --sweep odds=1..3 --sweep tint --games 1000 --seed 1")
    assert max(map(len, done.out.splitlines())) <= 100
    moves = "".join(line for line in done.out.splitlines() if line.startswith("mean moves"))
    assert (moves.count("±"), moves.count("*")) == (9, 6)


def test_csv_has_a_row_for_each_file_and_no_formula(folder):
    names = ["=cmd(1).game", "@sum.game", "a;+b.game", "-1, 2.game"]
    for name in names:
        shutil.copy(runs.TOSS, folder / name)
    files = shlex.join(f"./{name}" for name in names)
    done = rulerun(f"simulate {files} --games 30 --set odds=4 --seed 1 --format csv")
    rows = list(csv.DictReader(io.StringIO(done.out)))
    assert [row["label"] for row in rows] == ["'=cmd(1)", "'@sum", "a;'+b", "'-1, 2"]
    assert {(row["games"], row["wins:ann"], row["wins_share:bob"]) for row in rows} == {
        ("30", "30", "0.0")
    }


def test_a_saved_game_replays():
    flags = "--games 3000 --seed 1 --format json"
    report = rulerun(f"simulate tic-tac-toe {flags} --save short.json --which shortest").json
    assert len(rulerun("replay short.json --format json").json["moves"]) == 5
    assert report["lengths"]["shortest"] == 5
    rulerun(f"simulate tic-tac-toe {flags} --save drawn.json --which drawn")
    assert library.read_record("drawn.json").result.status == "drawn"
    done = rulerun(f"simulate tic-tac-toe {flags} --save none.json --which unfinished")
    assert (done.status, os.path.exists("none.json")) == (0, False)
    assert "none of the 3,000 games was unfinished" in done.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--games 0", "--games"),
        ("--agents human", "name a bot"),
        ("--agents nowhere:bot", "no module"),
        ("--sweep colour=a", "no option `colour`"),
        ("--sweep odds=1,2 --set odds=3", "given twice"),
        ("--sweep odds=1,2 --save a.json", "one variant"),
        ("--which longest", "--save"),
        ("--save a.json --which best", "longest"),
        ("--save a.json --which 10 --games 10", "from 0"),
        ("--save a --report a", "the same file"),
        ("--report ''", "name of a file"),
        ("--report kept.html", "already exists"),
        ("--report missing/a.html", "no folder"),
    ],
)
def test_wrong_usage(folder, flags, cause):
    (folder / "kept.html").write_text("mine")
    done = rulerun(
        f"simulate tic-tac-toe {flags}" if "bot" in flags else f"simulate {TOSS} {flags}"
    )
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    def chart_texts(self):
        for address in self.addresses:
            kind, content = address.split(",")
            assert kind == "data:image/svg+xml;base64"
            yield from ElementTree.fromstring(b64decode(content)).itertext()


def test_the_report_stands_alone_and_keeps_names_as_text(folder):
    name = "<script>alert(1)</script>"
    (folder / "$a_{$ & 囲碁.game").write_text(f"extends: tic-tac-toe\nname: {json.dumps(name)}\n")
    flags = "--games 400 --seed 1 --report page.html --format json"
    done = rulerun(f"simulate tic-tac-toe '$a_{{$ & 囲碁.game' {flags}")
    assert done.status == 0, done.err
    page, result = Page(folder / "page.html"), done.json["results"][0]
    assert not {"script", "link"} & set(page.tags)
    assert "<script>alert(1)</script>" in page.text
    assert {"$a_{$ & 囲碁", f"{result['wins']['x'] / 400:.1%}"} <= set(page.chart_texts())
    assert f"b2 ({result['sample']['cells']['b2']})" in page.text
    assert all(sentence.replace("`", "") in page.text for sentence in result["findings"])


def test_a_game_that_chooses_no_cell_has_a_heat_map_of_changes(folder):
    # With one seed in one pit, the only move empties that pit and ends the game.
    flags = "--set pits=1 --set seeds=1 --games 7 --report page.html"
    assert rulerun(f"simulate kalah {flags}").status == 0
    assert "From never (palest) to 7 times in 7 games" in Page(folder / "page.html").text


@pytest.fixture
def ctrl_c(monkeypatch):
    """Presses it as soon as some game of the variant `odds=0` is complete."""
    show = simulate_progress.ProgressDisplay._show

    def show_and_press(run, label, done, total):
        show(run, label, done, total)
        if label in ("toss", "odds=0") and done % 100_000 and not run.cancel.is_set():
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(simulate_progress.ProgressDisplay, "_show", show_and_press)


def test_ctrl_c_prints_what_is_complete(ctrl_c, folder):
    before = signal.getsignal(signal.SIGINT)
    done = rulerun(f"simulate {TOSS} --games 100000 --set odds=0 --sample 0 --seed 1")
    assert done.status == 130
    assert "PARTIAL" in done.out
    assert signal.getsignal(signal.SIGINT) is before


def test_ctrl_c_keeps_the_variants_before_it(ctrl_c):
    done = rulerun(f"simulate {TOSS} --games 100000 --sweep odds=4,0,1 --sample 0 --format json")
    assert (done.status, done.json["partial"]) == (130, True)
    whole, cut = done.json["results"]
    assert (whole["games"], whole["partial"], cut["partial"]) == (100_000, False, True)
    assert 0 < cut["games"] == cut["unfinished"] < 100_000


def test_a_terminal_gets_a_progress_bar_and_a_pipe_gets_lines(monkeypatch, capsys):
    monkeypatch.setattr(simulate_progress, "_QUIET", 0)
    monkeypatch.setattr(simulate_progress, "_LOG_EVERY", 0)
    monkeypatch.setenv("TERM", "xterm")
    shown = []
    for is_terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=is_terminal: answer)
        with simulate_progress.ProgressDisplay(2) as run, run.variant(1, "[red]a") as progress:
            progress(500, 1000)
        shown.append(capsys.readouterr().err)
    assert shown[0] == "played 1,500 of 2,000 games\n"
    assert "[red]a" in shown[1]
    assert "1,500 of 2,000 games" in shown[1]


def test_random_play_loads_no_heavy_library():
    script = (
        "import sys; from rulerun.cli import run; run(['simulate', 'sputnik', '--games', '2']);"
        "print(sorted({'llvmlite', 'matplotlib', 'distributed'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]"


def test_an_agent_in_several_seats_is_shown_as_such():
    agents = "tests.playtest.bots:first_move,random,random"
    out = rulerun(f"simulate sputnik --players 3 --agents {agents} --games 3 --seed 1").out
    assert "random, in any of 2 seats" in out


def test_a_bots_fault_comes_with_the_moves_that_led_to_it():
    agents = "tests.playtest.bots:first_move,tests.playtest.bots:cheat"
    err = rulerun(f"simulate tic-tac-toe --agents {agents} --games 1 --seed 1").err
    assert "(in game 0, after: place a1)" in err
