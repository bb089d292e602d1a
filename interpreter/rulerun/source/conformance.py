"""A quick yes for a value that fits a JSON Schema.

Importing `jsonschema` takes longer than reading a rule file, and it needs seconds for the moves of
a long record. So it is called only when the answer here is no, to find and describe the faults.
That makes "no" always safe, and it is the answer to any keyword that is not known here.
"""

import re
from typing import Any

_TYPES = {
    dict: ("object",),
    list: ("array",),
    str: ("string",),
    bool: ("boolean",),
    int: ("integer", "number"),
    float: ("number",),
    type(None): ("null",),
}
_WITHOUT_EFFECT = frozenset({"$schema", "$defs", "$comment", "title", "description", "format"})


def surely_fits(value: Any, schema: Any, root: Any = None) -> bool:
    """`root` is the document in which references are looked up; by default, `schema`."""
    if isinstance(schema, bool):
        return schema
    root = root or schema
    for keyword in schema:
        if keyword not in _WITHOUT_EFFECT and not _meets(value, keyword, schema, root):
            return False
    return True


def target(reference: str, root: Any) -> Any:
    """The part of a schema that a `$ref` such as `#/$defs/name` stands for."""
    for step in reference.split("/")[1:]:
        root = root[step]
    return root


def _meets(value: Any, keyword: str, schema: Any, root: Any) -> bool:
    wanted, kind = schema[keyword], type(value)
    match keyword:
        case "type":
            names = [wanted] if isinstance(wanted, str) else wanted
            return any(name in names for name in _TYPES[kind])
        case "$ref":
            return surely_fits(value, target(wanted, root), root)
        case "const":
            return kind in (str, int) and kind is type(wanted) and value == wanted
        case "enum":
            return kind is str and value in wanted
        case "properties":
            keys = value.keys() & wanted.keys() if kind is dict else ()
            return all(surely_fits(value[key], wanted[key], root) for key in keys)
        case "additionalProperties":
            keys = value.keys() - schema.get("properties", ()) if kind is dict else ()
            return all(surely_fits(value[key], wanted, root) for key in keys)
        case "required":
            return kind is not dict or all(key in value for key in wanted)
        case "items":
            return kind is not list or all(surely_fits(item, wanted, root) for item in value)
        case "minItems":
            return kind is not list or len(value) >= wanted
        case "maxItems":
            return kind is not list or len(value) <= wanted
        case "minProperties":
            return kind is not dict or len(value) >= wanted
        case "minimum":
            return kind not in (int, float) or value >= wanted
        case "maximum":
            return kind not in (int, float) or value <= wanted
        case "pattern":
            return kind is not str or re.search(wanted, value) is not None
    return False
