"""The schema is sound, and documents every key."""

import copy
import random

import pytest
from jsonschema import Draft202012Validator

from rulerun import shipped
from rulerun.source import read
from rulerun.source.composer import Size, compose
from rulerun.source.conformance import surely_fits
from rulerun.source.decoding import read_source
from rulerun.source.nodes import plain
from rulerun.source.schema import Schema, game_schema, merged_schema, published_schema

EDITOR = Draft202012Validator(published_schema())


def fixed_keys(schema: Schema, path=()):
    for key in schema.keys:
        yield (*path, key), schema.child(key)
    for step in (*schema.keys, "any name", 0):
        if schema.child(step).parts:
            yield from fixed_keys(schema.child(step), (*path, step))


def test_it_is_a_json_schema():
    Draft202012Validator.check_schema(published_schema())


def test_every_key_has_a_description():
    keys = dict(fixed_keys(game_schema()))
    assert ("turn", "any name", "any name", "choose") in keys
    assert [path for path, schema in keys.items() if not schema.description] == []


def keys_of(section, path=()):
    for key, value in section.items():
        yield (*path, key), value
        if isinstance(value, dict):
            yield from keys_of(value, (*path, key))


def variant(path, value):
    for key in reversed(path):
        value = {key: value}
    return {"extends": "a.game", **value}


@pytest.mark.parametrize("path", sorted(shipped.RULES.rglob("*.game")), ids=lambda path: path.stem)
def test_other_editors_accept_every_shipped_file_as_it_is_written(path):
    EDITOR.validate(plain(compose(read_source(path, path.name), Size(), [])))


@pytest.mark.parametrize("name", ["sputnik", "totolospi"])
def test_other_editors_accept_a_variant_that_changes_any_one_key(name):
    for path, value in keys_of(plain(read(name).root)):
        if path[0] != "tests":
            EDITOR.validate(variant(path, {} if isinstance(value, dict) else value))


def test_other_editors_accept_a_variant_that_removes_any_key():
    def places(schema, path=()):
        for key in (*schema.keys, "any name"):
            if schema.child(key).parts:
                yield (*path, key)
                if key != "tests":  # they are not merged
                    yield from places(schema.child(key), (*path, key))

    removable = set(places(game_schema())) - {("language",), ("extends",)}
    assert ("dice", "any name", "faces", "any name") in removable
    assert [path for path in removable if not EDITOR.is_valid(variant(path, None))] == []


def test_other_editors_refuse_what_is_wrong():
    game = {"language": 1, "name": "A", "players": ["a"], "turn": {"play": {}}}
    assert EDITOR.is_valid(game)
    assert not EDITOR.is_valid({"name": "B"})
    for change in {"players": {"default": 2}}, {"pieces": {"peg": None}}, {"turn": {}}:
        assert not EDITOR.is_valid(game | change)
    assert not EDITOR.is_valid(variant(("players", "defualt"), 2))
    assert not EDITOR.is_valid(variant(("players", "default"), "two"))


def test_the_quick_check_agrees_with_a_full_validator_on_damaged_rules():
    rng, verdicts = random.Random(1), []
    values = [None, True, 0, 1, -1, 1.5, 10**10, "", "hex", [], [1], ["a"], [1, 2, 3], {}, {"a": 1}]
    games = [plain(read(name).root) for name in ("nine-mens-morris", "pig", "ur")]
    assert all(surely_fits(game, merged_schema()) for game in games)
    for _ in range(300):
        section = game = copy.deepcopy(rng.choice(games))
        (*way, key), _ = rng.choice(list(keys_of(game)))
        for step in way:
            section = section[step]
        if rng.random() < 0.2:
            del section[key]
        else:
            section[rng.choice([key, key, key, "other"])] = rng.choice(values)
        verdicts.append(EDITOR.is_valid(game))
        assert surely_fits(game, merged_schema()) == verdicts[-1], (way, key)
    assert 30 < sum(verdicts) < 270


def test_the_quick_check_vouches_for_no_keyword_that_it_does_not_know():
    assert not surely_fits("a", {"maxLength": 5})
