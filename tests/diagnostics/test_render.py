"""The text form. tests/wrong holds snapshots of real messages."""

import re

from rulerun.diagnostics import Diagnostic, Label, Source, Span
from rulerun.diagnostics.render import render


def word(text, what, name="a.game"):
    return Span(Source(name, text), text.index(what), text.index(what) + len(what))


def test_the_form():
    span = word("\n" * 40 + "  choose: my stnoe\n", "stnoe")
    label = Label(word("stone: {}", "stone", "parent.game"), "declared here")
    found = Diagnostic("slip", "error", "it is wrong", span, "mend it", (label,), ("a\n b",))
    assert render(found) == "\n".join(
        [
            "error[slip]: it is wrong",
            "  --> a.game:41:14",
            "   |",
            "41 |   choose: my stnoe",
            "   |              ^^^^^",
            "  --> parent.game:1:1",
            "   |",
            " 1 | stone: {}",
            "   | ----- declared here",
            "   = hint: mend it",
            "",
            "     a",
            "      b",
        ]
    )
    assert re.sub(r"\x1b\[[\d;]+m", "", render(found, colour=True)) == render(found)
    assert "\x1b" in render(found, colour=True)


def test_the_underline_allows_for_wide_letters_and_accents():
    span = word("玩家 e\u0301 石头", "石头")
    underline = render(Diagnostic("slip", "error", "", span)).split("\n")[4]
    assert underline == "  | " + " " * 7 + "^^^^"


def test_a_long_line_is_cut_round_the_word():
    span = word("x " * 500 + "word" + " y" * 500, "word")
    *_, line, underline = render(Diagnostic("slip", "error", "", span)).split("\n")
    assert len(line) < 120
    assert line.index("word") == underline.index("^^^^")


def test_no_control_character_gets_through():
    nasty = "a\x1b[2J\x9b\r\u202e"
    span = word(nasty, "a", nasty)
    text = render(Diagnostic("slip", "error", nasty, span, nasty, (Label(span, nasty),), (nasty,)))
    assert text.replace("\n", "").isprintable()


def test_the_end_of_an_empty_file_can_be_marked():
    found = Diagnostic("slip", "error", "empty", Span(Source("a.game", ""), 0, 0))
    assert render(found).endswith("1 |\n  | ^")
