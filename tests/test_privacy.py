"""No package reaches into another's private names: front ends go through `play/internal.py`."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

import rulerun

ROOT = Path(rulerun.__file__).parent

# Documented names of the standard library that only look private.
STANDARD = {"_replace", "_asdict", "_fields", "_exit"}

FACING_A_PLAYER = ("cli/terminal/", "studio/", "adapters/", "rulebook/")
TRUE_POSITION = {"position", "state_at", "words", "state_of_words", "after"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in STANDARD


def is_self(node):
    return isinstance(node, ast.Name) and node.id in ("self", "cls")


def package_of(path):
    return path.removesuffix(".py").split("/")[0]


def members(definition):
    """The names that a class defines."""
    for node in ast.walk(definition):
        match node:
            case ast.FunctionDef(name) | ast.AnnAssign(ast.Name(name)):
                yield name
            case ast.Attribute(owner, name, ast.Store()) if is_self(owner):
                yield name


def intrusions(sources):
    """Without types, a private name counts as a package's own if one of its classes defines it.

    The private names of a public class, such as `Game._program`, belong to its package alone.
    """
    trees = {path: ast.parse(text) for path, text in sources.items()}
    defined, reserved = defaultdict(set), defaultdict(set)
    for path, tree in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                for name in members(node):
                    owners = reserved if node.name in rulerun.__all__ else defined
                    owners[name].add(package_of(path))
    owners = defined | reserved
    for path, tree in trees.items():
        package = package_of(path)
        for node in ast.walk(tree):
            for name in foreign_names(node, package, owners):
                if is_private(name):
                    yield f"{path}:{node.lineno}: {name} is private to another package"
            if path.startswith(FACING_A_PLAYER):
                for name in TRUE_POSITION.intersection(taken_from_internal(node)):
                    yield f"{path}:{node.lineno}: {name} is not for a front end that faces a player"


def foreign_names(node, package, owners):
    match node:
        case ast.Attribute(owner, name) | ast.Call(
            ast.Name("getattr" | "setattr" | "hasattr"), [owner, ast.Constant(str(name)), *_]
        ) if not is_self(owner) and package not in owners.get(name, ()):
            yield name
        case ast.ImportFrom(str(module), names) if module.split(".")[:2] != ["rulerun", package]:
            yield from (each.name for each in names)


def taken_from_internal(node):
    match node:
        case ast.Attribute(ast.Name("internal"), name):
            yield name
        case ast.ImportFrom("rulerun.play.internal", names):
            yield from (each.name for each in names)


def test_no_package_reaches_into_another():
    sources = {
        path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
        for path in ROOT.rglob("*.py")
    }
    assert "play/internal.py" in sources
    assert list(intrusions(sources)) == []


GAME = {"play/game.py": "class Game:\n def __init__(self): self._program = 1"}


@pytest.mark.parametrize(
    "text",
    [
        "game._program",
        "game._program = 2",
        "getattr(game, '_program')",
        "class Clicks:\n def __init__(self, game): self._program = game._program",
        "from rulerun.play.game import _restore",
        "records._decode(text)",
        "internal.position(state)",
        "from rulerun.play.internal import state_at",
    ],
)
def test_an_intrusion_is_found(text):
    [found] = intrusions(GAME | {"studio/view.py": text})
    assert found.startswith("studio/view.py:")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("play/state.py", "game._program"),
        ("studio/view.py", "class A:\n def _size(self, other): return other._size"),
        ("studio/view.py", "internal.visible_position(state)"),
        ("search/bot.py", "internal.position(state)._replace()"),
    ],
)
def test_what_is_allowed(path, text):
    assert list(intrusions(GAME | {path: text})) == []
