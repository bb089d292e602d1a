"""No click, reload, second tab or restart loses a game or a text."""

import json
import re

from playwright.sync_api import expect

import rulerun
from rulerun.play import records
from rulerun.play.match import Match

OPENING = ("a1 b1", "a2 b2", "b1 c1", "b2 c2")
WALKS = [f"walk {move}" for move in OPENING]


def renamed(studio, name):
    """Gives the small game another name in the editor, and returns that text."""
    text = studio.launch.text.replace("Corridor", name)
    studio.rewrite(text)
    expect(studio["#name"]).to_have_text(name)
    return text


def open_record(studio, game, moves):
    match = Match(game, seed=5)
    match.play_all(moves)
    record = {"name": "r.json", "mimeType": "text/plain", "buffer": records.dumps(match).encode()}
    studio["#record-file"].set_input_files(record)


def test_one_step_brings_back_a_game_that_was_replaced(corridor):
    corridor.walk(*OPENING[:2])
    corridor.set("length", "7")
    corridor.expect_moves(0)
    corridor.press("Undo")
    corridor.expect_moves(2)
    expect(corridor[".cell"]).to_have_count(10)

    corridor.press("New game")
    expect(corridor["#moment"]).to_contain_text("A game of 2 moves was set aside")
    corridor.press("Bring it back")
    corridor.expect_moves(2)

    open_record(corridor, rulerun.load("tic-tac-toe"), "b2")
    expect(corridor["#notice"]).to_contain_text("This is a game of Tic-tac-toe")
    corridor.press("Replay it by mine")
    corridor.expect_moves(0)
    corridor.press("Undo")
    corridor.expect_moves(2)
    assert corridor.moves() == WALKS[:2]


def test_later_moves_outlive_undo_and_another_line(corridor):
    corridor.walk(*OPENING)
    corridor["#history button"].nth(1).click()
    expect(corridor["#moment"]).to_contain_text("an earlier position, after move 2 of 4")
    corridor.press("Undo")
    corridor.expect_moves(1)
    corridor.press("Redo")
    corridor.expect_moves(4)

    corridor.press("Undo")
    corridor.expect_moves(3)
    corridor.press("Undo")
    corridor.expect_moves(2)
    corridor.walk("b1 d1", "b2 c2")
    expect(corridor["#moment"]).to_be_hidden()
    corridor.page.reload()
    corridor.bring_back("another way at move 3")
    expect(corridor["#history .move"]).to_have_text(WALKS)

    corridor.seat("pink", "Random")
    corridor["#history button"].first.click()
    corridor.press("Play on from here")
    corridor.expect_moves(2)
    corridor.press("Bring it back")
    expect(corridor["#history .move"]).to_have_text(WALKS)


def test_a_game_that_an_edit_cuts_short_keeps_its_rules_and_settings(corridor):
    corridor.set("length", "9")
    expect(corridor[".cell"]).to_have_count(18)
    corridor.walk("a1 c1", "a2 c2", "c1 e1", "c2 e2")
    corridor.rewrite(corridor.launch.text.replace("4..9", "4..6"))
    expect(corridor["#moment"]).to_contain_text("allow 3 of the game's 4 moves")
    corridor.press("Restore its rules")
    corridor.expect_moves(4)
    expect(corridor[".cell"]).to_have_count(18)


def test_each_tab_keeps_its_own_text_and_game(corridor, visit):
    second = visit(corridor.launch)
    renamed(corridor, "First")
    corridor.walk("a1 b1")
    second["#editor .cm-content"].press("x")
    second["#editor .cm-content"].press("ControlOrMeta+z")
    expect(second["#file-state"]).to_have_text("Saved")
    renamed(second, "Second")
    for studio, name, moves in ((corridor, "First", 1), (second, "Second", 0)):
        studio.page.reload()
        expect(studio["#name"]).to_have_text(name)
        expect(studio["#file-state"]).to_have_text("Unsaved changes")
        studio.expect_moves(moves)

    # A duplicated tab starts with the other's session storage, and must still part from it.
    with corridor.page.context.expect_page() as opened:
        corridor.page.evaluate("void open(location.href)")
    expect(opened.value.locator("#name")).to_have_text("First")
    opened.value.get_by_role("button", name="New game").click()
    expect(opened.value.locator("#history li")).to_have_count(0)
    opened.value.close()
    corridor.page.reload()
    corridor.expect_moves(1)

    corridor.bring_back("line 2 is “name: Second”")
    expect(corridor["#name"]).to_have_text("Second")


def test_a_restart_brings_back_game_and_text_and_wakes_the_old_tab(corridor, visit, own_file):
    corridor.expects_refusals = True
    corridor.walk("a1 b1")
    corridor.launch.stop()
    text = corridor.launch.text.replace("Corridor", "Offline")
    corridor.rewrite(text)
    expect(corridor["#stale"]).to_contain_text("the studio is not answering")

    again = visit(own_file, port=corridor.launch.port)
    for studio in (again, corridor):
        expect(studio["#name"]).to_have_text("Offline")
        expect(studio["#notice"]).to_be_hidden()
        studio.expect_moves(1)
    corridor.press("Save")
    expect(corridor["#file-state"]).to_have_text("Saved")
    assert own_file.read_text() == text


