"""Programs, rule files and records made for a release work with today's code.

Each release has a folder here, written by `tools/keep_release.py` and never edited.
"""

import json
from pathlib import Path

import pytest

import rulerun
from tests.cli.commands import rulerun as run
from tests.released import surface
from tests.released.traces import trace

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/games.json"))


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def each(*patterns):
    """A case for each such file of each release."""
    cases = [
        pytest.param(release, path, id=path.relative_to(release.parent).as_posix())
        for release in RELEASES
        for pattern in patterns
        for path in sorted(release.glob(pattern))
    ]
    assert cases
    return pytest.mark.parametrize(("release", "path"), cases)


def games_of(release, rules):
    """The records of a rule file, each with its trace."""
    games = read(release / "games.json")
    found = [
        (read(release / "records" / name), game["trace"])
        for name, game in games.items()
        if release / game["rules"] == rules
    ]
    assert found
    return found


@each("surface/*.json")
def test_the_public_surface_loses_nothing(release, path):
    assert surface.lost(read(path), surface.PARTS[path.stem]()) == []


@each("records/*.json")
def test_a_record_opens_whole(release, path):
    record, match = read(path), rulerun.read_record(path)
    assert [str(move) for move in match.moves] == record["moves"]
    assert json.loads(json.dumps(match.result.as_dict())) == record["result"]
    assert (match.seed, match.move_limit) == (record["seed"], record["move_limit"])
    assert (match.game.name, len(match.game.players)) == (record["game"], record["players"])
    assert json.loads(json.dumps(match.game.options)) == record["options"]


@each("records/totolospi-[0-9].json")
def test_a_record_is_resumed_and_saved_again(release, path, tmp_path):
    again = tmp_path / "again.json"
    assert run(f"play --resume '{path}' --move-limit 9999 --save '{again}'").status == 0
    moves, match = read(path)["moves"], rulerun.read_record(again)
    assert [str(move) for move in match.moves[: len(moves)]] == moves
    assert match.result.status == "won"


@each("rules/**/*.game")
def test_a_rule_file_plays_and_is_numbered_as_it_was(release, path):
    for record, expected in games_of(release, path):
        assert trace(path, record) == expected


@each("rules/shipped/**/*.game", "rules/manual/*.game")
def test_a_rule_file_passes_its_check(release, path):
    outcome = run(f"check '{path}'")
    assert outcome.status == 0, outcome.out + outcome.err


@each("rules/shipped/**/*.game")
def test_a_shipped_game_plays_and_is_numbered_as_it_was(release, path):
    for record, expected in games_of(release, path):
        assert trace(path.stem, record) == expected


@each("rules/shipped/**/*.game")
def test_a_shipped_game_keeps_its_keys_players_and_options(release, path):
    assert surface.lost(surface.declarations(path), surface.declarations(path.stem)) == []


@each("variants/*/*.game")
def test_a_variant_of_a_shipped_game_plays_as_it_did(release, path):
    [parent] = release.glob(f"rules/shipped/**/{path.name}")
    record, expected = games_of(release, parent)[0]
    assert trace(path, record) == expected
