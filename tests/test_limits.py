"""Each limit is documented, and has a test that goes past it."""

import re
from pathlib import Path

import pytest

import rulerun
from rulerun import limits
from rulerun.play.match import Match
from rulerun.source import read
from rulerun.verify import check_file
from tools import limits_page, refusals


@pytest.mark.parametrize("case", refusals.PAST)
def test_a_file_past_a_limit_is_refused_by_name(case, tmp_path):
    limit = getattr(limits, case.split()[0])
    [found] = check_file(refusals.write(case, tmp_path)).diagnostics
    if limit is limits.STUCK:
        assert found.code == "endless-stuck"
    else:
        assert found.code == "limit"
        assert f"{limit.value:,} {limit.about}" in found.message


def test_files_just_within_the_limits_are_read(tmp_path):
    refusals.write("EXTENDS", tmp_path)
    assert len(read(tmp_path / f"{limits.EXTENDS.value}.game").sources) == limits.EXTENDS.value + 1
    path = tmp_path / "large.game"
    rules = f"extends: 0.game\nboard: {{columns: 64, rows: {limits.CELLS.value // 64}}}\n"
    path.write_bytes(rules.encode().ljust(limits.FILE_SIZE.value, b"#"))
    assert len(rulerun.load(path).start().moves()) == limits.CELLS.value


@pytest.mark.parametrize("entry", ["k{}k: 1", "k{}k: null", "k{}k: {{stack: a b}}"])
def test_only_so_many_errors_are_reported(entry, tmp_path):
    (tmp_path / "base.game").write_text(refusals.BASE)
    pieces = "".join(f"  {entry.format(n)}\n" for n in range(2 * limits.ERRORS.value))
    (tmp_path / "a.game").write_text(f"extends: base.game\npieces:\n{pieces}")
    assert len(check_file(tmp_path / "a.game").diagnostics) == limits.ERRORS.value


def test_an_endless_game_stops_unfinished(tmp_path):
    path = tmp_path / "endless.game"
    path.write_text("{language: 1, name: Endless, players: [a], turn: {main: {wait: {}}}}")
    match = Match(rulerun.load(path), seed=1)
    while not match.is_over:
        match.play_random()
    assert (len(match.moves), match.result.status) == (limits.MOVES.value, "unfinished")


def test_every_limit_is_named_by_a_test():
    named = {case.split()[0] for case in refusals.PAST}
    for path in Path(__file__).parent.rglob("test_*.py"):
        named.update(re.findall(r"\blimits(?:\.|, \")([A-Z_]+)", path.read_text(encoding="utf-8")))
    assert set(limits_page.every_limit()) - named == set()


def test_the_page_of_limits_is_current():
    kept = limits_page.PAGE.read_text(encoding="utf-8")
    assert kept == limits_page.page(), "run: python -m tools.limits_page"


def test_only_so_many_warnings_are_reported(tmp_path):
    (tmp_path / "base.game").write_text(refusals.BASE)
    terms = "".join(f"  k{n}k: 1\n" for n in range(2 * limits.ERRORS.value))
    (tmp_path / "a.game").write_text(f"extends: base.game\nterms:\n{terms}")
    lines = [found.line for found in check_file(tmp_path / "a.game").diagnostics]
    assert lines == list(range(3, 3 + limits.ERRORS.value))
