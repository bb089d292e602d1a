"""A whole game on an exported page, in Firefox."""

import os

import pytest

from tests.studio.firefox import firefox
from tests.studio.test_firefox import PROGRAM


@pytest.mark.skipif(
    not PROGRAM and not os.environ.get("RULERUN_NEEDS_FIREFOX"), reason="there is no firefox-esr"
)
def test_play_a_bot_reload_and_open_a_link(export, tmp_path_factory):
    assert PROGRAM, "install firefox-esr"
    address = export("tic-tac-toe")
    with firefox(PROGRAM, tmp_path_factory.mktemp("profile")) as tab:
        tab.do("browsingContext.navigate", url=address, wait="complete")
        tab.expect("body:not(.waiting)")
        tab.evaluate("document.querySelector('#seats li:last-child select').focus()")
        tab.type("H")
        tab.click(".cell[data-key=a1]")
        tab.expect("#history li:nth-child(2)", "place b2")
        tab.click(".cell[data-key=b2]")
        tab.expect("#message", "that cell is taken")
        tab.click("#share")
        tab.expect("#sharing[open]")
        link = tab.evaluate("document.querySelector('#link').value")

        tab.do("browsingContext.reload", wait="complete")
        tab.click("body:not(.waiting) .cell.target[data-key=a2]")
        tab.expect("#history li:nth-child(4)", "place a3")
        tab.click(".cell.target[data-key=c3]")
        tab.expect("#turn", "o wins")
        tab.do("browsingContext.navigate", url=link, wait="complete")
        tab.expect("#moment", "A game of 6 moves was set aside when a link was opened")
        tab.expect("#turn", "x to place")
        assert tab.errors == []
