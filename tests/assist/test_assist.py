"""Completion, hover and definitions. `‸` marks the cursor."""

import random

import pytest

from rulerun import shipped
from rulerun.assist import analyse
from tools.damage import damage

RULES = """\
language: 1
name: Pebbles
players: [ann, bob]
options:
  mode: {about: How hard it is., choices: [easy, hard], default: easy}
board: {grid: square, columns: 3, rows: 3}
pieces:
  stone: {about: A grey pebble.}
terms:
  near(cell): neighbours(cell)
turn:
  main:
    place:
      choose: spot in empty
      require: mode is easy or no (stone on near(spot)) else "a stone is near"
      do: |
        put stone on spot
      then: rest
  rest:
    stone: {}
    clear:
      when: can(stone)
      choose: spot in stone
      do: take stone from spot
end: if no empty then I win
"""


def at(old, new):
    """The analysis of the rules after one edit, and the cursor's offset."""
    assert RULES.count(old) == 1
    text = RULES.replace(old, new)
    previous = analyse(RULES, "a.game")
    return analyse(text.replace("‸", ""), "a.game", previous=previous), text.index("‸")


def labels(old, new):
    analysis, offset = at(old, new)
    return {item.label for item in analysis.complete(offset).items}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("      then: rest", "      wh‸", {"about", "when", "roll", "seen_by", "must", "then"}),
        (
            "grey pebble.}",
            "grey pebble., ‸",
            {"owned", "stack", "ordered", "traits", "seen_by", "counted"},
        ),
        ("grid: square", "grid: ‸", {"square", "hex", "triangle"}),
        ("{about: A grey pebble.}", "\n    owned: t‸", {"true", "false"}),
        ("can(stone)", "can(‸", {"place", "stone", "clear"}),
        ("then: rest", "then: go to ‸", {"main", "rest"}),
        ("players: [ann, bob]", "players:\n  names: [ann, bob]\n  first: ‸", {"lot", "ann", "bob"}),
        ("a stone is near", "a sto‸", set()),
        ("put stone on spot", "put stone on spot  # sto‸", set()),
        ("name: Pebbles", "name: sto‸", set()),
    ],
)
def test_exactly_these_complete(old, new, expected):
    assert labels(old, new) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("put stone on spot", "put sto‸"),
        ("put stone on spot", "if some stone\n          put (sto‸"),
        ("do: |\n        put stone on spot", "do:\n      - put sto‸"),
        ("      then: rest", "      when: some sto‸\n     broken: ["),
    ],
)
def test_a_rule_completes_names_built_ins_and_keywords_while_it_is_wrong(old, new):
    analysis, offset = at(old, new)
    offer = analysis.complete(offset)
    assert analysis.diagnostics
    assert analysis.source.text[offer.start : offer.end] == "sto"
    found = {item.label for item in offer.items}
    assert {"stone", "spot", "near", "mode", "hard", "neighbours", "except"} <= found
    assert not {"clear", "columns"} & found


def test_a_choice_is_offered_only_in_its_action():
    assert "spot" not in labels("I win", "sp‸")


def test_extends_completes_a_whole_hyphenated_name():
    offer = analyse("extends: some-na", "a.game").complete(16)
    assert (offer.start, offer.end) == (9, 16)
    assert {item.label for item in offer.items} == set(shipped.games())


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("put stone", "put st‸one", "piece stone A grey pebble."),
        ("mode is", "‸mode is", "option mode How hard it is."),
        ("near(spot)", "ne‸ar(spot)", "term near(cell): neighbours(cell)"),
        ("neighbours(", "neigh‸bours(", "neighbours("),
        ("require:", "req‸uire:", "require Conditions that the choices must meet"),
        ("columns:", "col‸umns:", "columns The width of a grid"),
    ],
)
def test_hover(old, new, expected):
    analysis, offset = at(old, new)
    hover = analysis.hover(offset)
    assert f"{hover.title} {hover.about}".startswith(expected)


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("put stone", "put st‸one", (8, 3)),
        ("can(stone)", "can(st‸one)", (20, 5)),
        ("from spot", "from sp‸ot", (23, 15)),
        ("on spot", "on sp‸ot", (14, 15)),
        ("neighbours(cell)", "neighbours(c‸ell)", (10, 8)),
        ("then: rest", "then: re‸st", (19, 3)),
        ("put stone on spot", "put st‸one on nothing", (8, 3)),
        ("a stone is near", "a st‸one is near", None),
        ("in empty", "in em‸pty", None),
    ],
)
def test_definitions(old, new, place):
    analysis, offset = at(old, new)
    span = analysis.definition(offset)
    assert (span and (span.line, span.column)) == place


def test_a_fault_in_a_parent_is_shown_at_the_change_that_causes_it(tmp_path):
    (tmp_path / "base.game").write_text(RULES)
    text = "name: No stones\nextends: base.game\nterms: {near(cell): null}\n"
    [found] = analyse(text, "a.game", tmp_path).diagnostics
    assert (found.file, found.line, found.code) == ("a.game", 3, "unknown-name")
    assert (found.labels[0].span.line, found.labels[0].span.text) == (15, "near")


def test_any_place_in_damaged_text_gets_an_answer_within_the_text():
    chance, previous = random.Random(3), None
    for _ in range(60):
        text = damage(damage(RULES, chance), chance)
        previous = analyse(text, "a.game", previous=previous)
        for offset in (0, len(text), *chance.sample(range(len(text)), 15)):
            offer, hover = previous.complete(offset), previous.hover(offset)
            assert 0 <= offer.start <= offset <= offer.end <= len(text)
            assert hover is None or hover.span.start <= offset <= hover.span.end
            span = previous.definition(offset)
            assert span is None or span.text


def test_traits_and_their_kinds_are_names():
    traits = "A grey pebble., traits: {size: [tall, short], shade: [dark, light]}}"
    text = RULES.replace("A grey pebble.}", traits).replace("put stone", "put tall_dark")
    text = text.replace("spot in stone", "spot in short") + "look: {pieces: {"
    analysis = analyse(text + "}}", "a.game")
    assert analysis.game is not None
    use = text.index("in short") + 3
    assert analysis.hover(use).about == "Every `stone` of this `size`."
    assert analysis.definition(use).start == text.index("short")
    assert analysis.hover(text.index("tall_dark")).about == "A kind of `stone`."
    for offset in use, len(text):
        offered = {item.label for item in analysis.complete(offset).items}
        assert {"stone", "tall", "light", "short_light"} <= offered


def test_the_words_for_looking_ahead_and_back_are_offered():
    assert {"afterwards", "repetitions", "kinds", "top"} <= labels("mode is easy", "‸")
    assert labels("then: rest", "then: give turn to bob in ‸") == {"main", "rest"}
    counted = "variables: {n: {start: false}}\nrepetition: {ignore: [‸]}\nterms:"
    assert labels("terms:", counted) == {"n"}


def test_cards_piles_and_traits_are_offered():
    cards = "cards: {traits: {suit: [sun]}, table: {Fool: {cost: 1}}}\npiles: {deck: {}}\n"
    analysis, offset = at("end: if no empty", f"{cards}end: if no ‸")
    offered = {item.label: item.kind for item in analysis.complete(offset).items}
    kinds = [offered[name] for name in ("deck", "suit", "sun", "Fool", "cost")]
    assert kinds == ["pile", "card trait", "trait", "card", "card trait"]
