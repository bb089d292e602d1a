"""The turn loop of `core.program`, as one function with a block for each stage."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from rulerun import limits
from rulerun.core import blocks, ir
from rulerun.core.facts import locals_in
from rulerun.core.program import Program, Stage
from rulerun.core.steps import MOVE_STEPS, block_steps
from rulerun.engine.native.emit.assembly import Function
from rulerun.engine.native.emit.counting import MoveCounter
from rulerun.engine.native.emit.effects import Effects
from rulerun.engine.native.emit.expressions import Expressions
from rulerun.engine.native.emit.frame import frame_for
from rulerun.engine.native.emit.groups import Group
from rulerun.engine.native.emit.meter import Meter
from rulerun.engine.native.emit.picking import Handover, Picker
from rulerun.engine.native.emit.sets import sets_for
from rulerun.engine.native.layout import Layout

# The most operations to spend on giving each way out of a stage its own copy of `end`.
_MOST_COPIED = 400
# A block that ends the game, and has more operations than this, is written once for all stages.
_MOST_REPEATED = 60


class TurnLoop(ABC):
    """A kernel says what happens on arriving in a stage; this writes the rest.

    `fault` and `over` are labels for the kernel to define. `moves` counts the moves made.
    """

    def __init__(
        self, code: Function, program: Program, layout: Layout, *, keeps_floods: bool = False
    ) -> None:
        self.code = code
        self.program = program
        sets = sets_for(code, program.board)
        self.frame = frame_for(sets, program, layout)
        self.values = Expressions(sets, self.frame, keeps_floods=keeps_floods)
        self.fault, self.over = code.label("fault"), code.label("over")
        self.moves = code.variable(0)
        self.values.meter = Meter(code, self.fault) if program.may_run_out else None
        self._endings: dict[ir.Block, str | None] = {}
        self._stuck_at, self._stuck_run = code.variable(-1), code.variable(0)
        self._finish = code.label("finish")
        self._entries: dict[int, str] = {}
        self._unwritten: list[int] = []
        self._exits: dict[ir.Goto, str] = {}

    @abstractmethod
    def arrive(self, index: int, stuck: str) -> None:
        """Writes the start of a stage, which jumps to `stuck` if there are no moves."""

    def passing(self, stage: Stage, goto: ir.Goto, *, was_stuck: bool) -> None:  # noqa: B027
        """Writes what the kernel does on the way from one stage to the next."""

    def stalled(self) -> None:  # noqa: B027
        """Writes what the kernel does before a `stuck` rule."""

    def restart(self) -> None:
        self.code.set(self.moves, 0)
        self.code.set(self._stuck_at, -1)
        if self.values.meter:
            self.values.meter.restart()

    def entry(self, index: int) -> str:
        """The label of a stage, which `write_stages` will define."""
        if index not in self._entries:
            self._entries[index] = self.code.label(f"stage{index}")
            self._unwritten.append(index)
        return self._entries[index]

    def write_stages(self) -> None:
        code = self.code
        while self._unwritten:
            index = self._unwritten.pop(0)
            stage, stuck = self.program.stages[index], code.label("stuck")
            code.begin(self._entries[index])
            for slot in stage.forgets:
                self.frame.reset(slot)
            self.values.available.clear()
            self.arrive(index, stuck)
            self.write_exits(stage)
            code.begin(stuck)
            self.values.available.clear()
            self._count_stuck()
            self.stalled()
            self.run(stage.stuck)
            self.write_exits(stage, was_stuck=True)
        for block, label in list(self._endings.items()):
            if label:
                code.begin(label)
                self.values.available.clear()
                Effects(self.values, self.fault, self._exit, lambda _: None).run(block)
        code.begin(self._finish)
        for slot in self.program.remembered:
            self.frame.reset(slot)
        code.jump(self.over)

    def run(self, effect: ir.Block) -> None:
        """Writes an effect. `write_exits` must follow before another stage is begun."""
        with self.values.available.dead_end():
            Effects(self.values, self.fault, self._exit, self._ending).whole(effect)
        self.code.leave("unreachable")

    def count(self, stage: Stage, *, to_pick: bool = False) -> tuple[list[Group], str]:
        """Counts the moves on arriving in a stage: their groups, and their total weight."""
        counter, meter = MoveCounter(self.values, to_pick=to_pick), self.values.meter
        if meter:
            meter.charge(block_steps(stage.moves))
        groups = counter.groups(stage.moves)
        total = counter.total(groups)
        if meter and not stage.is_throw:
            meter.charge(MOVE_STEPS, total)
        return groups, total

    def pick(self, groups: list[Group], ticket: str, moves: Handover) -> None:
        """Hands over the move on which a ticket falls."""
        with self.values.available.dead_end(), self.values.unmetered():
            Picker(self.values, moves.give, self.fault).pick(groups, ticket)

    def play(
        self, stage: Stage, moves: Handover, before: Callable[[], None] = lambda: None
    ) -> None:
        """Makes the move that has been handed over."""
        for index in moves.receive(stage):
            before()
            if self.values.meter:
                self.values.meter.restart()
            self.run(stage.actions[index].effect)

    def write_exits(self, stage: Stage, *, was_stuck: bool = False) -> None:
        code, exits = self.code, self._exits
        self._exits = {}
        if len(exits) < 2 or blocks.size(stage.end) * len(exits) <= _MOST_COPIED:
            for goto, label in exits.items():
                code.begin(label)
                self._end(stage)
                self._go(stage, goto, was_stuck)
            return
        way, end = code.variable(), code.label("end")
        for number, label in enumerate(exits.values()):
            code.begin(label)
            code.set(way, number)
            code.jump(end)
        code.begin(end)
        self._end(stage)
        onward = {goto: code.label("onward") for goto in exits}
        code.switch(code.get(way), dict(enumerate(onward.values())), self.fault)
        for goto, label in onward.items():
            code.begin(label)
            self._go(stage, goto, was_stuck)

    def _exit(self, leaving: ir.Goto | ir.Finish) -> str:
        if isinstance(leaving, ir.Finish):
            return self._finish
        return self._exits.setdefault(leaving, self.code.label("exit"))

    def _ending(self, block: ir.Block) -> str | None:
        if not block or not isinstance(block[-1], ir.Finish):
            return None
        if block not in self._endings:
            is_shared = blocks.size(block) > _MOST_REPEATED and _stands_alone(block)
            self._endings[block] = self.code.label("ending") if is_shared else None
        return self._endings[block]

    def _end(self, stage: Stage) -> None:
        self.values.available.clear()
        Effects(self.values, self.fault, self._exit, self._ending).whole(stage.end)

    def _go(self, stage: Stage, goto: ir.Goto, was_stuck: bool) -> None:
        self.passing(stage, goto, was_stuck=was_stuck)
        self.code.jump(self.entry(goto.stage))

    def _count_stuck(self) -> None:
        # Noting when the run began spares every move from resetting it.
        code, moves = self.code, self.code.get(self.moves)
        goes_on = code.compare("eq", code.get(self._stuck_at), moves)
        run = code.op("add", code.select(goes_on, code.get(self._stuck_run), 0), 1)
        code.set(self._stuck_at, moves)
        code.set(self._stuck_run, run)
        code.jump_if(code.compare("ugt", run, limits.STUCK.value), self.fault, rare=True)


def each_stage(
    code: Function, program: Program, stage: str, otherwise: str, write: Callable[[Stage], None]
) -> None:
    """Branches on a stage's number, to the code that `write` gives for each."""
    labels = {index: code.label("case") for index in range(len(program.stages))}
    code.switch(stage, labels, otherwise)
    for index, label in labels.items():
        code.begin(label)
        write(program.stages[index])


def _stands_alone(block: ir.Block) -> bool:
    """Whether it reads no local but its own, and can only end the game."""
    own = {each.local.index for each in blocks.walk(block) if isinstance(each, ir.Bind | ir.For)}
    is_closed = all(locals_in(expr) <= own for expr in blocks.expressions(block))
    return is_closed and not blocks.next_stages(block)
