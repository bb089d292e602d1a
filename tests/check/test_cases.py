"""Small rule files that state, in their own tests, what the language means."""

from pathlib import Path

import pytest

from rulerun import source, verify

CASES = sorted((Path(__file__).parent / "cases").glob("*.game"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    report = verify.check_document(source.read(path), sample=False)
    assert [str(d) for d in report.diagnostics if d.severity == "error"] == []
    assert report.tests
