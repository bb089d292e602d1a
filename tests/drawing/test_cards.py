"""Cards in text and in pictures."""

from xml.etree.ElementTree import fromstring

import pytest

import rulerun
from rulerun.drawing.cards import Faces
from rulerun.drawing.colours import NAMED
from rulerun.drawing.look import check_look
from rulerun.drawing.svg.cards import card_picture
from rulerun.rulebook import rulebook
from tests.shipped_games import load


def faces(game):
    return {face.name: face for face in Faces(game._program.deck, game._look.cards).by_bit.values()}


def variant(tmp_path, text):
    (tmp_path / "variant.game").write_text(text, encoding="utf-8")
    return rulerun.load(tmp_path / "variant.game")


def test_playing_cards_have_a_rank_and_a_red_or_black_sign_and_lie_by_suit():
    deck = faces(load("hearts"))
    assert [(deck[name].label, deck[name].colour) for name in ("queen_spades", "10_hearts")] == [
        ("Q♠", NAMED["black"]),
        ("10♥", NAMED["red"]),
    ]
    assert [*deck][12:14] == ["ace_clubs", "2_diamonds"]


def test_every_domino_has_its_pips():
    game = load("dominoes")
    for name, face in faces(game).items():
        pips = card_picture(game._look.cards, face).count("<circle")
        assert pips == sum(map(int, name.split("_")))


def test_a_designers_card_has_its_title_traits_and_text_and_they_stay_text(tmp_path):
    card = "Cog: {sort: craft, price: 7, about: <b> & </b> win.}"
    game = variant(tmp_path, f"extends: farmers-market\ncards:\n  table:\n    {card}\n")
    written = " ".join(fromstring(card_picture(game._look.cards, faces(game)["Cog"])).itertext())
    assert written == "7 Cog craft price 7 <b> & </b> win."


def test_a_view_is_drawn_with_its_own_cards_and_counts_of_the_others():
    state = load("kuhn-poker").start().play("deal first king").play("deal second jack")
    view = state.view("first")
    assert "first hand:  king\n  second hand: (1 unseen)" in str(view)
    for picture, cards in (view, {"king"}), (state, {"king", "jack", "queen"}):
        drawn = {each.get("aria-label") for each in fromstring(picture._repr_svg_()).iter()}
        assert drawn - {None, "Kuhn poker"} == cards


def test_a_pile_that_is_not_counted_does_not_look_empty(tmp_path):
    game = variant(tmp_path, "extends: kuhn-poker\npiles: {deck: {counted: false}}")
    assert "deck: (? unseen)" in str(game.start().view("first"))


def test_hidden_pieces_and_variables_are_marked():
    shown = load("rock-paper-scissors").start()
    shown = shown.play(shown.moves()[0]).view("second")
    assert "first_hand: ?" in str(shown)
    assert "first_hand: 1 unseen" in shown._repr_svg_()
    assert str(load("sputnik-secret").start().view(None)).count("aim ?") == 2


@pytest.mark.parametrize("look", ["traits: {cups: red}", "corner: [size]", "pips: [size]"])
def test_a_trait_that_the_cards_lack_is_reported(tmp_path, look):
    game = variant(tmp_path, f"extends: kuhn-poker\nlook: {{cards: {{{look}}}}}")
    assert [each.code for each in check_look(game._document.root, game._program)] == ["look-name"]


def test_the_rulebook_prints_every_copy_of_every_card_nine_to_a_sheet():
    sheets = rulebook(load("farmers-market")).split('<div class="deck">')[1:]
    assert [sheet.count("<svg") for sheet in sheets] == [9, 9, 6]
    assert "".join(sheets).count(">Plum<") == 4