def test_an_old_tab_never_saves_into_another_file(corridor, visit, own_file):
    corridor.expects_refusals = True
    renamed(corridor, "Mine")
    other = own_file.with_name("other.game")
    other.write_bytes(before := own_file.read_bytes())
    corridor.launch.stop()
    visit(other, port=corridor.launch.port)
    corridor.press("Save")
    expect(corridor["#notice"]).to_contain_text("Not saved. The studio has been started again")
    assert other.read_bytes() == before


def test_a_sitting_is_on_disk_for_any_port_and_yields_to_new_flags(corridor, visit, own_file):
    renamed(corridor, "Kept")
    with corridor.page.expect_response(
        lambda answer: answer.url.endswith("/keep") and "walk a1 b1" in answer.request.post_data
    ):
        corridor.walk("a1 b1")
    elsewhere = visit(own_file, options=(("length", "6"),))
    expect(elsewhere["#name"]).to_have_text("Kept")
    expect(elsewhere.sitter("pink")).to_have_value("person")
    expect(elsewhere[".cell"]).to_have_count(12)
    elsewhere.press("Bring it back")
    elsewhere.expect_moves(1)


def test_the_browser_keeps_the_sitting_when_the_disk_cannot(visit, own_file, database):
    database.write_text("This is no database, and it is not the studio's to replace.")
    studio = visit(own_file)
    studio.expects_refusals = True
    studio.complaints.clear()
    renamed(studio, "Kept")
    expect(studio["#notice"]).to_contain_text("Only this browser is keeping")
    studio.page.reload()
    expect(studio["#name"]).to_have_text("Kept")


def test_drafts_of_the_first_release_are_taken_over(visit, launch, tab):
    running = launch("pig")
    drafts = {
        f"rulerun draft {running.path.with_name(name)}": json.dumps({"text": text, "version": None})
        for name, text in (
            ("my-pig.game", running.text.replace("name: Pig", "name: Hog")),
            ("my-pig-2.game", running.text.replace("name: Pig", "name: Boar")),
        )
    }
    with tab.context.new_page() as earlier:
        earlier.goto(f"http://127.0.0.1:{running.port}/page/icon.svg")
        earlier.evaluate("drafts => void Object.assign(localStorage, drafts)", drafts)
    studio = visit(running)
    expect(studio["#name"]).to_have_text("Hog")
    studio.bring_back("an earlier release")
    expect(studio["#name"]).to_have_text("Boar")


def test_an_opened_record_stays_paused_with_its_seats(visit, own_file):
    studio = visit(own_file)
    open_record(studio, rulerun.load(own_file), WALKS[:1])
    expect(studio["#notice"]).to_contain_text("a bot still has pink")
    studio.page.reload()
    expect(studio["#offers .main"]).to_have_text("Play on from here")
    studio.expect_moves(1)
    open_record(studio, rulerun.load(own_file), WALKS[:3])
    studio.press("Seat people")
    expect(studio.sitter("pink")).to_have_value("person")
    studio.page.reload()
    expect(studio.sitter("pink")).to_have_value("person")
    studio.expect_moves(3)


def test_both_answers_work_when_the_file_turns_latin_1_and_lose_neither_text(corridor, own_file):
    theirs = corridor.launch.text.replace("Corridor", "Allée")
    mine = renamed(corridor, "Mine")
    own_file.write_bytes(theirs.encode("latin-1"))
    corridor.press("Overwrite it with mine")
    expect(corridor["#file-state"]).to_have_text("Saved")
    assert own_file.read_text() == mine
    corridor.bring_back("saved over")
    expect(corridor["#name"]).to_have_text("Allée")

    renamed(corridor, "Unsaved")
    own_file.write_bytes(theirs.encode("latin-1"))
    corridor.press("Load the file")
    expect(corridor["#name"]).to_have_text("Allée")
    expect(corridor["#file-state"]).to_have_text("Not in UTF-8")
    corridor.press("Save")
    expect(corridor["#file-state"]).to_have_text("Saved")
    assert own_file.read_bytes() == theirs.encode()
    corridor.page.reload()
    corridor.bring_back("replaced or cut")
    expect(corridor["#name"]).to_have_text("Unsaved")


def test_a_read_only_file_is_left_and_the_text_can_be_downloaded(corridor, own_file):
    corridor.expects_refusals = True
    mine = renamed(corridor, "Mine")
    own_file.chmod(0o444)
    # With Caps Lock, the key is a capital although Shift is up.
    corridor["body"].dispatch_event("keydown", {"key": "S", "code": "KeyS", "ctrlKey": True})
    expect(corridor["#notice"]).to_contain_text(re.compile("Not saved.*read-only"))
    with corridor.page.expect_download() as download:
        corridor.press("Download the text")
    assert download.value.path().read_text() == mine
    assert own_file.read_text() == corridor.launch.text
