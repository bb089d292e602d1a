"""The rules in the author's words: `about` texts, and the rule itself where there is none."""

from dataclasses import dataclass

from rulerun.core.ir import Const
from rulerun.core.program import Program
from rulerun.drawing.look import entry_at
from rulerun.source import Mapping, Node, Scalar, Sequence


@dataclass(frozen=True)
class Deed:
    """An action. `reasons` say when it is refused, and `rules` stand in for a missing `about`."""

    name: str
    about: str
    reasons: tuple[str, ...]
    rules: str
    then: str


@dataclass(frozen=True)
class Phase:
    name: str
    deeds: tuple[Deed, ...]
    stuck: str


def words(root: Mapping, *keys: str) -> str:
    """The text under some keys, an item a line; empty if there is none."""
    return _text(entry_at(root, *keys))


def _text(node: Node | None) -> str:
    if isinstance(node, Sequence):
        return "\n".join(map(_text, node.items))
    return node.text.strip() if isinstance(node, Scalar) else ""


def about_action(root: Mapping, phase: str, action: str) -> str:
    return " ".join(words(root, "turn", phase, action, "about").split())


def names(root: Mapping, *keys: str) -> list[str]:
    node = entry_at(root, *keys)
    return list(node.entries) if isinstance(node, Mapping) else []


def phases(root: Mapping, program: Program) -> list[Phase]:
    return [
        Phase(
            phase,
            tuple(
                _deed(root, program, phase, name)
                for name in names(root, "turn", phase)
                if name != "stuck" and not _is_ruled_out(program, phase, name)
            ),
            words(root, "turn", phase, "stuck"),
        )
        for phase in names(root, "turn")
    ]


def _is_ruled_out(program: Program, phase: str, name: str) -> bool:
    """Whether the options in force leave no player this action."""
    refusals = [
        any(isinstance(guard.test, Const) and not guard.test.value for guard in action.guards)
        for stage in program.stages
        for action in stage.actions
        if stage.phase == phase and action.name == name
    ]
    return bool(refusals) and all(refusals)


def _deed(root: Mapping, program: Program, phase: str, name: str) -> Deed:
    reasons = (
        guard.reason
        for stage in program.stages
        for action in stage.actions
        for guard in action.guards
        if stage.phase == phase and action.name == name and guard.reason
        if not (isinstance(guard.test, Const) and guard.test.value)  # an option has waived it
    )
    rules = [
        f"{key}: " + text.replace("\n", "\n" + " " * (len(key) + 2))
        for key in ("when", "choose", "roll", "require", "do")
        if (text := words(root, "turn", phase, name, key))
    ]
    return Deed(
        name,
        about_action(root, phase, name),
        tuple(dict.fromkeys(reasons)),
        "\n".join(rules),
        words(root, "turn", phase, name, "then"),
    )
