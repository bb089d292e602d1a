"""Variants: merging, finding parents, and writing the merged rules out."""

import pytest

from rulerun import shipped
from rulerun.diagnostics import RuleError
from rulerun.source import parse, read
from rulerun.source.nodes import plain

BASE = """\
language: 1
name: Base
players: [a, b]
pieces:
  stone: {owned: true, stack: 2}
  wall: {}
turn:
  main:
    wait: {}
tests:
  it starts:
    expect: {turn: a}
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "base.game").write_text(BASE)
    (tmp_path / "inner").mkdir()
    return tmp_path


def faults(text, folder):
    with pytest.raises(RuleError) as caught:
        parse(text, "variant.game", folder)
    return caught.value.diagnostics


def test_sections_merge_null_removes_and_the_rest_replaces(folder):
    text = "extends: base.game\nplayers: [c]\npieces: {stone: {stack: 3}, wall: null, gem: {}}"
    assert plain(parse(text, "variant.game", folder).root) == {
        "language": 1,
        "name": "Base",
        "players": ["c"],
        "pieces": {"stone": {"owned": True, "stack": 3}, "gem": {}},
        "turn": {"main": {"wait": {}}},
    }


def test_a_variant_has_only_its_own_tests(folder):
    text = "extends: base.game\ntests: {mine: {expect: {turn: a}}}"
    assert list(plain(parse(text, "variant.game", folder).root)["tests"]) == ["mine"]


@pytest.mark.parametrize("link", ["../base.game", "..\\base.game"])
def test_each_path_starts_from_the_file_that_holds_it(folder, link):
    (folder / "inner" / "middle.game").write_text(f"extends: {link}\nname: Middle")
    (folder / "top.game").write_text("extends: inner/middle.game\nabout: Top")
    document = read(folder / "top.game")
    assert [path.name for path in document.paths] == ["top.game", "middle.game", "base.game"]
    writers = {key: node.span.source for key, node in document.root.entries.items()}
    assert (writers["about"], writers["name"], writers["turn"]) == document.sources


def test_an_error_points_into_the_file_that_wrote_the_line(folder):
    (folder / "base.game").write_text(BASE.replace("owned", "ownd"))
    found = faults("extends: base.game\npieces: {stone: {stak: 1}}", folder)
    places = [(d.file, d.line, d.span.text) for d in found]
    assert places == [("variant.game", 2, "stak"), (str(folder / "base.game"), 5, "ownd")]


def test_with_no_folder_no_file_is_opened(folder):
    [found] = faults(f"extends: {folder / 'base.game'}", None)
    assert found.code == "missing-parent"


@pytest.mark.parametrize("link", ["notes.txt", "folder.game", "inner"])
def test_a_parent_is_a_regular_rule_file_and_nothing_else_is_quoted(folder, link):
    (folder / "notes.txt").write_text("private: [")
    (folder / "folder.game").mkdir()
    [found] = faults(f"extends: {link}", folder)
    assert (found.code, found.file) == ("missing-parent", "variant.game")


def test_unsaved_text_that_closes_a_circle(folder):
    (folder / "variant.game").write_text(BASE)
    (folder / "base.game").write_text("extends: variant.game")
    assert [found.code for found in faults("extends: base.game", folder)] == ["extends-cycle"]


def test_a_folder_does_not_hide_the_shipped_game_of_its_name(tmp_path, monkeypatch):
    (tmp_path / "sputnik").mkdir()
    monkeypatch.chdir(tmp_path)
    assert read("sputnik").paths == (shipped.games()["sputnik"],)
    with pytest.raises(FileNotFoundError):
        read("sputnik.game")


@pytest.mark.parametrize("name", shipped.games())
def test_the_resolved_rules_of_a_shipped_game_read_back_the_same(name):
    document = read(name)
    again = parse(document.resolved(), "resolved.game")
    assert repr(plain(again.root)) == repr(plain(document.root))  # order matters too
    assert not again.warnings


@pytest.mark.parametrize(
    "written",
    [
        *(
            "'010'",
            "010",
            "'true'",
            "no",
            "'null'",
            "''",
            "'a: b'",
            "'a #b'",
            "'“a”'",
            "'#'",
            "1.50",
        ),
        *('"a\\tb"', '"a \\nb"', '"a\\_b"', '"😀\\nb"', '" a\\nb\\n\\n"', "'[a'", "'!a'", '"\\n"'),
    ],
)
def test_awkward_text_survives_resolving(written, folder):
    text = f"extends: base.game\nabout: {written}\nterms: {{{written}: 1}}"
    document = parse(text, "variant.game", folder)
    again = parse(document.resolved(), "resolved.game")
    assert plain(again.root) == plain(document.root)
    assert again.root.entries["about"].text == document.root.entries["about"].text
