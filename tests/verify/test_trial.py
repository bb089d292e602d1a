"""Sampled play finds what is wrong, and keeps quiet about what is only rare."""

import gc
import re
import shlex

import pytest

from rulerun import Game, limits, source
from rulerun.cli import run
from rulerun.verify import check_document, trial
from tests.verify.files import DOTS, HEAD, checked, document, found

TALLY = """
players: {names: [one, two, three], count: 2..3}
options:
  goal: {default: 9, range: 3..%d}
variables:
  total: {start: 0, range: 0..%d}
turn:
  play:
    wait: {}
    raise:
      choose: n in 1..3
      do: add n to total
end: if total >= goal then I win
"""

SIXES = """
players: [one]
variables:
  streak: {start: 0, range: 0..20}
turn:
  play:
    throw:
      roll: pips from 1..6
      do: set streak to min(streak + 1, 20) if pips is 6 else 0
      then: choice
  choice:
    again: {}
    cash:
      when: streak >= 12
      do: I win
"""

SAFE = """
players: [one]
board: {grid: square, columns: 8, rows: 5}
pieces: {peg: {}}
turn:
  play:
    flip:
      choose: spot in cells
      do: if spot in peg then take peg from spot else put peg on spot
    open:
      when: peg is row(3)
      do: I win
"""


@pytest.fixture
def _short_search(monkeypatch):
    """For files that use up the whole search."""
    monkeypatch.setattr(trial, "_SEARCH", 6_000)
    monkeypatch.setattr(trial, "_FINISHING", 2_000)
    monkeypatch.setattr(trial, "_SAMPLE", 2_000)


def flags_of(diagnostic):
    return shlex.split(re.search("play with: (.*)", diagnostic.hint)[1])


def test_a_fault_comes_with_the_fewest_moves_and_they_repeat_it(tmp_path, capsys):
    rules = TALLY % (9, 10)
    (fault,) = checked(rules)
    assert "add n to total" in fault.span.source.text.splitlines()[fault.line - 1]
    flags = flags_of(fault)
    assert flags[0] == "--moves"
    assert len(flags[1].split(",")) == 4  # three moves reach 8 at most without winning
    (tmp_path / "tally.game").write_text(HEAD + rules)
    assert run(["play", str(tmp_path / "tally.game"), *flags]) == 1
    assert f"error[{fault.code}]" in capsys.readouterr().err


def test_a_fault_at_the_end_of_a_range_names_that_setting():
    (fault,) = checked(TALLY % (40, 40))
    assert flags_of(fault)[:2] == ["--set", "goal=40"]
    assert "wait" not in flags_of(fault)[3]


def test_a_fault_with_more_players_names_their_number():
    rules = (TALLY % (9, 11)).replace("add n to", "add n + 9 * (count(players) - 2) to")
    (fault,) = checked(rules)
    assert flags_of(fault) == ["--players", "3", "--moves", "raise 3"]


def test_a_player_with_no_move_and_no_stuck_is_a_fault():
    (fault,) = checked(DOTS.replace("    stuck: draw\n", ""))
    assert fault.severity == "error"
    assert len(flags_of(fault)[1].split(",")) == 6


def test_a_fault_in_the_set_up_needs_no_moves():
    (fault,) = checked(DOTS, "setup: take dot of one from a1\n")
    assert "--moves" not in (fault.hint or "")
    assert fault.span.line == (HEAD + DOTS).count("\n") + 1


def test_an_error_under_one_setting_names_it_once():
    rules = DOTS.replace("columns: 3", "columns: width")
    (error,) = checked(rules, "options: {width: {default: 3, range: 1..4}}\n")
    assert error.message.startswith("with --set width=1, ")


def test_a_rare_action_gets_no_warning():
    assert found(SIXES, "evaluate: streak\n") == []  # one throw in two thousand million


def test_an_action_that_needs_two_options_gets_no_warning():
    rules = DOTS.replace("    stuck:", "    resign: {when: soft and kind, do: I lose}\n    stuck:")
    assert found(rules, "options: {soft: {default: false}, kind: {default: false}}\n") == []


@pytest.mark.usefixtures("_short_search")
def test_a_long_game_gets_no_warning():
    assert found(TALLY % (10**6, 10**6 + 2)) == []


