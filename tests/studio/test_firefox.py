"""The studio's main path, in Firefox."""

import json
import os
import shutil

import pytest

from tests.studio.firefox import eventually, firefox

PROGRAM = shutil.which("firefox-esr")
CONTROL, END = "\ue009", "\ue010"  # as WebDriver numbers the keys


@pytest.mark.skipif(
    not PROGRAM and not os.environ.get("RULERUN_NEEDS_FIREFOX"), reason="there is no firefox-esr"
)
def test_play_edit_reload_playtest_and_save(launch, own_file, tmp_path_factory):
    assert PROGRAM, "install firefox-esr"
    studio = launch(own_file)
    with firefox(PROGRAM, tmp_path_factory.mktemp("profile")) as tab:
        tab.do("browsingContext.navigate", url=studio.studio.address, wait="complete")
        tab.click(".cell[data-key=e1]")
        tab.expect("#message", "that is too far")
        tab.evaluate("document.querySelector('#seats li:last-child select').focus()")
        tab.type("R")  # random moves, which need no compiler
        eventually(lambda: "random" in json.dumps(studio.call("kept")), "the seat to be kept")
        tab.click(".cell[data-key=c1]")
        tab.expect("#history li:nth-child(2)", "walk a2")

        tab.click("#editor .cm-line:nth-child(2)")
        tab.type(f"{END} 2")
        tab.expect("#name", "Corridor 2")
        tab.do("browsingContext.reload", wait="complete")
        tab.expect("#name", "Corridor 2")
        tab.expect("#history li:nth-child(2)", "walk a2")

        tab.click("#restart")
        tab.expect("#moment", "A game of 2 moves was set aside")
        tab.click("#moment button")
        tab.click(".cell.target[data-key=e1]")
        tab.expect("#turn", "blue wins")

        tab.click("#open-playtest")
        tab.expect("#findings table", "blue wins")
        tab.type("s", holding=CONTROL)
        tab.expect("#file-state", "Saved")
        assert tab.errors == []
    assert own_file.read_text() == studio.text.replace("Corridor", "Corridor 2")
