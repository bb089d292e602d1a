"""Where the grammar and the shipped games are: in the package, else in the checkout."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent.parent

GRAMMAR = _ROOT / "grammar"
RULES = _ROOT / "rules"


@cache
def games() -> dict[str, Path]:
    """The shipped rule files by name, those at the top of the folder first."""
    paths = sorted(RULES.rglob("*.game"), key=lambda path: (path.parent.parts, path.stem))
    return {path.stem: path for path in paths}


def other_names() -> dict[str, str]:
    """Each name in a shipped file's `also_called`, with the name that the game is shipped under."""
    found: dict[str, str] = {}
    for name, path in games().items():
        if line := re.search(r"(?m)^also_called: \[(.*)\]", path.read_text(encoding="utf-8")):
            found |= {other.strip().lower().replace(" ", "-"): name for other in line[1].split(",")}
    return found
