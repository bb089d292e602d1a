"""Where the grammar and the shipped games are: in the package, else in the checkout."""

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
