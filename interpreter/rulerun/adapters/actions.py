"""A fixed number for every move that a game could ever offer."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import prod
from typing import TypeAlias

from rulerun import limits
from rulerun.core.bits import bits
from rulerun.core.board import Board, Cell
from rulerun.core.ir import Sort
from rulerun.core.program import OVER, Action, Program, stage_of
from rulerun.diagnostics import past_limit
from rulerun.engine.naming import value_name
from rulerun.play import Game, IllegalMove, Move, State, internal

# Actions of different phases share their numbers when their moves are written alike.
_Form: TypeAlias = tuple[str, tuple[Sort, ...]]


def cells_in_order(board: Board) -> list[Cell]:
    """A grid's cells row by row from a1, then any edges and corners; other cells as the file gives
    them; and stores last."""
    return sorted(
        board.cells,
        key=lambda cell: (cell.is_store, not cell.is_field, cell.row, cell.column, cell.bit),
    )


def _form(action: Action) -> _Form:
    return action.name, tuple(choice.sort for choice in action.choices)


def _values(program: Program, actions: list[Action], index: int) -> Sequence[int]:
    """All that one choice could be, in the order of its numbers."""
    match actions[0].choices[index].sort:
        case "cell":
            return [cell.bit for cell in cells_in_order(program.board)]
        case "player":
            return range(len(program.players))
        case "direction":
            return range(len(program.directions))
        case "kind":
            return range(len(program.kinds))
        case "card":
            return list(bits(program.deck.mask))
        case "trait":
            return sorted({word for action in actions for word in action.choices[index].kinds})
        case _:
            chosen = [action.choices[index].local for action in actions]
            return range(min(each.low for each in chosen), max(each.high for each in chosen) + 1)


class ActionNumbers:
    """Numbers the players' moves from 0, or with `chance` the outcomes of chance.

    Each action has a block of numbers, in the order of the file. Within a block the choices count
    like digits, the last one fastest.
    """

    def __init__(self, game: Game, chance: bool = False) -> None:
        self._program = program = internal.program(game)
        self._chance = chance
        alike: dict[_Form, list[Action]] = {}
        for stage in sorted(program.stages, key=lambda s: -1 if s.player is None else s.player):
            if stage.is_chance == chance:
                for action in stage.actions:
                    alike.setdefault(_form(action), []).append(action)
        self._forms = list(alike)
        self._digits = [
            [_values(program, actions, index) for index in range(len(sorts))]
            for (_, sorts), actions in alike.items()
        ]
        sizes = [prod(map(len, digits)) for digits in self._digits]
        self._starts = list(accumulate(sizes, initial=0))
        if self._starts[-1] > limits.ACTION_NUMBERS.value:
            largest = alike[self._forms[sizes.index(max(sizes))]][0]
            hint = "split the action over two phases, with fewer choices in each"
            raise past_limit(largest.span, limits.ACTION_NUMBERS, hint)
        self._blocks = {form: block for block, form in enumerate(self._forms)}

    def __len__(self) -> int:
        return self._starts[-1]

    def text(self, number: int) -> str:
        """The move that a number stands for, legal or not."""
        if not 0 <= number < len(self):
            raise IllegalMove(str(number), f"actions are numbered from 0 to {len(self) - 1}")
        block = bisect_right(self._starts, number) - 1
        name, sorts = self._forms[block]
        rest, words = number - self._starts[block], list[str]()
        for sort, values in zip(sorts[::-1], self._digits[block][::-1], strict=True):
            rest, digit = divmod(rest, len(values))
            words.insert(0, value_name(self._program, sort, values[digit]))
        return " ".join([name, *words])

    def number(self, state: State, move: Move | str) -> int:
        """The number of a move that is legal in `state`."""
        raw = internal.raw_move(state.move(move))
        if state.is_chance != self._chance:
            raise ValueError("the players' moves and those of chance are numbered apart")
        return self.legal(state)[internal.raw_moves(state).index(raw)]

    def legal(self, state: State) -> list[int]:
        """The number of each of `state.moves()`; none if they are of the other kind."""
        stage = stage_of(internal.visible_position(state))
        if stage == OVER or state.is_chance != self._chance:
            return []
        blocks = [self._blocks[_form(action)] for action in self._program.stages[stage].actions]
        numbers = []
        for action, *choices in internal.raw_moves(state):
            offset = 0
            for values, choice in zip(self._digits[blocks[action]], choices, strict=True):
                offset = offset * len(values) + values.index(choice)
            numbers.append(self._starts[blocks[action]] + offset)
        return numbers
