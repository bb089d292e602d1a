import json
import os
import shlex
from xml.etree import ElementTree

import pytest
import yaml

from rulerun import shipped
from rulerun.cli import run
from rulerun.verify import trial
from tests.verify.files import DOTS, HEAD

GOOD = HEAD + DOTS + "tests:\n  one starts: {expect: {turn: one}}\n"
WRONG = GOOD.replace("put my dot", "put my dott")
WARNED = GOOD.replace("tests:", "terms: {corner: a1}\ntests:")
FAILING = GOOD + "  two <starts>: {expect: {turn: two}}\n"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(trial, "_SAMPLE", 300)
    monkeypatch.setattr("rulerun.cli.check._QUIET", 1e9)


@pytest.fixture
def check(capsys):
    def check(files, *arguments):
        for name, text in files.items():
            os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
            with open(name, "w", encoding="utf-8") as file:
                file.write(text)
        status = run(["check", *arguments])
        return status, *capsys.readouterr()

    return check


def test_a_good_file(check):
    assert check({"a.game": GOOD}, "a.game") == (0, "Checked 1 file and 1 test: no problems.\n", "")


def test_a_long_check_tells_what_it_is_doing(check, monkeypatch):
    monkeypatch.setattr("rulerun.cli.check._QUIET", 0)
    assert "a.game: trying setting 1 of 1, the defaults\n" in check({"a.game": GOOD}, "a.game")[2]


def test_a_warning_fails_only_when_strict(check):
    assert check({"a.game": WARNED}, "a.game")[0] == 0
    status, out, _ = check({}, "a.game", "--strict")
    assert status == 1
    assert out.startswith("warning[unused-name]")
    assert out.endswith("1 warning.\n")


def test_folders_are_searched_in_order_but_not_what_is_hidden_or_installed(check):
    files = dict.fromkeys(["z.game", "b/c/d.game", "a.GAME"], GOOD)
    files |= dict.fromkeys([".git/x.game", "env/pyvenv.cfg", "env/x.game", "notes.txt"], WRONG)
    status, out, _ = check(files, ".", "z.game", "--format", "json")
    assert status == 0
    names = [file["file"] for file in json.loads(out)["files"]]
    assert names == ["a.GAME", "z.game", os.path.join("b", "c", "d.game")]


@pytest.mark.parametrize("path", ["empty", "missing.game"])
def test_finding_no_rule_file_is_an_error(check, path):
    status, _, err = check({"empty/notes.txt": "", "a.game": GOOD}, "a.game", path)
    assert status == 2
    assert path in err


@pytest.mark.parametrize("path", ["missing.game", "empty", "link.game"])
def test_no_report_looks_clean_when_a_path_was_not_checked(check, path):
    os.symlink("nowhere", "link.game")

    def report(kind):
        files = {"empty/notes.txt": "", "a.game": GOOD}
        status, out, err = check(files, path, "a.game", "--format", kind)
        assert status == 2
        assert "Checked 1 file and 1 test: 1 path not checked." in out + err
        return out

    assert "no problems" not in report("text")
    document = json.loads(report("json"))
    assert {file["file"]: file["passed"] for file in document["files"]} == {
        "a.game": True,
        path: False,
    }
    assert document["error"].startswith(path) and document["unreadable"][0].startswith(path)
    assert report("github").startswith(f"::error file={path},title=not-checked::{path}: ")
    [invocation] = json.loads(report("sarif"))["runs"][0]["invocations"]
    assert invocation["executionSuccessful"] is False
    assert path in invocation["toolExecutionNotifications"][0]["message"]["text"]
    suites = ElementTree.fromstring(report("junit"))
    assert {suite.get("name"): suite.get("errors") for suite in suites} == {
        "a.game": "0",
        path: "1",
    }
    assert path in suites.find("testsuite/testcase/error").get("message")


def test_an_unreadable_file_does_not_hide_the_others(check):
    os.symlink("nowhere", "a.game")
    status, out, err = check({"b.game": WRONG}, ".")
    assert status == 2
    assert "a.game" in err
    assert "dott" in out


def test_json(check):
    status, out, _ = check({"a.game": WRONG}, "a.game", "--format", "json")
    (diagnostic,) = json.loads(out)["diagnostics"]
    line = WRONG.splitlines()[diagnostic["line"] - 1]
    assert status == 1
    assert line[diagnostic["column"] - 1 :].startswith("dott")
    assert (diagnostic["file"], diagnostic["severity"]) == ("a.game", "error")
    assert "dot" in diagnostic["hint"]


def test_a_parents_mistake_is_reported_once(check):
    files = {"a.game": WRONG, "more/b.game": "extends: ../a.game", "c.game": "extends: a.game"}
    report = json.loads(check(files, ".", "--format", "json")[1])
    assert len(report["diagnostics"]) == 1
    assert [file["passed"] for file in report["files"]] == [False] * 3


def test_github_and_sarif(check):
    status, out, _ = check({"a.game": FAILING}, ".", "--format", "github")
    assert status == 1
    assert [line.partition(",")[0] for line in out.splitlines()] == ["::error file=a.game"]
    (log,) = json.loads(check({}, ".", "--format", "sarif")[1])["runs"]
    (result,) = log["results"]
    assert log["invocations"][0]["executionSuccessful"] is True
    assert result["ruleId"] == "test-failed"


def test_junit_has_a_case_for_each_test(check):
    out = check({"a.game": FAILING}, ".", "--format", "junit")[1]
    cases = ElementTree.fromstring(out).iter("testcase")
    failed = {case.get("name"): case.find("failure") is not None for case in cases}
    assert failed == {"rules": False, "one starts": False, "two <starts>": True}


def test_several_processes_report_what_one_does(check):
    files = {f"{n}.game": WRONG for n in range(7)} | {"7.game": FAILING}
    assert check(files, ".", "--jobs", "2") == check({}, ".", "--jobs", "1")


def test_files_are_checked_where_no_process_can_be_started(check, monkeypatch):
    def refuse(self):
        raise PermissionError

    monkeypatch.setattr("multiprocessing.context.SpawnProcess.start", refuse)
    files = {f"{n}.game": WRONG for n in range(8)}
    assert check(files, ".", "--jobs", "2") == check({}, ".", "--jobs", "1")


def test_resolved_rules_need_no_parent(check):
    files = {"a.game": GOOD, "b.game": "extends: a.game\nboard: {rows: 5}\n"}
    status, out, _ = check(files, "--resolved", "b.game")
    rules = yaml.safe_load(out)
    assert status == 0
    assert rules["board"] == {"grid": "square", "columns": 3, "rows": 5}
    assert not {"extends", "tests"} & set(rules)
    assert check({"c.game": out}, "c.game")[0] == 0
    assert check({}, "--resolved", "a.game", "b.game")[0] == 2


def test_the_pre_commit_hook_fails_on_a_wrong_file(check):
    hooks = shipped.RULES.parent / ".pre-commit-hooks.yaml"
    (hook,) = yaml.safe_load(hooks.read_text(encoding="utf-8"))
    program, command, *flags = shlex.split(hook["entry"])
    assert (program, command) == ("rulerun", "check")
    assert check({"a.game": GOOD, "b.game": WRONG}, *flags, "a.game", "b.game")[0] == 1
