"""The rules in the author's words: `about` texts, and the rule itself where there is none."""

from dataclasses import dataclass

from rulerun.core.ir import Const
from rulerun.core.program import Program
from rulerun.drawing.look import entry_at
from rulerun.play import Game, internal
from rulerun.resolve.entries import pairs
from rulerun.source import Node, Scalar, Sequence


@dataclass(frozen=True)
class ActionText:
    """`reasons` say when it is refused, and `rules` stand in for a missing `about`."""

    name: str
    about: str
    reasons: tuple[str, ...]
    rules: str
    then: str


@dataclass(frozen=True)
class PhaseText:
    name: str
    actions: tuple[ActionText, ...]
    stuck: str


def quote(game: Game, *keys: str) -> str:
    """What is written under some keys of the file, an item a line; empty if nothing is."""
    return _text(entry_at(internal.document(game).root, *keys))


def _text(node: Node | None) -> str:
    if isinstance(node, Sequence):
        return "\n".join(map(_text, node.items))
    return node.text.strip() if isinstance(node, Scalar) else ""


def terms(game: Game) -> list[tuple[str, str]]:
    """Each term with its parameters, and its meaning, as they are written."""
    written = pairs(entry_at(internal.document(game).root, "terms"))
    return [(key.text, text) for key, node in written if (text := _text(node))]


def phases(game: Game) -> list[PhaseText]:
    return [
        PhaseText(
            phase.name,
            tuple(
                _action_text(game, phase.name, name)
                for name in phase.actions
                if not _is_ruled_out(internal.program(game), phase.name, name)
            ),
            quote(game, "turn", phase.name, "stuck"),
        )
        for phase in internal.resolved(game).phases.values()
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


def _action_text(game: Game, phase: str, name: str) -> ActionText:
    reasons = (
        guard.reason
        for stage in internal.program(game).stages
        for action in stage.actions
        for guard in action.guards
        if stage.phase == phase and action.name == name and guard.reason
        if not (isinstance(guard.test, Const) and guard.test.value)  # an option has waived it
    )
    rules = [
        f"{key}: " + text.replace("\n", "\n" + " " * (len(key) + 2))
        for key in ("when", "choose", "roll", "require", "must", "do")
        if (text := quote(game, "turn", phase, name, key))
    ]
    return ActionText(
        name,
        internal.about_action(game, phase, name),
        tuple(dict.fromkeys(reasons)),
        "\n".join(rules),
        quote(game, "turn", phase, name, "then"),
    )
