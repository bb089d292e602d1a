"""Cards from a CSV file, as spreadsheets save it."""

import os

import pytest

import rulerun
from rulerun import limits

RULES = """\
language: 1
name: Sheet
players: [a]
cards: {file: cards.csv}
piles: {deck: {}, heap: {}}
turn: {play: {lay: {choose: card in deck, do: move card to heap}}}
end: if no deck then I win
"""
PLAIN = 'name,cost,home_town,wild,copies,about\nOld Mill,3,köln,true,2,"Grinds, slowly."\nWell,-1,,false,,\n'  # noqa: E501
CARDS = [
    ("Old_Mill_1", {"cost": 3, "home_town": "köln", "wild": 1}, "Grinds, slowly."),
    ("Old_Mill_2", {"cost": 3, "home_town": "köln", "wild": 1}, "Grinds, slowly."),
    ("Well", {"cost": -1, "wild": 0}, ""),
]
SEMICOLONS = (
    "Name;Cost;Home Town;Wild;Qty;Text\nOld Mill;3,00;Köln;TRUE;2;Grinds, slowly.\nWell;-1;;no;;\n"
)


def loaded(folder, sheet, rules=RULES):
    (folder / "cards.csv").write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
    (folder / "a.game").write_text(rules)
    return rulerun.load(folder / "a.game")


def refusal(folder, sheet, rules=RULES):
    with pytest.raises(rulerun.RuleError) as caught:
        loaded(folder, sheet, rules)
    found = caught.value.diagnostics[0]
    return os.path.basename(found.file), found.line, found.message


@pytest.mark.parametrize(
    "sheet",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").rstrip(),
        PLAIN.replace("Grinds, ", "Grinds,\n"),
        PLAIN.replace("\n", ",,\n") + ",,,,,,,\n",
        "My cards,,,,,\n,,,,,\n" + PLAIN,
        PLAIN + "Total,2,,,3,\n",
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        SEMICOLONS.replace(";", " ; ").replace("-1", "\u22121"),
        "cost,home town,wild,count,description,card\n"
        '3.0,ko\u0308ln,yes,2,"Grinds, slowly.",Old Mill\n-1,,no,1,,Well',
    ],
)
def test_the_same_cards_however_they_are_saved(sheet, tmp_path):
    cards = loaded(tmp_path, sheet)._program.deck.cards
    assert [(card.name, card.traits, card.about) for card in cards] == CARDS


@pytest.mark.parametrize(
    ("sheet", "line", "cause"),
    [
        ("name,cost\nA,1\nB,1.5\n", 3, "`1.5` is not a word or a whole number"),
        ("name,cost\nA,1\nB,none\nC,2\n", 3, "the rest of this column is numbers"),
        ("name,cost\nA,1.000\n", 2, "`1.000` is not"),
        ('name,about,cost\nA,"two\nlines",1\nB,,$3\n', 4, "`$3` is not"),
        ("name,cost\nA,1\n\nA,2\n", 4, "has a row already"),
        ("name,cost\nA,1\n,2\n", 3, "has no name"),
        ("name,about\nA,one, two\n", 2, "no heading"),
        ('name,about\nA,"open\nB,x\n', 2, "quotation mark"),
        ("name,cost,Cost\nA,1,1\n", 1, "already a column"),
        ("name,cost\n", 1, "a row for each card"),
        ("name,copies\nA,1\nB,many\n", 3, "whole number"),
        ("name,cost\nA,1\nB,a+b\n", 3, "`cost` cannot be `a+b`"),
        ("name,deck\nA,1\n", 1, "already the name of a pile"),
        ("name,cost\nA,1\nB\x1b,1\n", 3, "invisible"),
        ("name,cost\nA,1\nKöln,2\n".encode("cp1252"), 3, "older code page"),
        ("a,b\n" * limits.VALUES.value, 1, limits.VALUES.about),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 40 else "",
)
def test_an_error_points_at_its_row(sheet, line, cause, tmp_path):
    file, at, message = refusal(tmp_path, sheet)
    assert (file, at) == ("cards.csv", line)
    assert cause in message


@pytest.mark.parametrize(
    "name", ["../cards.csv", "inner/cards.csv", "a.game", "link.csv", "no.csv"]
)
def test_only_a_csv_file_beside_the_rules_is_read(name, tmp_path):
    (folder := tmp_path / "game" / "inner").mkdir(parents=True)
    for place in tmp_path, folder:
        (place / "cards.csv").write_text(PLAIN, encoding="utf-8")
    (folder.parent / "link.csv").symlink_to(tmp_path / "cards.csv")
    assert refusal(folder.parent, PLAIN, RULES.replace("cards.csv", name))[:2] == ("a.game", 4)


def test_a_record_holds_the_cards(tmp_path):
    match = rulerun.Match(loaded(tmp_path, SEMICOLONS), seed=1)
    match.play_all("lay well, lay Old_Mill_2")
    rulerun.save_record(match, tmp_path / "a.json")
    (tmp_path / "cards.csv").unlink()
    again = rulerun.read_record(tmp_path / "a.json")
    assert again.state == match.state
    assert [(c.name, c.traits, c.about) for c in again.game._program.deck.cards] == CARDS


def test_a_variant_changes_one_card_of_its_parents_file(tmp_path):
    (tmp_path / "b.game").write_text("extends: farmers-market\ncards: {table: {Melon: {price: 9}}}")
    deck = rulerun.load(tmp_path / "b.game")._program.deck
    assert deck.by_name["Melon_2"].traits == {"sort": "fruit", "price": 9}
