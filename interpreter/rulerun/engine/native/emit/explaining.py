"""The kernels for a host that has no reference engine to ask what a move is, or what went wrong.

int64 choices(const uint64 *position, int64 *rows, int64 room)
    As `moves`, but each move is a row: its weight, its action, and the value of each choice.

int64 apply(const uint64 *position, int64 move, uint64 *after)
int64 notes()
    As the usual `apply`, but it keeps `notes`, whose address the second gives.

int64 probe(const uint64 *position, int64 number, const int64 *values)
    The value of one of a list of expressions, given the choices that it reads. It is 0 if the
    steps run out.
"""

from collections.abc import Sequence

from rulerun import limits
from rulerun.core import ir
from rulerun.core.program import Probe, Program, Stage
from rulerun.engine.native.abi import NO_ROOM
from rulerun.engine.native.emit.assembly import Function, Module
from rulerun.engine.native.emit.expressions import Expressions
from rulerun.engine.native.emit.frame import frame_for, read_stage
from rulerun.engine.native.emit.meter import Meter
from rulerun.engine.native.emit.notes import FAULT_NOTE, NOTES, STUCK_NOTE, note_fault
from rulerun.engine.native.emit.offers import each_move
from rulerun.engine.native.emit.sets import sets_for
from rulerun.engine.native.emit.stepping import Apply, reader
from rulerun.engine.native.emit.turn_loop import each_stage
from rulerun.engine.native.emit.values import Number
from rulerun.engine.native.layout import Layout

ROW = 2 + limits.CHOICES.value


def write_choices(module: Module, program: Program, layout: Layout) -> None:
    code = module.function("choices", "ptr %position", "ptr %rows", "i64 %room")
    values, done, listed = reader(code, program, layout), code.label("done"), code.variable(0)

    def append(offer: ir.Offer) -> None:
        index = code.get(listed)
        with code.when(code.compare("uge", index, "%room"), rare=True):
            code.give(NO_ROOM)
        row = code.item("%rows", code.op("mul", index, ROW))
        chosen = [values.number(choice).ref for choice in offer.choices]
        for column, word in enumerate([str(offer.weight), str(offer.action), *chosen]):
            code.store(code.item(row, column), word)
        code.add_to(listed, 1)

    def list_moves(stage: Stage) -> None:
        values.available.clear()
        each_move(values, stage.moves, append)
        code.jump(done)

    each_stage(code, program, read_stage(code, "%position"), done, list_moves)
    code.begin(done)
    code.give(code.get(listed))


def write_probe(
    module: Module, program: Program, layout: Layout, probes: Sequence[Probe], name: str = "probe"
) -> None:
    code = module.function(name, "ptr %position", "i64 %number", "ptr %values")
    sets = sets_for(code, program.board)
    frame = frame_for(sets, program, layout)
    frame.unpack("%position")
    values, failed = Expressions(sets, frame), code.label("failed")
    values.meter = Meter(code, failed) if program.may_run_out else None
    labels = {number: code.label("probe") for number in range(len(probes))}
    code.switch("%number", labels, failed)
    for label, probe in zip(labels.values(), probes, strict=True):
        code.begin(label)
        values.available.clear()
        for index, local in enumerate(probe.choices):
            values.bind(local, Number(code.load(code.item("%values", index))))
        code.give(values.number(probe.value).ref)
    code.begin(failed)
    code.give(0)


def write_evaluate(module: Module, program: Program, layout: Layout) -> None:
    write_probe(module, program, layout, [Probe((), e) for e in program.evaluation], "evaluate")


def write_noting_apply(module: Module, program: Program, layout: Layout) -> None:
    code = module.function("apply", "ptr %position", "i64 %move", "ptr %after")
    _NotingApply(code, program, layout).write()
    code = module.function("notes")
    code.give(code.value(f"ptrtoint ptr {NOTES} to i64"))


class _NotingApply(Apply):
    def __init__(self, code: Function, program: Program, layout: Layout) -> None:
        super().__init__(code, program, layout)
        self._stuck = code.variable(0)
        for note in FAULT_NOTE, STUCK_NOTE:
            code.store(code.item(NOTES, note), -1)

    def arrive(self, index: int, stuck: str) -> None:
        code, noted = self.code, self.code.label("noted")
        super().arrive(index, noted)
        code.begin(noted)
        self.values.available.clear()
        with code.when(code.compare("eq", code.get(self._stuck), 0)):
            code.store(code.item(NOTES, STUCK_NOTE), index)
        code.add_to(self._stuck, 1)
        with code.when(code.compare("ugt", code.get(self._stuck), limits.STUCK.value), rare=True):
            note_fault(self.values, self.program.stages[index].endless)
        code.jump(stuck)
