"""The page for a table test."""

import re
from html.parser import HTMLParser

import pytest

import rulerun
from rulerun.cli import run
from rulerun.rulebook import rulebook
from tests.shipped_games import every_game, load


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self._words, self.sheets = set(), [], []
        self.feed(html)
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        found = dict(attributes)
        if found.get("aria-label") == "The board":
            size = [float(found[side].removesuffix("mm")) for side in ("width", "height")]
            self.sheets.append((*size, *map(float, found["viewbox"].split())))

    def handle_data(self, data):
        self._words.append(data)


@every_game
def test_every_shipped_game_fits_on_paper(name):
    game = load(name)
    page = Page(rulebook(game))
    assert " ".join(game.about.split()) in page.text
    assert bool(page.sheets) == bool(game._program.board.cells)
    # A4 is 210 mm wide and US Letter 279 mm high; the margins take 24 mm.
    assert all(width <= 186 and height <= 255 for width, height, *_ in page.sheets)


def test_it_tells_what_must_be_done_and_what_scores(tmp_path):
    must = "turn: {play: {place: {about: null, must: lowest count(empty)}}}"
    (tmp_path / "a.game").write_text(f"extends: tic-tac-toe\nscore: count(empty)\n{must}\n")
    text = Page(rulebook(rulerun.load(tmp_path / "a.game"))).text
    assert "must: lowest count(empty)" in text
    assert "each player in turn: count(empty)" in text


def test_it_gives_the_options_in_force_the_set_up_and_the_authors_words():
    text = Page(rulebook(rulerun.load("sputnik", players=3, options={"rescue": "anytime"}))).text
    assert "red, blue, green" in text
    assert "rescue anytime When the pad may rescue its rocket." in text
    assert "galaxy 37 on the board at the start" in text  # 40 tiles, three of them pads
    assert "Move your rocket to a neighbouring galaxy or pad" in text
    assert "only a blocked rocket can be rescued" not in text


def test_an_action_that_the_options_rule_out_is_left_out():
    def tells_of_swapping(swap):
        return (
            "Swap." in Page(rulebook(rulerun.load("hex", options={"swap": swap, "size": 3}))).text
        )

    assert tells_of_swapping(True)
    assert not tells_of_swapping(False)


def test_a_wide_board_lies_on_its_side_if_that_saves_a_sheet():
    page = Page(rulebook(rulerun.load("ur")))
    ((width, height, *_),) = page.sheets
    assert height > 2 * width
    assert "rosette 5 cells of the board" in page.text


def test_a_large_board_is_spread_over_sheets_at_its_true_size():
    sheets = Page(rulebook(rulerun.load("amazons"), cell_size=40)).sheets
    assert len(sheets) == 6  # ten cells and a rim are 432 mm each way: three across, two down
    for width, height, _, _, across, down in sheets:
        assert (width, height) == pytest.approx((0.4 * across, 0.4 * down), abs=0.1)
    assert sheets[1][2] == pytest.approx(sheets[0][2] + sheets[0][4], abs=0.1)


def test_the_command_writes_once_and_keeps_text_as_text(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    markup = "<script>é</script><img src=x>"
    rules = f"extends: pig\nname: '{markup}'\nturn: {{decision: {{hold: {{about: '{markup}'}}}}}}\n"
    (tmp_path / "odd.game").write_text(rules, encoding="utf-8")
    assert run(["rulebook", "odd.game"]) == 0
    written = (tmp_path / "odd-rulebook.html").read_text(encoding="utf-8")
    page = Page(written)
    assert page.text.count(markup) == 3
    assert not page.tags & {"script", "img", "link"}
    assert not re.search(r"(src|href)=\"http", written)

    assert run(["rulebook", "odd.game"]) == 2
    assert run(["rulebook", "odd.game", "--force"]) == 0
    capsys.readouterr()
    assert run(["rulebook", "odd.game", "--output", "-"]) == 0
    assert Page(capsys.readouterr().out).text == page.text
