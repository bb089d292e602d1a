"""Each file of tests/wrong gets exactly the diagnostics marked in it, worded as in its snapshot."""

import re

import pytest

from tools import diagnostics_page, snapshots

FOREIGN = re.compile(r"\$END|anyOf|oneOf|\b(?:token|scalar|mapping|Lark|None|ir\.\w+)\b|<\w+ \w+>")


@pytest.mark.parametrize("case", snapshots.cases(), ids=lambda case: case.stem)
def test_a_wrong_file(case):
    found = snapshots.found_in(case)
    assert found
    in_parents = [d for d in found if d.file != case.name]
    own = sorted((d.line, d.severity, d.code) for d in found if d.file == case.name)
    assert own == snapshots.marked(case), snapshots.snapshot(found)
    for diagnostic in in_parents:
        line = diagnostic.span.source.text.split("\n")[diagnostic.line - 1]
        assert f"# {diagnostic.severity}: {diagnostic.code}" in line
    for diagnostic in found:
        assert not FOREIGN.search(f"{diagnostic.message} {diagnostic.hint or ''}")
    kept = case.with_suffix(".txt").read_text(encoding="utf-8")
    assert snapshots.snapshot(found) == kept, f"if meant: python -m tools.snapshots {case.stem}"


def test_no_snapshot_outlives_its_file():
    kept = {path.stem for path in snapshots.FOLDER.glob("*.txt")}
    assert kept == {case.stem for case in snapshots.cases()}


def test_every_code_has_an_example():
    missing = [code.name for code in diagnostics_page.codes() if not diagnostics_page.example(code)]
    assert missing == []


def test_the_page_of_diagnostics_is_current():
    kept = diagnostics_page.PAGE.read_text(encoding="utf-8")
    assert kept == diagnostics_page.page(), "run: python -m tools.diagnostics_page"
