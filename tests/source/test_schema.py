"""The schema is sound, and documents every key."""

from jsonschema import Draft202012Validator

from rulerun.source.schema import Schema, game_schema, schema_document


def fixed_keys(schema: Schema, path=()):
    for key in schema.keys:
        yield (*path, key), schema.child(key)
    for step in (*schema.keys, "any name", 0):
        if schema.child(step).parts:
            yield from fixed_keys(schema.child(step), (*path, step))


def test_it_is_a_json_schema():
    Draft202012Validator.check_schema(schema_document())


def test_every_key_has_a_description():
    keys = dict(fixed_keys(game_schema()))
    assert ("turn", "any name", "any name", "choose") in keys
    assert [path for path, schema in keys.items() if not schema.description] == []


def test_other_editors_accept_a_variant_but_not_a_game_with_keys_missing():
    validator = Draft202012Validator(schema_document())
    assert validator.is_valid({"extends": "a.game", "name": "B"})
    assert not validator.is_valid({"name": "B"})
