"""Every character of a scalar knows where it was written."""

import random
import unicodedata

import pytest
import yaml

from rulerun.diagnostics import Source
from rulerun.source.composer import Size, compose


def value_of(text):
    return compose(Source("a.game", text), Size(), []).entries["key"]


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ("key: one target", 1, 10),
        ("key: one\n   two target three\n", 2, 8),
        ("key: 'it''s ''a'' target'", 1, 19),
        ('key: "\\"a\\" \\u00e9\\x41\\\\ target"', 1, 26),
        ('key: "one\\\n    \\ target"', 2, 7),
        ('key: "one\n\n   target"', 3, 4),
        ('key: "\\ud83d\\ude00 target"', 1, 20),
        ("key: |  # target\n  one\n\n    target\n", 4, 5),
        ("key: >-\n  one\n  two   \n  target\n", 4, 3),
        ("key: |2\n     one\n  target", 3, 3),
        ("key: |\n     one\n  target\n", 3, 3),
        ("key: &target target", 1, 14),
        ("key: hra\u0301c\u030c target", 1, 13),
        ("key: \u1112\u1161\u11ab target", 1, 10),
        ("key: 😀 target", 1, 8),
    ],
)
def test_a_word_is_found_where_it_was_written(text, line, column):
    node = value_of(text)
    start = node.text.index("target")
    span = node.part(start, start + 6)
    assert (span.line, span.column, span.text) == (line, column, "target")


def test_a_span_takes_in_the_accent_of_its_last_letter():
    node = value_of("key: a z\u030clty\u0301 b")
    assert node.text == "a žltý b"
    assert unicodedata.normalize("NFC", node.part(2, 6).text) == "žltý"


@pytest.mark.parametrize("style", [None, "'", '"', "|", ">"])
def test_random_text_in_each_style_points_back_at_itself(style):
    chance = random.Random(7)
    for _ in range(60):
        words = [f"w{number}x" for number in range(chance.randint(1, 12))]
        gaps = [" ", "  ", "\n", "\n\n", "\n  ", "'", '"', " \\ ", ": ", " # ", "é"]
        content = "".join(word + chance.choice(gaps) for word in words) + "end"
        text = yaml.dump({"key": content}, default_style=style, width=chance.randint(8, 40))
        node = value_of(text)
        assert node.text.split() == content.split()
        assert len(node.offsets) == len(node.text) + 1
        for word in words:
            start = node.text.index(word)
            assert node.part(start, start + len(word)).start == text.index(word), text


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[
            (word, word)
            for word in ("no", "on", "yes", "Off", "1:10", "1_000", "2..6", "2024-01-02")
        ],
        *[("010", 10), ("0o10", 8), ("0x1F", 31), ("-3", -3), ("1.5", 1.5), ("1e3", 1000.0)],
        *[("true", True), ("False", False), ("~", None), ("null", None), ("'1'", "1")],
    ],
)
def test_values_have_the_core_types_of_yaml_1_2(written, value):
    found = value_of(f"key: {written}").value
    assert (found, type(found)) == (value, type(value))


def test_keys_are_always_text():
    assert list(value_of("key: {1: a, 01: b, true: c, null: d}").entries) == [
        "1",
        "01",
        "true",
        "null",
    ]
