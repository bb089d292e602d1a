"""Joins the page's ES modules into one script, since a page on a disk may import nothing."""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) ([\w$]+))", re.MULTILINE)


def bundle(entry: Path) -> str:
    """Each module keeps a scope of its own. They use only named imports, and have no cycles."""
    names: dict[Path, str] = {}
    parts = ['"use strict";']

    def add(path: Path) -> str:
        if path not in names:
            text = _IMPORT.sub(
                lambda found: f"const {found[1]} = {add((path.parent / found[2]).resolve())};",
                path.read_text(encoding="utf-8"),
            )
            exported = ", ".join(name for _, name in _EXPORT.findall(text))
            names[path], body = f"module{len(names)}", _EXPORT.sub(r"\1", text)
            parts.append(f"const {names[path]} = (() => {{\n{body}return {{ {exported} }};\n}})();")
        return names[path]

    add(entry)
    return "\n".join(parts)
