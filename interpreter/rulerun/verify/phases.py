"""Which phases lead to which, read from the typed tree and so under any settings."""

from collections.abc import Iterator

from rulerun.diagnostics import Code, Diagnostic, closest
from rulerun.resolve import Resolved, typed

UNREACHABLE = Code(
    "unreachable-phase",
    "No `then` or `go to` leads to this phase from the one in which a turn starts, so its actions "
    "are never played.",
    "warning",
)


def unreachable_phases(game: Resolved) -> Iterator[Diagnostic]:
    found, own = reachable(game), game.rules.root.span.source
    inherited = [name for name, phase in game.phases.items() if phase.span.source is not own]
    for name, phase in game.phases.items():
        if name not in found:
            hint = f"add `then: {name}` to the action that comes before it, or remove it"
            if phase.span.source is own and (near := closest(name, inherited)):
                hint = f"did you mean to change the parent's `{near}`?"
            yield UNREACHABLE.at(phase.span, f"nothing leads to the phase `{name}`", hint)


def first_phase(game: Resolved) -> str:
    """The one in which a turn starts."""
    return next(iter(game.phases))


def reachable(game: Resolved) -> set[str]:
    waiting, found = [first_phase(game), game.opening], set()
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            phase = game.phases[name]
            for block in (phase.stuck or (), *(each.effect for each in phase.actions.values())):
                waiting += _targets(block)
    return found


def _targets(block: typed.Block) -> Iterator[str]:
    for statement in block:
        match statement:
            case typed.GoTo() | typed.EndTurn() if statement.phase:
                yield statement.phase
            case typed.If():
                yield from _targets(statement.then + statement.otherwise)
            case typed.For():
                yield from _targets(statement.body)
