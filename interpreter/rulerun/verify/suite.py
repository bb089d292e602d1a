"""Runs the tests that a rule file holds."""

from collections.abc import Iterator

from rulerun import limits
from rulerun.diagnostics import Diagnostic, RuleError
from rulerun.resolve.entries import field, pairs
from rulerun.source.nodes import Mapping, Scalar
from rulerun.verify.allowance import Allowance
from rulerun.verify.expectations import EXPECTATIONS
from rulerun.verify.report import TestOutcome
from rulerun.verify.sampling import Coverage
from rulerun.verify.scene import stage_scene
from rulerun.verify.settings import Games


def run_tests(games: Games, coverage: Coverage) -> Iterator[TestOutcome]:
    allowance = Allowance(limits.TEST_MOVES.value)
    for title, test in pairs(field(games.document.root, "tests")):
        assert isinstance(test, Mapping)
        if title.text != "legend" and allowance.left >= 0:
            failures = _failures(title, test, games, allowance, coverage)
            yield TestOutcome(title.text, title.span, tuple(failures))


def _failures(
    title: Scalar, test: Mapping, games: Games, allowance: Allowance, coverage: Coverage
) -> Iterator[Diagnostic]:
    try:
        scene = stage_scene(title, test, games, allowance, coverage)
    except RuleError as error:
        yield from error.diagnostics
        return
    for key, node in pairs(field(test, "expect")):
        try:
            if allowance.left >= 0:
                yield from EXPECTATIONS[key.text](scene, node)
        except RuleError as error:
            yield from error.diagnostics