@pytest.mark.usefixtures("_short_search")
def test_a_test_vouches_for_what_play_never_reached():
    assert found(SAFE) == [("never-ends", "turn"), ("never-legal", "open")]
    test = """
    tests:
      the right pattern wins:
        setup: put peg on row(3)
        moves: open
        expect: {result: one wins}
    """
    assert found(SAFE, test) == [("rarely-ends", "turn")]


@pytest.mark.usefixtures("_short_search")
def test_an_action_at_the_end_of_a_long_climb_gets_no_warning():
    late = "    boast: {when: total > 900000, do: I win}\n    wait:"
    assert (
        found((TALLY % (9, 10**6)).replace("    wait:", late).replace(">= goal", "is goal")) == []
    )


@pytest.mark.usefixtures("_short_search")
def test_a_game_that_is_endless_under_one_setting():
    rules = (TALLY % (9, 11)).replace("total >= goal", "total >= goal and count(players) is 2")
    (warning,) = checked(rules.replace("add n to total", "set total to min(total + n, 11)"))
    assert warning.code == "never-ends"
    assert flags_of(warning)[:2] == ["--players", "3"]


def test_phases_that_only_lead_to_each_other():
    more = "  early: {up: {then: late}}\n  late: {down: {do: go to early}}\nend:"
    rules = DOTS.replace("end:", more)
    assert found(rules) == [("unreachable-phase", "early"), ("unreachable-phase", "late")]


def test_unused_names_of_every_kind():
    names = """
    options: {fast: {default: true}}
    variables: {score: {start: false}}
    terms: {corner: a1}
    tables: {jumps: [1, 2]}
    dice: {cube: {faces: 1..6}}
    tests:
      a test is no use: {expect: {that: fast}}
    """
    rules = DOTS.replace("pieces:\n", "pieces:\n  peg: {}\n")
    unused = ["peg", "fast", "score", "corner", "jumps", "cube"]
    assert found(rules, names, sample=False) == [("unused-name", name) for name in unused]


def test_a_region_that_is_only_drawn_is_not_unused():
    text = "extends: hex\nboard: {regions: {drawn: a1, idle: b1}}\nlook: {regions: {drawn: red}}"
    report = check_document(source.parse(text, "tinted.game"), sample=False)
    assert [each.message for each in report.diagnostics] == ["no rule uses the region `idle`"]


def test_a_variant_inherits_neither_tests_nor_unused_names(tmp_path):
    parent = HEAD + DOTS + "terms: {corner: a1}\ntests: {wrong: {expect: {turn: two}}}\n"
    (tmp_path / "parent.game").write_text(parent)
    report = check_document(source.parse("extends: parent.game", "child.game", tmp_path))
    assert report.diagnostics == report.tests == ()


def test_the_outcome_repeats():
    rules = document(TALLY % (40, 40))
    assert check_document(rules) == check_document(rules)


def test_too_many_settings():
    choices = list(range(limits.SETTINGS.value + 1))
    assert [
        code for code, _ in found(DOTS, f"options: {{n: {{default: 0, choices: {choices}}}}}")
    ] == ["limit"]


def many_values(rules):
    return rules + f"options: {{n: {{default: 1, choices: {list(range(1, 61))}}}}}\n"


def test_a_file_with_many_settings_tells_its_progress_and_holds_few_games_at_once():
    told, held = [], []

    def progress(doing):
        told.append(doing)
        if "setting 60" in doing:
            gc.collect()
            held.extend(x for x in gc.get_objects() if isinstance(x, Game) and x.name == "Trial")

    gc.collect()
    rules = many_values(DOTS.replace("is 2 then", "is min(n, 2) then"))
    assert check_document(document(rules), progress=progress).diagnostics == ()
    assert "trying setting 60 of 60, --set n=60" in told
    assert 0 < len(held) < 30


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("columns: 3", "columns: 1 if n is 55 else 3", "error"),
        ("stuck: draw", "stuck: if n is 55 then take my dot from cells else draw", "error"),
        ("    stuck:", "    resign: {when: n is 55, do: I lose}\n    stuck:", None),
    ],
)
def test_every_one_of_many_settings_is_compiled_and_played(old, new, expected):
    diagnostics = checked(many_values(DOTS.replace(old, new)))
    assert [each.severity for each in diagnostics] == [expected] * bool(expected)
    assert all("--set n=55" in f"{each.message}{each.hint}" for each in diagnostics)
