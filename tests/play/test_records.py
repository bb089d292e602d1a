"""Records replay on their own, and say where they are damaged."""

import json
import pickle
import re

import pytest
from jsonschema import Draft202012Validator

import rulerun
from rulerun import Match, RecordError, RuleError, limits, read_record, save_record, shipped
from rulerun.play.records import dumps, loads


@pytest.fixture(scope="module")
def match():
    played = Match(rulerun.load("tic-tac-toe"), 7)
    played.play_all(["a1", "b1", "a2", "b2", "a3"])
    return played


@pytest.fixture
def record(match):
    return json.loads(dumps(match))


def refusal(record):
    with pytest.raises(RecordError) as error:
        loads(record if isinstance(record, str) else json.dumps(record, indent=2), "x.json")
    return error.value


def test_a_record_meets_its_schema(record):
    schema = json.loads((shipped.GRAMMAR / "record.schema.json").read_text("utf-8"))
    Draft202012Validator.check_schema(schema)
    Draft202012Validator(schema).validate(record)
    assert record.keys() == schema["properties"].keys() - {"position"}
    assert schema["properties"]["move_limit"]["maximum"] == limits.MOVE_LIMIT.value
    assert record["result"] == {"status": "won", "winners": ["x"], "ranks": {"x": 1, "o": 2}}


def test_a_record_outlives_its_rule_files(tmp_path):
    (tmp_path / "parent.game").write_text("extends: sputnik\nname: Parent\n")
    (tmp_path / "child.game").write_text("extends: parent.game\nname: Dítě\n", "utf-8")
    played = Match(rulerun.load(tmp_path / "child.game", 3, {"rescue": "never"}, "green"), -5, 50)
    for _ in range(9):
        played.play_random()
    save_record(played, tmp_path / "saved.json")
    (tmp_path / "parent.game").unlink()
    (tmp_path / "child.game").write_text("broken")
    again = read_record(tmp_path / "saved.json")
    assert (again.game.name, again.seed, again.move_limit) == ("Dítě", -5, 50)
    assert again.states == played.states
    assert dumps(again) == dumps(played)


def test_saving_replaces_a_file_only_when_asked(match, tmp_path):
    path = tmp_path / "saved.json"
    path.write_text("mine")
    with pytest.raises(FileExistsError):
        save_record(match, path)
    assert path.read_text() == "mine"
    save_record(match, path, overwrite=True)
    assert read_record(path).moves == match.moves


@pytest.mark.parametrize("move", ["place a1", "place z9", "", "place c3", 7, None])
def test_an_altered_move_is_named(record, move):
    record["moves"][2] = move
    error = refusal(record)
    assert error.number == 3
    assert "move 3" in str(error)


def test_the_error_gives_the_line_of_the_move(match):
    text = dumps(match).replace('"place b2"', '"place a1"')
    line = int(re.match(r"x\.json:(\d+): move 4, `place a1`", str(refusal(text)))[1])
    assert text.splitlines()[line - 2 : line] == ['    "place a2",', '    "place a1",']


@pytest.mark.parametrize("dropped", [[], ["checksums"]])
def test_missing_and_extra_moves_are_named(record, dropped):
    for key in dropped:
        del record[key]
    assert refusal(record | {"moves": record["moves"][:3]}).number == 4
    assert refusal(record | {"moves": [*record["moves"], "place c3"]}).number == 6


def test_a_file_that_is_cut_anywhere_is_refused_at_the_right_move(match):
    text = dumps(match).rstrip()
    ends = [text.rindex(f'"{move}"') + len(f'"{move}"') for move in match.moves]
    for length in range(len(text)):
        error = refusal(text[:length])
        if 40 < length < ends[-1]:
            assert error.number == 1 + sum(end <= length for end in ends)
            assert "cut off" in str(error)


def test_altered_settings_and_results_are_refused(record):
    assert "were altered" in str(refusal(record | {"seed": 8}))
    assert "were altered" in str(refusal(record | {"rules": record["rules"] + "# more\n"}))
    record["result"]["winners"] = ["o"]
    assert "after move 5, x wins" in str(refusal(record))


def test_a_record_can_be_written_by_hand(record):
    bare = {key: record[key] for key in ("format", "version", "rules", "players", "seed")}
    assert loads(json.dumps(bare | {"moves": ["B2"]})).state.player == "o"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "upgrade rulerun"),
        ({"version": "1"}, "`version` is wrong"),
        ({"format": "other"}, "not a record"),
        ({"players": 0}, "`players` is wrong"),
        ({"seed": "x" * 10_000}, "`seed` is wrong"),
        ({"move_limit": 10**12}, "`move_limit` is wrong"),
        ({"agents": "os:system"}, "agents"),
        ({"rules": "extends: tic-tac-toe\n"}, "cannot use `extends`"),
    ],
)
def test_wrong_keys(record, change, cause):
    error = str(refusal(record | change))
    assert cause in error
    assert len(error) < 300


@pytest.mark.parametrize("text", ["", "[]", "null", "language: 1", "[" * 100_000, "9" * 10_000])
def test_other_files_are_not_records(text):
    assert "not a record" in str(refusal(text))


def test_a_record_reads_no_other_file(record, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.game").write_text(record["rules"], "utf-8")
    for path in ("other.game", (tmp_path / "other.game").as_posix()):
        (tmp_path / "saved.json").write_text(json.dumps(record | {"rules": f"extends: {path}\n"}))
        with pytest.raises(RuleError, match="no folder to look in"):
            read_record("saved.json")


@pytest.mark.parametrize(
    "change", [{"rules": "name: ["}, {"rules": "\ud800"}, {"players": 9}, {"options": {"x": 1}}]
)
def test_wrong_rules_inside_point_into_the_record(record, change):
    with pytest.raises(RuleError, match=r"x\.json \(its rules\)"):
        loads(json.dumps(record | change), "x.json")


def test_size_and_encoding(match, tmp_path, monkeypatch):
    path = tmp_path / "saved.json"
    path.write_bytes(dumps(match).replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_record(path).moves == match.moves
    monkeypatch.setattr(limits, "RECORD", limits.Limit(100, limits.RECORD.about))
    with pytest.raises(RecordError, match="at most 100 bytes"):
        read_record(path)
    path.write_bytes(b"\x89PNG\xff\x00")
    with pytest.raises(RecordError, match="not a record"):
        read_record(path)


def test_rules_that_merge_to_more_than_one_file_may_hold_open_again(tmp_path):
    words = "word " * (limits.FILE_SIZE.value // 8)
    (tmp_path / "parent.game").write_text(f"extends: nim\nabout: {words}\n")
    (tmp_path / "child.game").write_text(f"extends: parent.game\nsource: {words}\n")
    played = Match(rulerun.load(tmp_path / "child.game"), 1)
    played.play_random()
    save_record(played, tmp_path / "a.json")
    assert (tmp_path / "a.json").stat().st_size > limits.FILE_SIZE.value
    assert read_record(tmp_path / "a.json").states == played.states
    assert pickle.loads(pickle.dumps(played.state)) == played.state


def test_the_rules_in_a_record_have_a_limit_of_their_own(record):
    record["rules"] += "#" * limits.MERGED.value
    with pytest.raises(RuleError, match=limits.MERGED.about):
        loads(json.dumps(record))


def test_a_record_too_large_to_open_is_not_saved(match, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORD", limits.Limit(100, "bytes in a record"))
    with pytest.raises(OSError, match="at most 100 bytes"):
        save_record(match, tmp_path / "a.json")
    assert not list(tmp_path.iterdir())
