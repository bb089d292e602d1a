"""Declared scores in results, records and the terminal, and kinds as a state's values."""

import json
from pathlib import Path

import pytest

import rulerun
from rulerun import Match, RecordError
from rulerun.play.records import dumps, loads

CASES = Path(__file__).parents[1] / "compiler" / "cases"


def played(game, *moves):
    match = Match(rulerun.load(game), 0)
    match.play_all(moves)
    return match


def test_a_result_has_scores_only_where_the_rules_give_them():
    lost = played(CASES / "throws.game", "throw 1 2", "flip 1 6").result
    assert lost.scores == lost.as_dict()["scores"] == {"ann": -2, "bob": 2}
    assert played(CASES / "throws.game", "throw 1 2").result.scores == {}
    plain = played("tic-tac-toe", "a1", "b1", "a2", "b2", "a3")
    assert (plain.result.scores, "scores" in plain.result.as_dict()) == ({}, False)
    assert json.loads(dumps(plain))["version"] == 1


def test_a_record_keeps_its_scores_and_notices_a_change_to_them():
    record = json.loads(dumps(played(CASES / "throws.game", "throw 3 3")))
    assert (record["version"], record["result"]["scores"]) == (2, {"ann": 3, "bob": -3})
    assert loads(json.dumps(record)).result.scores == {"ann": 3, "bob": -3}
    record["result"]["scores"]["ann"] = 4
    with pytest.raises(RecordError, match="not what its moves lead to"):
        loads(json.dumps(record))


def test_a_kind_is_read_by_its_name(tmp_path):
    terms = "terms: {first: kind of a1, other: kind of b1, big: kinds(tall), shades: dark}"
    (tmp_path / "kinds.game").write_text((CASES / "kinds.game").read_text())
    (tmp_path / "more.game").write_text(f"extends: kinds.game\n{terms}\n")
    given = played(tmp_path / "more.game", "give tall_dark").state
    assert given.value("gift") == "tall_dark"
    state = given.play("lay a1")
    assert [(piece.kind, piece.owner) for piece in state.pieces("a1")] == [("tall_dark", None)]
    assert (state.value("first"), state.value("other")) == (("tall_dark",), ())
    assert (state.value("big"), state.value("shades")) == (("tall_dark", "tall_light"), ("a1",))


def test_a_stack_is_read_from_the_bottom():
    pieces = played(CASES / "ordered.game").state.pieces("a1")
    assert [piece.owner for piece in pieces] == ["ann", "bob", "ann", "bob"]
