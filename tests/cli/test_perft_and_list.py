import threading

import pytest

from rulerun import shipped
from rulerun.engine import patience
from tests.cli.commands import rulerun

# From an independent model of the game. A turn of it is two moves.
SPUTNIK = [3, 42, 126, 2097]


def perft(flags):
    return rulerun(f"perft sputnik --first red --format json {flags}").json


@pytest.mark.parametrize("engine", ["reference", "native"])
def test_moves_and_turns_are_counted_and_divided(engine):
    assert perft(f"--depth 4 --engine {engine}") == {"counts": SPUTNIK, "engine": engine}
    assert perft(f"--depth 2 --turns --engine {engine}")["counts"] == SPUTNIK[1::2]
    for flags in ("--depth 4", "--depth 2 --turns"):
        divided = perft(f"{flags} --divide --engine {engine}")
        assert divided["counts"][-1] == sum(divided["divide"].values()) == SPUTNIK[-1]
        assert divided["divide"].keys() == {"fly a4", "fly b4", "fly b5"}
        assert divided["divide"]["fly a4"] == divided["divide"]["fly b5"]  # mirror images
    assert set(perft(f"--depth 1 --divide --engine {engine}")["divide"].values()) == {1}


def test_only_deep_counts_are_worth_a_compile(monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", 0.5)
    assert perft("--depth 3")["engine"] == "reference"
    assert perft("--depth 8") == {
        "counts": [*SPUTNIK, 9345, 152619, 672363, 10792049],
        "engine": "native",
    }


def test_counts_start_after_the_moves_given():
    done = rulerun("perft tic-tac-toe --moves 'b2, a1' --depth 2")
    assert done.out == "1  7\n2  42\n"


def test_a_turn_without_end_is_refused():
    done = rulerun("perft totolospi --turns --depth 1")
    assert done.status == 1
    assert "for ever" in done.err


def test_every_shipped_game_is_listed():
    rows = {line.split()[0]: line.split()[1] for line in rulerun("list").out.splitlines()[1:]}
    assert rows.keys() == {path.stem for path in shipped.RULES.rglob("*.game")}
    assert (rows["sputnik"], rows["totolospi"], rows["hex"]) == ("2-6", "2,4,6,8", "2")


def test_a_game_s_options_are_listed():
    text = rulerun("list totolospi").out
    assert "--set sections=8  (2..40)" in text
    assert "--set exact_finish=false  (true, false)" in text
    assert "--set goal=first  (first, all)" in text
    assert rulerun("list totolospi --format json").json["players"] == [2, 4, 6, 8]


def test_auto_counts_with_the_reference_engine_where_lines_of_play_meet(tmp_path, monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", 0)
    path = tmp_path / "same.game"
    path.write_text("language: 1\nname: A\nplayers: [a]\nturn: {go: {say: {choose: n in 1..10}}}")
    before = set(threading.enumerate())
    done = rulerun(f"perft '{path}' --depth 30 --divide --format json").json
    assert (done["engine"], done["counts"]) == ("reference", [10**n for n in range(1, 31)])
    for loser in set(threading.enumerate()) - before:
        loser.join(60)
        assert not loser.is_alive()


def test_auto_counts_with_the_native_engine_where_they_do_not(tmp_path, monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", 0)
    path = tmp_path / "digits.game"
    path.write_text(
        "language: 1\nname: A\nplayers: [a]\nvariables: {x: {start: 0, range: 0..99999999}}\n"
        "turn: {go: {say: {choose: n in 0..9, do: set x to 10 * x + n}}}"
    )
    done = rulerun(f"perft '{path}' --depth 8 --format json").json
    assert (done["engine"], done["counts"]) == ("native", [10**n for n in range(1, 9)])
