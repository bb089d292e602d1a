"""Exported pages, opened from a disk in a browser that has no network."""

import pytest

from tests.cli.commands import rulerun
from tests.studio.conftest import browser, own_file  # noqa: F401
from tests.studio.visitor import Visitor


@pytest.fixture
def export(tmp_path):
    def write(game, flags="", name="game.html"):
        done = rulerun(f"export '{game}' {flags} --output '{tmp_path / name}'")
        assert done.status == 0, done.err
        return (tmp_path / name).as_uri()

    return write


@pytest.fixture
def device(browser):  # noqa: F811
    """Opens an address on a phone of its own. An error in the console fails the test."""
    visitors = []

    def open(address, motion="reduce"):
        context = browser.new_context(
            viewport={"width": 390, "height": 780},
            has_touch=True,
            offline=True,
            reduced_motion=motion,
        )
        visitors.append(Visitor(context.new_page(), origins=("file:", "data:")))
        visitors[-1].page.goto(address)
        visitors[-1].page.wait_for_selector(
            "body:not(.waiting) :is(#board svg, #cards svg, main img)"
        )
        return visitors[-1]

    yield open
    for visitor in visitors:
        visitor.page.context.close()
    assert [complaint for visitor in visitors for complaint in visitor.complaints] == []
