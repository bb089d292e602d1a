"""The studio takes and gives the text of a position, and sets one up by hand."""

import json

from playwright.sync_api import expect

import rulerun
from rulerun.play import records
from rulerun.verify import check_file

START = "o to move; x mark on a1 b1; o mark on b2"
SETTINGS = {"players": None, "options": {}, "first": None, "position": START}


def test_a_game_from_a_position_is_kept_as_a_record_and_as_a_test(launch, tmp_path):
    studio = launch("tic-tac-toe")
    here = {"settings": SETTINGS, "moves": ["place c3", "place c1"]}
    assert studio.call("view", **here)["position"]["ending"]["text"] == "x wins"
    assert studio.call("view", moves=here["moves"])["position"]["ending"] is None

    record = studio.call("record", **here)["record"]
    assert records.loads(record).states[0] == rulerun.load("tic-tac-toe").start(START)
    assert studio.call("open", record=record)["settings"]["position"] == START

    path = tmp_path / "pinned.game"
    path.write_text(studio.call("pin", **here)["text"], encoding="utf-8")
    assert json.dumps(START) in path.read_text(encoding="utf-8")
    assert not check_file(path).diagnostics


def test_a_position_that_an_edit_forbids_leaves_the_usual_start_on_the_table(launch):
    studio = launch("tic-tac-toe")
    view = studio.call("view", text=studio.text.replace("mark", "stone"), settings=SETTINGS)
    assert "no piece is called `x mark`" in view["stop"]
    assert "position" not in view["settings"]


def test_changes_by_hand(launch):
    studio = launch("tak")

    def after(position, **change):
        return studio.call("arrange", position=position, change=change)

    one = "white to move; white flat on a1"
    black = {"cell": "a1", "piece": "black flat"}
    assert after(one, **black, on_top=True)["draft"] == f"{one}; black flat on a1"
    assert after(one, **black, on_top=False)["draft"] == "white to move; black flat on a1"
    assert after(one, cell="a1", piece="white flat", on_top=False)["draft"] == "white to move"
    assert after(one, cell="a1", piece=None, on_top=True)["draft"] == "white to move"
    assert after("over; winners: black; ending: 1", mover="black")["draft"] == "black to move"
    assert "no cell is called `z9`" in after(one, cell="z9")["error"]


def test_a_position_is_set_up_by_hand_and_pasted(launch, visit):
    studio = visit(launch("reversi"))
    studio.seat("white")
    studio.press("Position")
    text, empty = studio["#position-text"], "-" * 60
    expect(text).to_have_value(f"{'-' * 27}OX------XO{'-' * 27} X")

    studio.press("Clear the board")
    for piece, cells in ("white disc", ["a1", "d1"]), ("black disc", ["b1"]):
        studio.press(piece)
        for cell in cells:
            studio[f"#position .spot[data-key={cell}]"].click()
    studio["#position select"].select_option("white")
    expect(text).to_have_value(f"OX-O{empty} O")
    studio.press("Play from here")
    studio.expect_targets("c1")

    studio.press("Position")
    text.fill("XO- X")
    studio.press("Play from here")
    expect(studio["#position-message"]).to_contain_text("3 cells, not 64")
    text.fill(f"XOO-{empty} X")
    studio.press("Play from here")
    studio.expect_targets("d1")

    studio.page.reload()
    studio.expect_targets("d1")
    studio.press("Position")
    studio.press("Use the usual start")
    studio.expect_targets("d3", "c4", "f5", "e6")
