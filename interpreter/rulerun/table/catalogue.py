"""A program's actions as the flat lists that `objections` reads, and the words for its findings."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from rulerun.core import ir
from rulerun.core.facts import locals_in
from rulerun.core.program import Action, Guard, Probe, Program
from rulerun.table.objections import ITSELF, NONE, Actions
from rulerun.table.pointing import cell_of

UNUSED_CELL = "no move that is open now uses that cell"
UP_TO_CHANCE = "the next move is up to chance"

_PARTS = ("cell", "edge", "corner")


@dataclass(frozen=True)
class Catalogue:
    """`firsts` has each stage's first action. The host fills in the `probe` of `rules`."""

    firsts: list[int]
    actions: list[Action]
    guards: list[Guard]
    probes: list[Probe]
    rules: Actions


@lru_cache(maxsize=8)
def catalogue(program: Program) -> Catalogue:
    board, probes = program.board, dict[Probe, int]()
    actions = [action for stage in program.stages for action in stage.actions]
    # Nobody clicks a move of chance, so nothing is asked about one.
    thrown = {id(a) for stage in program.stages if stage.is_chance for a in stage.actions}
    choices = [(action, index) for action in actions for index in range(len(action.choices))]
    guards = [(action, guard) for action in actions for guard in action.guards]

    def probe(action: Action, value: ir.Expr | None) -> int:
        if value is None:
            return NONE
        given = tuple(choice.local for choice in action.choices)
        return probes.setdefault(Probe(given, value), len(probes))

    spans = [
        (0, board.width - 1) if choice.sort == "cell" else (choice.local.low, choice.local.high)
        for action in actions
        for choice in action.choices
    ]
    rules = Actions(
        probe=0,
        choices=[0, *accumulate(len(action.choices) for action in actions)],
        guards=[0, *accumulate(len(action.guards) for action in actions)],
        pointers=[
            ITSELF if a.choices[n].sort == "cell" else probe(a, cell_of(a, n)) for a, n in choices
        ],
        lows=[low for low, _ in spans],
        highs=[high for _, high in spans],
        tests=[NONE if id(a) in thrown else probe(a, guard.test) for a, guard in guards],
        needs=[guard.needs for _, guard in guards],
        reads=[_reads(action, guard) for action, guard in guards],
        has_reason=[int(bool(guard.reason)) for _, guard in guards],
        parts=[
            _PARTS.index(board.by_bit[bit].part) if bit in board.by_bit else NONE
            for bit in range(board.width)
        ],
    )
    firsts = [0, *accumulate(len(stage.actions) for stage in program.stages)]
    return Catalogue(firsts, actions, [guard for _, guard in guards], [*probes], rules)


def _reads(action: Action, guard: Guard) -> int:
    """A rule that is written after a choice need not wait for it, unless it is that choice's."""
    if guard.choice is not None:
        return guard.needs
    given, used = [choice.local.index for choice in action.choices], locals_in(guard.test)
    return next((n for n in range(guard.needs) if used <= {*given[:n]}), guard.needs)


def dead_end(action: Action) -> str:
    return f"no `{action.name}` goes on from there"
