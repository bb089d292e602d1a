"""The reference engine: the turn loop of `core.program`, in plain Python. It is the specification.

Threads may share an engine: each call works on a frame of its own.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from rulerun.core import ir
from rulerun.core.facts import locals_needed
from rulerun.core.meaning import Closure, Frame, closure
from rulerun.core.program import OVER, Action, Guard, Position, Program, RawMove, Stage, stage_of
from rulerun.engine.groups import Group, moves_of, pick
from rulerun.engine.rng import Rng
from rulerun.engine.statements import Exit, Run, failure, place, runner

_Resets: TypeAlias = list[tuple[int, int | tuple[int, ...]]]


def _resets(slots: tuple[ir.Slot, ...], program: Program) -> _Resets:
    width = program.board.width
    return [
        (slot.index, (slot.start,) * width if slot.shape == "counters" else slot.start)
        for slot in slots
    ]


class _ActionCode:
    def __init__(self, action: Action, program: Program) -> None:
        self._guards = action.guards
        self.places = [place(choice.local) for choice in action.choices]
        self.effect = runner(action.effect, program)
        self._domains = [
            program.board.by_bit if c.sort == "cell" else range(c.local.low, c.local.high + 1)
            for c in action.choices
        ]

    def bind(self, frame: Frame, move: RawMove) -> None:
        for number, index in enumerate(self.places, 1):
            frame[index] = move[number]

    def refusal(self, frame: Frame) -> Guard | None:
        return next((guard for guard, holds in self._tests if not holds(frame)), None)

    def refusals(
        self, frame: Frame, values: tuple[int, ...], start: int = 0
    ) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Tests the guards from `start` on, and tries each value of a choice once one needs it."""
        for index, value in zip(self.places, values, strict=False):
            frame[index] = value
        for number, (guard, holds) in enumerate(self._tests[start:], start):
            if guard.needs > len(values):
                for value in self._domains[len(values)]:
                    yield from self.refusals(frame, (*values, value), number)
                return
            if not holds(frame):
                yield number, values
                return

    @cached_property
    def _tests(self) -> list[tuple[Guard, Closure]]:
        return [(guard, closure(guard.test)) for guard in self._guards]


class _StageCode:
    def __init__(self, stage: Stage, program: Program) -> None:
        self.forgets = _resets(stage.forgets, program)
        self.moves: Run = runner(stage.moves, program)
        self.stuck: Run = runner(stage.stuck, program)
        self.end: Run = runner(stage.end, program)
        self.actions = [_ActionCode(action, program) for action in stage.actions]


