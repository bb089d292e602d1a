"""The `turn` key as written: phases of actions, with their rules parsed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from rulerun import limits, syntax
from rulerun.check import entries
from rulerun.check.context import Context, Definition
from rulerun.diagnostics import Code, Label, RuleError, past_limit
from rulerun.source.nodes import Node, Scalar
from rulerun.syntax import tree

BAD_ACTION = Code(
    "bad-action",
    "A phase or an action is put together wrongly. A phase is either one `roll` or a choice among "
    "actions, and an action either rolls or chooses.",
)

T = TypeVar("T")


@dataclass(frozen=True)
class ActionText:
    """`is_whole` is false if part of it could not be parsed."""

    definition: Definition
    when: tuple[tree.Condition, ...]
    choices: tuple[tree.Choice, ...]
    is_roll: bool
    require: tuple[tree.Condition, ...]
    do: tree.Block
    then: tree.Block
    is_whole: bool


@dataclass(frozen=True)
class Phase:
    definition: Definition
    actions: dict[str, ActionText]
    stuck: tree.Block | None

    @property
    def is_chance(self) -> bool:
        return any(action.is_roll for action in self.actions.values())


def parse_all(
    node: Node | None, parse: Callable[[Scalar], tuple[T, ...]], context: Context
) -> tuple[T, ...]:
    """Parses a text or a list of texts, leaving out and reporting those that are wrong."""
    parsed: list[T] = []
    for text in entries.scalars(node):
        try:
            parsed += parse(text)
        except RuleError as error:
            context.report(error)
            # Whatever it meant to name must not be reported as unknown elsewhere.
            context.unreadable.update(
                re.findall(r"(?:^|\blet)[ \t]*(\w+)", text.text, re.MULTILINE)
            )
    return tuple(parsed)


def read_phases(context: Context) -> dict[str, Phase]:
    phases = {}
    for key, node in entries.pairs(entries.field(context.rules.root, "turn")):
        listed = [(name, body) for name, body in entries.pairs(node) if name.text != "stuck"]
        stuck = entries.field(node, "stuck")
        phase = phases[key.text] = Phase(
            context.define(key.text, "phase", key.span),
            {name.text: _action(name, body, context) for name, body in listed},
            None if stuck is None else parse_all(stuck, syntax.statements, context),
        )
        with context.recovering():
            entries.word(key, "a phase")
            entries.distinct_words((name for name, _ in listed), "an action")
            if phase.is_chance and len(listed) > 1:
                raise BAD_ACTION.error(
                    listed[1][0].span,
                    "a phase with a `roll` can have no other action",
                    "let the player choose in one phase, `then` roll in another",
                )
    if not phases:
        raise BAD_ACTION.error(context.rules.root.keys["turn"].span, "a turn needs a phase")
    return phases


def _action(key: Scalar, node: Node, context: Context) -> ActionText:
    def part(name: str, parse: Callable[[Scalar], tuple[T, ...]]) -> tuple[T, ...]:
        return parse_all(entries.field(node, name), parse, context)

    before = len(context.diagnostics)
    rolls, choices = part("roll", lambda text: (syntax.roll(text),)), part("choose", syntax.choices)
    with context.recovering():
        if rolls and choices:
            raise BAD_ACTION.error(
                choices[0].span,
                "an action cannot both roll and choose",
                "roll in one phase, `then` choose in the next; in a variant, `null` removes a key",
                (Label(rolls[0].span, "it rolls here"),),
            )
        if len(choices) > limits.CHOICES.value:
            hint = "make further choices in a later phase"
            raise past_limit(choices[limits.CHOICES.value].span, limits.CHOICES, hint)
    is_whole = len(context.diagnostics) == before
    for choice in (*rolls, *choices):
        definition = context.define(choice.name.text, "choice", choice.name.span)
        context.chosen.setdefault(choice.name.text, definition)
    return ActionText(
        definition=context.define(key.text, "action", key.span, entries.text_at(node, "about")),
        when=part("when", syntax.conditions),
        choices=rolls or choices,
        is_roll=entries.field(node, "roll") is not None,
        require=part("require", syntax.conditions),
        do=part("do", syntax.statements),
        then=part("then", syntax.destination),
        is_whole=is_whole,
    )
