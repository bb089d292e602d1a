"""Keeps a roll or choice in the position for as long as a later phase may read it."""

from dataclasses import replace

from rulerun.check.choices import lower_choices
from rulerun.check.coercion import WRONG_TYPE
from rulerun.check.context import Context, Scope, already_reported
from rulerun.check.phases import Phase
from rulerun.check.values import Value, of_sort
from rulerun.core import ir
from rulerun.core.facts import walk
from rulerun.core.liveness import live_slots
from rulerun.core.program import Action, Choice, Stage, Variable
from rulerun.diagnostics import Code, Label, RuleError, Span
from rulerun.syntax import tree

NOT_CHOSEN = Code(
    "not-chosen",
    "A rule reads a roll or choice at a point where it may not have been made yet. It can be read "
    "after its own line, and in phases that are only reached through its action.",
)


class Memory:
    def __init__(self, context: Context, phases: dict[str, Phase]) -> None:
        self.context, self.phases = context, phases
        self.variables: dict[str, Variable] = {}
        self.is_sealed = False
        self._reads: dict[str, list[tuple[str | None, Span]]] = {}  # by name: phase and place
        self._pending: set[str] = set()

    def read(self, name: tree.Name, phase: str | None) -> Value:
        if name.text not in self.variables:
            if self.is_sealed or name.text in self._pending:
                raise self._not_chosen(name.text, name.span)
            self._pending.add(name.text)
            try:
                self.variables[name.text] = self._allot(name)
            finally:
                self._pending.discard(name.text)
        self._reads.setdefault(name.text, []).append((phase, name.span))
        variable = self.variables[name.text]
        members = range(max(0, variable.slot.low), variable.slot.high + 1)
        return of_sort(variable.sort, ir.Load(variable.slot), members)

    def _allot(self, name: tree.Name) -> Variable:
        made: list[Choice] = []
        for phase in self.phases.values():
            for action in phase.actions.values():
                texts = [choice.name.text for choice in action.choices]
                if name.text not in texts:
                    continue
                upto = replace(action, choices=action.choices[: texts.index(name.text) + 1])
                for me in self.context.seats:
                    scope = Scope(self.context, me, phase.definition.name)
                    offered = lower_choices(upto, scope, with_conditions=False)
                    if not offered.is_sound:
                        raise already_reported()
                    made.append(offered.choices[-1])
        if not made:
            raise already_reported()
        sort = made[0].sort
        if any(choice.sort != sort for choice in made):
            message = f"`{name.text}` is chosen as different kinds of thing by different actions"
            raise WRONG_TYPE.error(name.span, message, "give those choices different names")
        unset = 0 if sort == "number" else -1
        low = min(unset, *(choice.local.low for choice in made))
        high = max(unset, *(choice.local.high for choice in made))
        slot = self.context.slot(name.text, "number", name.span, low, high, unset)
        return Variable(name.text, sort, slot)

    def _not_chosen(self, name: str, span: Span) -> RuleError:
        return NOT_CHOSEN.error(
            span,
            f"`{name}` may not have been chosen yet when this is read",
            "read it only after its action, or keep it in one of the `variables`",
            (Label(self.context.chosen[name].span, "it is chosen here"),),
        )

    def woven(self, stages: list[Stage], first: int, setup_reads: set[int]) -> tuple[Stage, ...]:
        """The stages, storing what is remembered and forgetting it as early as they can."""
        self.is_sealed = True
        stages = [replace(s, actions=tuple(map(self._storing, s.actions))) for s in stages]
        slots = [variable.slot for variable in self.variables.values()]
        live = live_slots(stages, slots)
        for name, variable in self.variables.items():
            if variable.slot.index in live[first] | setup_reads:
                early = {None, *_phases_before(name, stages, first)}
                _, span = min(self._reads[name], key=lambda read: read[0] not in early)
                self.context.report(self._not_chosen(name, span))
        return tuple(
            replace(stage, forgets=tuple(slot for slot in slots if slot.index not in alive))
            for stage, alive in zip(stages, live, strict=True)
        )

    def _storing(self, action: Action) -> Action:
        kept = (c for c in action.choices if c.name in self.variables)
        stores = (ir.Store(self.variables[choice.name].slot, choice.local) for choice in kept)
        return replace(action, effect=(*stores, *action.effect))


def _phases_before(name: str, stages: list[Stage], first: int) -> set[str]:
    """Those that play can reach without making the choice."""
    reached, waiting = {first}, [first]
    while waiting:
        stage = stages[waiting.pop()]
        others = (a.effect for a in stage.actions if all(c.name != name for c in a.choices))
        exits = (s for effect in (*others, stage.stuck) for s in walk(effect))
        onward = {s.stage for s in exits if isinstance(s, ir.Goto)} - reached
        reached |= onward
        waiting += onward
    return {stages[index].phase for index in reached}
