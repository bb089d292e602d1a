"""Keeps a roll or choice in the position for as long as a later phase may read it."""

from collections.abc import Sequence
from dataclasses import replace

from rulerun.core import ir
from rulerun.core.blocks import next_stages
from rulerun.core.liveness import live_slots
from rulerun.core.program import Action, Choice, Stage, Variable
from rulerun.diagnostics import Code, Label, RuleError, Span
from rulerun.lower.slots import Slots
from rulerun.lower.values import Value, of_sort
from rulerun.resolve import Definition
from rulerun.resolve.errors import Errors
from rulerun.resolve.types import WRONG_TYPE

NOT_CHOSEN = Code(
    "not-chosen",
    "A rule reads a roll or choice at a point where it may not have been made yet. It can be read "
    "after its own line, and in phases that are only reached through its action.",
)


class Remembered:
    """A choice gets its slot when it is first read, until the stages are finished."""

    def __init__(self, chosen: dict[str, Definition], slots: Slots) -> None:
        self.variables: dict[str, Variable] = {}
        self.is_finished = False
        self._chosen, self._slots = chosen, slots
        self._kinds: dict[str, list[int]] = {}
        self._reads: dict[str, list[tuple[str | None, Span]]] = {}  # by name: phase and place

    def add(self, made: Sequence[Choice], span: Span) -> None:
        """`made` is the choice as each action and player make it."""
        name, sort = made[0].name, made[0].sort
        if any(choice.sort != sort for choice in made):
            message = f"`{name}` is chosen as different kinds of thing by different actions"
            raise WRONG_TYPE.error(span, message, "give those choices different names")
        unset = 0 if sort == "number" else -1
        low = min(unset, *(choice.local.low for choice in made))
        high = max(unset, *(choice.local.high for choice in made))
        self._kinds[name] = sorted({kind for choice in made for kind in choice.kinds})
        self.variables[name] = Variable(
            name, sort, self._slots.number(name, span, low, high, unset)
        )

    def read(self, name: str, span: Span, phase: str | None) -> Value:
        if not self.is_finished:
            self._reads.setdefault(name, []).append((phase, span))
        variable = self.variables[name]
        members = self._kinds[name] or range(max(0, variable.slot.low), variable.slot.high + 1)
        return of_sort(variable.sort, ir.Load(variable.slot), members)

    def not_chosen(self, name: str, span: Span) -> RuleError:
        return NOT_CHOSEN.error(
            span,
            f"`{name}` may not have been chosen yet when this is read",
            "read it only after its action, or keep it in one of the `variables`",
            (Label(self._chosen[name].span, "it is chosen here"),),
        )

    def storing(self, stages: list[Stage]) -> list[Stage]:
        """The stages, storing what is remembered, which nothing more can be from now on."""
        self.is_finished = True
        return [replace(s, actions=tuple(map(self._storing, s.actions))) for s in stages]

    def forgetting(
        self, stages: list[Stage], first: int, setup_reads: set[int]
    ) -> tuple[Stage, ...]:
        """The stages, forgetting what is remembered as early as they can."""
        slots = [variable.slot for variable in self.variables.values()]
        live, errors = live_slots(stages, slots), Errors()
        for name, variable in self.variables.items():
            if variable.slot.index in live[first] | setup_reads:
                early = {None, *_phases_before(name, stages, first)}
                _, span = min(self._reads[name], key=lambda read: read[0] not in early)
                errors.add(self.not_chosen(name, span))
        errors.raise_any()
        return tuple(
            replace(stage, forgets=tuple(slot for slot in slots if slot.index not in alive))
            for stage, alive in zip(stages, live, strict=True)
        )

    def _storing(self, action: Action) -> Action:
        kept = (c for c in action.choices if c.name in self.variables)
        stores = (ir.Store(self.variables[c.name].slot, c.local, span=action.span) for c in kept)
        return replace(action, effect=(*stores, *action.effect))


def _phases_before(name: str, stages: list[Stage], first: int) -> set[str]:
    """Those that play can reach without making the choice."""
    reached, waiting = {first}, [first]
    while waiting:
        stage = stages[waiting.pop()]
        others = (a.effect for a in stage.actions if all(c.name != name for c in a.choices))
        onward = next_stages(stage.stuck).union(*map(next_stages, others)) - reached
        reached |= onward
        waiting += onward
    return {stages[index].phase for index in reached}
