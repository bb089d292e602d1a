"""Finds where a remembered roll or choice can still be read, so that it is cleared elsewhere.

Two positions that differ only in a throw that has been used up are then equal, which is what lets
a game with dice be solved. This is the usual backward analysis of live variables, over stages.
"""

from collections.abc import Sequence

from rulerun.core import ir
from rulerun.core.blocks import next_stages, slots_read
from rulerun.core.facts import slots_in
from rulerun.core.program import Stage


def live_slots(stages: Sequence[Stage], remembered: Sequence[ir.Slot]) -> list[set[int]]:
    """For each stage, the indexes of the remembered slots that it or a later one may read."""
    wanted = {slot.index for slot in remembered}
    live = [set[int]() for _ in stages]
    if not wanted:
        return live
    # An effect stores its choices first of all, so what it stores hides every earlier value.
    exits: list[tuple[int, set[int], set[int]]] = []
    for index, stage in enumerate(stages):
        live[index] = slots_read(stage.moves) & wanted
        for action in stage.actions:
            for guard in action.guards:
                live[index] |= slots_in(guard.test) & wanted
        for effect in (*(action.effect for action in stage.actions), stage.stuck):
            stored = {s.slot.index for s in effect if isinstance(s, ir.Store)} & wanted
            onward = next_stages(effect)
            reads = slots_read(effect) | (slots_read(stage.end) if onward else set())
            live[index] |= (reads & wanted) - stored
            exits.append((index, stored, onward))
    changed = True
    while changed:
        changed = False
        for index, stored, onward in exits:
            later = set[int]().union(*(live[stage] for stage in onward)) - stored
            changed |= not later <= live[index]
            live[index] |= later
    return live
