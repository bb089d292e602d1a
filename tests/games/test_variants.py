"""The longer tests of the shortest variants, kept here so that their files stay short."""

from pathlib import Path

import pytest

from rulerun import source, verify


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("variants").glob("*.game")), ids=lambda path: path.stem
)
def test_variant(path):
    report = verify.check_document(source.read(path), sample=False)
    assert list(report.diagnostics) == []
    assert report.tests
