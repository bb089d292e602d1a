"""Why a cell cannot be clicked: the rule of the action that comes closest to allowing it.

It is restricted Python, so an exported page runs this same code as WebAssembly.
"""

from typing import NamedTuple

from rulerun import limits
from rulerun.engine.native.restricted.primitives import CFunction, call

NONE = -1
ITSELF = -2  # in place of a probe, for a choice of a cell

# What is found. A dead end breaks no rule yet, but every way to go on from it does.
UNUSED, BROKEN, DEAD_END = 0, 1, 2

# A move's row: its action, whether it begins with the earlier clicks, the cell of its next click,
# and its choices.
ROW = 3 + limits.CHOICES.value

_MOST_NUMBERS = 4_096  # tried, in search of the one that stands for a cell
_MOST_REFUSALS = 5_000  # looked at, beyond a dead end
_WORST = 5


class Actions(NamedTuple):
    """Actions, choices and guards are each numbered through all the stages."""

    probe: CFunction  # see `emit.explaining`
    choices: list[int]  # by action: its first; and the number of all
    guards: list[int]  # likewise
    pointers: list[int]  # by choice: the probe of the cell that it stands for, `ITSELF` or `NONE`
    lows: list[int]
    highs: list[int]
    tests: list[int]  # by guard: its probe
    needs: list[int]  # by guard: how many choices come before it
    reads: list[int]  # by guard: after how many choices it can be tested
    has_reason: list[int]
    parts: list[int]  # by bit: equal for cells, for edges and for corners; `NONE` between rows


class Question(NamedTuple):
    """`clicked` has the cell of each click, or `NONE`. `found` gets a finding, action and guard."""

    position: list[int]
    moves: list[int]
    clicked: list[int]
    found: list[int]
    values: list[int]
    resume: list[int]


def question(position: list[int], moves: list[int], clicked: list[int]) -> Question:
    most = limits.CHOICES.value
    return Question(position, moves, clicked, [0, 0, 0], [0] * most, [0] * most)


def find(rules: Actions, asked: Question, first: int, stop: int, moves: int, clicks: int) -> None:
    """The actions from `first` to `stop` are the stage's, and the last click is the refused one."""
    best, asked.found[0] = _WORST, UNUSED
    for action in range(first, stop):
        if rules.choices[action + 1] - rules.choices[action] < clicks:
            continue
        if not _read_clicks(rules, asked, action, moves, clicks):
            continue
        is_open = False
        for move in range(moves):
            is_open = is_open or asked.moves[ROW * move] == action
        broken, reads_a_choice = NONE, False
        for guard in range(rules.guards[action], rules.guards[action + 1]):
            if rules.reads[guard] <= clicks and not _holds(rules, asked, guard):
                broken = guard if broken == NONE else broken
                reads_a_choice = reads_a_choice or rules.needs[guard] > 0
        # The author's own words come before a rule that can only be quoted.
        rank = _WORST
        if broken == NONE:
            rank = 2 if is_open else _WORST
        elif is_open:
            rank = 0 if rules.has_reason[broken] != 0 else 3
        elif not reads_a_choice:
            rank = 1 if rules.has_reason[broken] != 0 else 4
        if rank < best:
            best, asked.found[1] = rank, action
            asked.found[0] = DEAD_END if broken == NONE else BROKEN
            asked.found[2] = _furthest(rules, asked, action, clicks) if broken == NONE else broken


def _holds(rules: Actions, asked: Question, guard: int) -> bool:
    return call(rules.probe, asked.position, rules.tests[guard], asked.values) != 0


def _read_clicks(rules: Actions, asked: Question, action: int, moves: int, clicks: int) -> bool:
    """Sets the values that the clicks would be for an action, if they can be its choices.

    They cannot if it offers only cells where an edge was clicked, or the like.
    """
    known, has_cells, has_this_part = 0, False, False
    for move in range(moves):
        row = ROW * move
        if asked.moves[row] == action and asked.moves[row + 1] != 0:
            while known < clicks - 1:
                asked.values[known] = asked.moves[row + 3 + known]
                known += 1
            if asked.moves[row + 2] != NONE:
                part = rules.parts[asked.moves[row + 2]]
                has_cells = True
                has_this_part = has_this_part or part == rules.parts[asked.clicked[clicks - 1]]
    for index in range(known, clicks):
        if not _read_click(rules, asked, rules.choices[action] + index, index):
            return False
    return has_this_part or not has_cells


def _read_click(rules: Actions, asked: Question, choice: int, index: int) -> bool:
    pointer, cell = rules.pointers[choice], asked.clicked[index]
    if pointer == NONE or cell == NONE:
        return False
    if pointer == ITSELF:
        asked.values[index] = cell
        return True
    low = rules.lows[choice]
    for number in range(low, min(rules.highs[choice] + 1, low + _MOST_NUMBERS)):
        asked.values[index] = number
        if call(rules.probe, asked.position, pointer, asked.values) == cell:
            return True
    return False


def _furthest(rules: Actions, asked: Question, action: int, clicks: int) -> int:
    """The last guard that any way of going on from the clicks gets as far as, or `NONE`."""
    first, stop = rules.choices[action], rules.guards[action + 1]
    made, guard, furthest, refusals = clicks, rules.guards[action], NONE, 0
    while refusals < _MOST_REFUSALS:
        if guard < stop and rules.needs[guard] > made:
            asked.values[made], asked.resume[made] = rules.lows[first + made] - 1, guard
            made += 1
        elif guard < stop and _holds(rules, asked, guard):
            guard += 1
            continue
        else:
            furthest = max(furthest, guard) if guard < stop else furthest
            refusals += 1
        while made > clicks and not _next_value(rules, asked, first + made - 1, made - 1):
            made -= 1
        if made == clicks:
            break
        guard = asked.resume[made - 1]
    return furthest


def _next_value(rules: Actions, asked: Question, choice: int, index: int) -> bool:
    for value in range(asked.values[index] + 1, rules.highs[choice] + 1):
        if rules.pointers[choice] != ITSELF or rules.parts[value] != NONE:
            asked.values[index] = value
            return True
    return False
