"""Which phases lead to which, read from the rules as written and so under any settings."""

from collections.abc import Iterator

from rulerun import syntax
from rulerun.diagnostics import Code, Diagnostic, Span, closest
from rulerun.resolve.entries import field, pairs, scalars
from rulerun.source.nodes import Mapping, Node, Scalar
from rulerun.syntax import tree

UNREACHABLE = Code(
    "unreachable-phase",
    "No `then` or `go to` leads to this phase from the one in which a turn starts, so its actions "
    "are never played.",
    "warning",
)


def unreachable_phases(root: Mapping) -> Iterator[Diagnostic]:
    found = reachable(root)
    keys = [key for key, _ in pairs(field(root, "turn"))]
    inherited = [key.text for key in keys if key.span.source is not root.span.source]
    for key in keys:
        if (name := key.text) not in found:
            hint = f"add `then: {name}` to the action that comes before it, or remove it"
            if root.span.source is key.span.source and (near := closest(name, inherited)):
                hint = f"did you mean to change the parent's `{near}`?"
            yield UNREACHABLE.at(key.span, f"nothing leads to the phase `{name}`", hint)


def actions(root: Mapping) -> dict[tuple[str, str], Span]:
    """Where each action is named, by its phase and its name."""
    return {
        (phase.text, key.text): key.span
        for phase, body in pairs(field(root, "turn"))
        for key, _ in pairs(body)
        if key.text != "stuck"
    }


def first_phase(root: Mapping) -> str:
    return pairs(field(root, "turn"))[0][0].text


def reachable(root: Mapping) -> set[str]:
    waiting = [first_phase(root), *(each.text for each in scalars(field(root, "start")))]
    found = set()
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += _exits(field(field(root, "turn"), name))
    return found


def _exits(phase: Node | None) -> Iterator[str]:
    for _, action in pairs(phase):
        if not isinstance(action, Mapping):
            yield from _named(action)
            continue
        yield from _named(field(action, "do"))
        if isinstance(then := field(action, "then"), Scalar):
            yield from _targets(syntax.destination(then))


def _named(statements: Node | None) -> Iterator[str]:
    for scalar in scalars(statements):
        yield from _targets(syntax.statements(scalar))


def _targets(block: tree.Block) -> Iterator[str]:
    return (each.phase.text for each in tree.walk(block) if isinstance(each, tree.GoTo))
