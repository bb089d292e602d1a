import pytest

from rulerun import shipped
from rulerun.verify import check_file


@pytest.mark.parametrize("name", shipped.games())
def test_a_shipped_file_passes_its_own_tests_with_no_warning(name):
    report = check_file(shipped.games()[name])
    assert [str(diagnostic) for diagnostic in report.diagnostics] == []
    assert report.tests
