"""The JSON Schema of rule files, as a guide to what may stand where."""

import json
from functools import cache
from typing import Any

from rulerun import shipped
from rulerun.frozen import frozen
from rulerun.source.conformance import target

SCHEMA_PATH = shipped.GRAMMAR / "game.schema.json"


def published_schema() -> dict[str, Any]:
    """For a file as it is written, which may be a variant."""
    document: dict[str, Any] = json.loads(SCHEMA_PATH.read_text(encoding="utf-8"))
    return document


@cache
def merged_schema() -> dict[str, Any]:
    """For a file with its parents merged in, which is always a whole game.

    What the published schema demands of those only, under `else`, here stands at each key itself.
    """
    document: dict[str, Any] = _without_null(published_schema())
    whole = document.pop("else")
    del document["if"], whole["allOf"]
    _lay_over(document, whole)
    return document


def _without_null(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _without_null(value) for key, value in part.items()}
    if isinstance(part, list):
        return [_without_null(item) for item in part if item not in (None, "null")]
    return part


def _lay_over(part: dict[str, Any], more: dict[str, Any]) -> None:
    for key, value in more.items():
        if isinstance(value, dict):
            _lay_over(part[key], value)
        else:
            part[key] = value


@frozen
class Schema:
    """What may stand at one place: a part of the schema, with its references and alternatives."""

    parts: tuple[dict[str, Any], ...]

    @staticmethod
    def of(*parts: object) -> "Schema":
        found: list[dict[str, Any]] = []
        for part in parts:
            if not isinstance(part, dict):
                continue
            others = [*part.get("anyOf", ()), *part.get("oneOf", ()), *part.get("allOf", ())]
            if "$ref" in part:
                others.append(target(part["$ref"], merged_schema()))
            found += [part, *Schema.of(*others).parts]
        return Schema(tuple(found))

    def child(self, step: str | int) -> "Schema":
        """The schema of a key's value, or of a list's item."""
        if isinstance(step, int):
            return Schema.of(*(part.get("items") for part in self.parts))
        named = (
            part.get("properties", {}).get(step, part.get("additionalProperties"))
            for part in self.parts
        )
        return Schema.of(*named)

    def first(self, keyword: str) -> Any:
        return next((part[keyword] for part in self.parts if keyword in part), None)

    @property
    def description(self) -> str:
        return self.first("description") or ""

    @property
    def format(self) -> str | None:
        """`rule`, `text` or `drawing`."""
        kind: str | None = self.first("format")
        return kind

    @property
    def keys(self) -> list[str]:
        """The keys that have a fixed name."""
        return list(dict.fromkeys(key for part in self.parts for key in part.get("properties", ())))

    @property
    def types(self) -> list[str]:
        written = (part.get("type", []) for part in self.parts)
        names = (
            name for kinds in written for name in ([kinds] if isinstance(kinds, str) else kinds)
        )
        return list(dict.fromkeys(names))

    @property
    def words(self) -> list[object]:
        """The fixed values that may stand here."""
        words = [word for part in self.parts for word in part.get("enum", ())]
        return words + [part["const"] for part in self.parts if "const" in part]


@cache
def game_schema() -> Schema:
    return Schema.of(merged_schema())
