"""The forms for programs. Expected text follows each format's specification."""

import json
from xml.etree import ElementTree

import pytest

from rulerun.diagnostics import LIMIT, Label, Source, Span
from rulerun.diagnostics.formats import Case, Suite, as_json, github, junit, sarif
from rulerun.source.traps import CUT_TEXT

SOURCE = Source("my games/a,b:č.game", "first\n😀 <word>\nlast\n")
WORD = Span(SOURCE, 8, 14)
ERROR = LIMIT.at(WORD, "50% <b> {0} [a](1)\n::x\x1b", "mend", (Label(Span(SOURCE, 0, 5), "see"),))
WARNING = CUT_TEXT.at(Span(SOURCE, 0, 14), "cut")


@pytest.fixture(autouse=True)
def _checkout(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def test_json_counts_characters_from_one():
    found = as_json(ERROR)
    assert (found["file"], found["line"], found["column"]) == (SOURCE.name, 2, 3)
    assert (found["severity"], found["code"], found["hint"]) == ("error", "limit", "mend")
    assert as_json(WARNING)["hint"] is None


def test_github_commands_escape_properties_and_data():
    assert github([ERROR, WARNING]).splitlines() == [
        "::error file=my games/a%2Cb%3Ač.game,line=2,col=3,endColumn=8,endLine=2,title=limit"
        "::my games/a,b:č.game:2:3: 50%25 <b> {0} [a](1)%0A::x\ufffd%0Ahint: mend",
        "::warning file=my games/a%2Cb%3Ač.game,line=1,endLine=2,title=hash-in-text"
        "::my games/a,b:č.game:1:1: cut",
    ]


@pytest.mark.parametrize("top", [".git", "GITHUB_WORKSPACE"])
def test_paths_start_from_the_top_of_the_repository(top, tmp_path, monkeypatch):
    if top == "GITHUB_WORKSPACE":
        (tmp_path / ".git").rmdir()
        monkeypatch.setenv(top, str(tmp_path))
    (tmp_path / "sub").mkdir()
    monkeypatch.chdir(tmp_path / "sub")
    names = {"a.game": "sub/a.game", "../b.game": "b.game", str(tmp_path / "c.game"): "c.game"}
    for name, path in names.items():
        found = LIMIT.at(Span(Source(name, ""), 0, 0), "long")
        assert github([found]).startswith(f"::error file={path},")
        assert github([found]).endswith(f"::{path}:1:1: long\n")
        assert f'"uri": "{path}"' in sarif([found], "1.0")


def test_a_mistake_in_a_parent_that_is_installed_in_the_checkout_is_shown_in_its_variant():
    parent = Span(Source(".venv/lib/site-packages/rulerun/a.game", ""), 0, 0)
    found = LIMIT.at(parent, "long", labels=(Label(Span(Source("b.game", ""), 0, 0), "here"),))
    assert github([found]).startswith("::error file=b.game,")


def test_sarif_has_uris_regions_and_rules():
    log = json.loads(sarif([WARNING, ERROR, WARNING], "1.0"))
    [run] = log["runs"]
    assert (log["version"], run["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert [rules[result["ruleIndex"]] for result in run["results"]] == [*rules, rules[0]]
    result = run["results"][1]
    assert (result["ruleId"], result["level"]) == ("limit", "error")
    assert result["message"]["text"].startswith("50% <b> {{0}} [a] (1)")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20games/a%2Cb%3A%C4%8D.game"},
        "region": {"startLine": 2, "startColumn": 3, "endLine": 2, "endColumn": 9},
    }
    assert result["relatedLocations"][0]["message"] == {"text": "see"}


def test_junit_fails_on_a_warning_only_when_strict():
    suites = [Suite("a<\x00", (Case("x", (ERROR,)), Case("y", (WARNING,)), Case("z")))]
    [lenient] = ElementTree.fromstring(junit(suites))
    [strict] = ElementTree.fromstring(junit(suites, strict=True))
    assert (lenient.get("tests"), lenient.get("failures"), strict.get("failures")) == (
        "3",
        "1",
        "2",
    )
    assert "😀 <word>" in lenient.find("testcase/failure").text
    assert "warning[hash-in-text]" in lenient.find("system-out").text
