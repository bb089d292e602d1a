"""Pieces with writing on them, and those that point away from their owner."""

from xml.etree.ElementTree import fromstring

import rulerun
from rulerun.verify import check_file

SVG = "{http://www.w3.org/2000/svg}"


def drawn(name, cell):
    """What is written on a cell's piece, and whether it is upside down."""
    picture = fromstring(rulerun.load(name).start()._repr_svg_())
    [piece] = picture.iterfind(f".//*[@data-piece][@data-cell='{cell}']")
    is_turned = piece.find(".//*[@transform='rotate(180)']") is not None
    return [text.text for text in piece.iter(f"{SVG}text")], is_turned


def test_each_player_may_have_a_text_of_their_own():
    assert [drawn("xiangqi", cell) for cell in ("e1", "e10")] == [(["帥"], False), (["將"], False)]


def test_a_wedge_points_away_from_its_owner():
    assert [drawn("shogi", cell) for cell in ("h2", "b8")] == [(["飛"], False), (["飛"], True)]


def test_a_text_may_be_the_whole_piece():
    assert drawn("chess", "b8") == (["♞"], False)


def test_a_letter_given_to_a_piece_is_a_capital_for_the_first_player():
    shown = str(rulerun.load("xiangqi").start())
    assert "R chariot" in shown
    assert "r chariot" in shown


def test_a_long_text_is_refused(tmp_path):
    path = tmp_path / "long.game"
    path.write_text("extends: tic-tac-toe\nlook: {pieces: {mark: {text: long}}}\n")
    [problem] = check_file(path).diagnostics
    assert problem.message == "this does not fit on a piece"
