"""Files as people save them give the same rules as the clean file."""

import re
import unicodedata

import pytest
import yaml

import rulerun
from rulerun import shipped
from rulerun.diagnostics import RuleError
from rulerun.source import parse, read
from rulerun.source.nodes import plain

CLEAN = """\
language: 1
name: Žltý hráč
about: >
  Two lines
  made one.
players: [no, on, žltý, 玩家]
board:
  grid: hex
  map: |2
     # . #
    . . . .
     # . .
  legend: {"#": kámen}
pieces:
  kámen: {}
turn:
  main:
    ber:
      choose: pole in kámen
      do: take kámen from pole
end: |
  if no kámen then player žltý wins
"""

SAVED = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "   \n").encode(),
    "trailing tabs": lambda text: text.replace("\n", "\t\n").encode(),
    "tabs after colons": lambda text: text.replace(": ", ":\t").encode(),
    "leading dashes": lambda text: f"---\n{text}".encode(),
    "directive and end mark": lambda text: f"%YAML 1.2\n---\n{text}...\n".encode(),
    "dashes at both ends": lambda text: f"---\n{text}---\n".encode(),
    "blank lines": lambda text: re.sub(r"\n(?=\w)", "\n\n \n\t\n", "\n" + text + "\n\n").encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "forgotten |2": lambda text: text.replace("|2", "|").encode(),
    "all indented": lambda text: re.sub(r"(?m)^(?=.)", "  ", text).encode(),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", ["made up", "sputnik", "totolospi"])
def test_the_rules_are_the_same(name, way, tmp_path):
    text = CLEAN if name == "made up" else shipped.games()[name].read_text(encoding="utf-8")
    (tmp_path / "saved.game").write_bytes(SAVED[way](text))
    saved = read(tmp_path / "saved.game")
    assert plain(saved.root) == plain(parse(text, "clean.game").root)
    assert {each.code for each in saved.warnings} <= ({"block-not-yaml"} if "|2" in way else set())


def test_odd_names_and_drawings_are_played_as_written(tmp_path):
    path = tmp_path / "saved.game"
    path.write_bytes(unicodedata.normalize("NFD", CLEAN).replace("|2", "|").encode("utf-16"))
    game = rulerun.load(path)
    assert game.players == ("no", "on", "žltý", "玩家")
    state = game.start()
    assert sorted(map(str, state.moves())) == ["ber a1", "ber a3", "ber c3"]
    assert list(state.play("a1").play("a3").play("c3").result.winners) == ["žltý"]


@pytest.mark.parametrize(
    ("rows", "drawing"),
    [
        ("     . .\n    # . #\n", " . .\n# . #\n"),
        ("\n        \n     . .\n    . . .\n", "\n\n . .\n. . .\n"),
        ("     . .\n    . . .\n   # the stones come later\n", " . .\n. . .\n"),
        ("    . .\n  # ok\n", ". .\n"),
        ("    . .\n#---------------\n", ". .\n"),
    ],
)
def test_a_drawing_needs_no_indentation_mark(rows, drawing):
    text = f"extends: sputnik\nboard:\n  map: |\n{rows}  grid: hex\n"
    assert plain(parse(text, "a.game").root)["board"]["map"] == drawing


@pytest.mark.parametrize("encoding", ["cp1250", "iso8859-2", "cp852"])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_an_older_code_page_is_named_at_its_first_letter(encoding, mark, tmp_path):
    (tmp_path / "old.game").write_bytes(mark + "language: 1\r\nname: hráč\r\n".encode(encoding))
    with pytest.raises(RuleError) as caught:
        read(tmp_path / "old.game")
    [found] = caught.value.diagnostics
    assert (found.code, found.line, found.column) == ("encoding", 2, 9)


@pytest.mark.parametrize(
    "written",
    ["\x1b[2J", "\x00", "\x85", "\u202e", "\u2028", '"\\e[2J"', '"\\ud800"', "a" + "\u0301" * 40],
)
def test_a_control_character_is_refused_however_it_is_written(written):
    with pytest.raises(RuleError) as caught:
        parse(f"extends: sputnik\nname: {written}\n", "a.game")
    assert [(d.code, d.line) for d in caught.value.diagnostics] == [("invisible-character", 2)]


@pytest.mark.parametrize("indent", [1, 2, 4])
def test_a_drawing_that_is_not_yaml_is_read_and_its_fix_makes_it_yaml(indent):
    rows = "".join(f"{' ' * (2 + indent)}{row}\n" for row in (" . .", ". . .", " . ."))
    text = f"extends: hex\nboard:\n  map: |\n{rows}"
    with pytest.raises(yaml.YAMLError):
        yaml.safe_load(text)
    document = parse(text, "a.game")
    [warning] = document.warnings
    mended = text.replace(warning.span.text, re.search("write `(.*?)`", warning.hint)[1])
    assert yaml.safe_load(mended)["board"]["map"] == " . .\n. . .\n . .\n"
    assert plain(parse(mended, "a.game").root) == plain(document.root)
    assert not parse(mended, "a.game").warnings