class _Stages(dict[int, _StageCode]):
    """Each stage's closures, made when play first reaches it."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def __missing__(self, index: int) -> _StageCode:
        return self.setdefault(index, _StageCode(self._program.stages[index], self._program))


class Reference:
    """Runs one program. A fault in the rules raises `RuleError`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._stages = _Stages(program)
        self._locals = [0] * program.locals
        self._size = 1 + len(program.slots)
        self._remembered = _resets(program.remembered, program)
        # Making a move finds the next ones, which are most often what is asked for next.
        self._latest: tuple[Position, list[Group]] = ((), [])

    def start(self) -> Position:
        """The first position: set up, and in a stage that offers a move unless the game is over."""
        frame: Frame = [0] * self._size + self._locals
        for index, value in _resets(self.program.slots, self.program):
            frame[index] = value
        self._enter(frame, runner(self.program.setup, self.program)(frame, []))
        return self._position(frame)

    def moves(self, position: Position) -> list[RawMove]:
        """The legal moves in the program's order; none once the game is over."""
        return moves_of(self._groups(position))

    def count(self, position: Position) -> int:
        """How many legal moves there are."""
        return sum(size for size, _, _, _ in self._groups(position))

    def weights(self, position: Position) -> list[int]:
        """The weight of each of `moves(position)`."""
        return [weight for size, weight, _, _ in self._groups(position) for _ in range(size)]

    def apply(self, position: Position, move: RawMove) -> Position:
        """The position after a move, which must be legal."""
        return self.advance(position, move)[0]

    def advance(self, position: Position, move: RawMove) -> tuple[Position, bool]:
        """The position after a legal move, and whether the turn or the game ended with it."""
        return self.trace(position, move)[:2]

    def trace(self, position: Position, move: RawMove) -> tuple[Position, bool, list[Position]]:
        """As `advance`, and each position in which the move sets off a `stuck` rule, in order."""
        frame = self._frame(position)
        groups, turn_ended, stuck = self._enter(frame, self._make(frame, move))
        after = self._position(frame)
        self._latest = after, groups
        return after, turn_ended, stuck

    def random_move(self, position: Position, rng: Rng) -> RawMove:
        """A legal move by one draw, each as likely as its weight. The game must not be over."""
        return pick(self._groups(position), rng)

    def playout(self, position: Position, rng: Rng, limit: int) -> tuple[Position, int]:
        """Plays at random to the end, or for `limit` moves: the last position, the moves made."""
        frame = self._frame(position)
        groups = self._groups(position)
        made = 0
        while groups and made < limit:
            groups = self._enter(frame, self._make(frame, pick(groups, rng)))[0]
            made += 1
        return self._position(frame), made

    def refusal(self, position: Position, move: RawMove) -> Guard | None:
        """The first rule that a move of this stage breaks; None if it is legal."""
        frame = self._frame(position)
        action = self._stages[frame[0]].actions[move[0]]
        action.bind(frame, move)
        return action.refusal(frame)

    def refusals(
        self, position: Position, action: int, chosen: Sequence[int]
    ) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Every way to go on from the first choices of an action that breaks one of its guards.

        Each is that guard's index, and the choices made up to it.
        """
        frame = self._frame(position)
        return self._stages[frame[0]].actions[action].refusals(frame, tuple(chosen))

    def evaluate(self, expr: ir.Expr, position: Position) -> int:
        return closure(expr)(self._frame(position) + [0] * locals_needed((ir.If(expr, ()),)))

    def run(self, block: ir.Block, position: Position) -> Position:
        """The position after some statements. Unless they leave, the stage is not entered anew."""
        frame = self._frame(position) + [0] * locals_needed(block)
        if leaving := runner(block, self.program)(frame, []):
            self._enter(frame, leaving)
        return self._position(frame)

    def enter(self, position: Position, stage: int) -> Position:
        """The position on entering a stage, after any `stuck` rules that this sets off."""
        frame = self._frame(position)
        self._enter(frame, ir.Goto(stage, ends_turn=False))
        return self._position(frame)

    def _frame(self, position: Position) -> Frame:
        return [*position, *self._locals]

    def _position(self, frame: Frame) -> Position:
        return tuple(frame[: self._size])

    def _groups(self, position: Position) -> list[Group]:
        latest, groups = self._latest
        if position is not latest:
            groups = []
            if (stage := stage_of(position)) != OVER:
                self._stages[stage].moves(self._frame(position), groups)
        return groups

    def _make(self, frame: Frame, move: RawMove) -> Exit | None:
        stage = self._stages[frame[0]]
        action = stage.actions[move[0]]
        action.bind(frame, move)
        return _then_end(action.effect, stage, frame)

    def _enter(
        self, frame: Frame, leaving: Exit | None
    ) -> tuple[list[Group], bool, list[Position]]:
        """Goes on to a stage that has moves, or to the end.

        Returns those moves, whether a turn ended, and the positions that were stuck on the way.
        """
        groups: list[Group] = []
        turn_ended = False
        stuck: list[Position] = []
        while isinstance(leaving, ir.Goto):
            turn_ended |= leaving.ends_turn
            frame[0] = leaving.stage
            stage = self._stages[leaving.stage]
            for index, value in stage.forgets:
                frame[index] = value
            stage.moves(frame, groups)
            if groups:
                return groups, turn_ended, stuck
            stuck.append(self._position(frame))
            if len(stuck) > self.program.most_stuck:
                raise failure(self.program.stages[leaving.stage].endless, frame, self.program)
            leaving = _then_end(stage.stuck, stage, frame)
        assert leaving is not None, "an effect always leaves by Goto or Finish"
        frame[0] = OVER
        for index, value in self._remembered:
            frame[index] = value
        return groups, True, stuck


def _then_end(effect: Run, stage: _StageCode, frame: Frame) -> Exit | None:
    """Runs an effect and, if the game goes on, the rules that may end it."""
    leaving = effect(frame, [])
    return (stage.end(frame, []) or leaving) if isinstance(leaving, ir.Goto) else leaving
