"""Writes the routines that a kernel calls, each as a function of its own.

    i64 routineN(i64 *steps, i64 depth, each parameter, each slot that it may read)

Counters are passed by address, and copied only by a routine that writes them.
"""

from rulerun import limits
from rulerun.core.blocks import slots_written
from rulerun.core.program import Program
from rulerun.engine.native.emit.assembly import WORD, Module, Variable
from rulerun.engine.native.emit.effects import Effects
from rulerun.engine.native.emit.expressions import Expressions
from rulerun.engine.native.emit.frame import Frame
from rulerun.engine.native.emit.meter import Meter
from rulerun.engine.native.emit.sets import sets_for
from rulerun.engine.native.emit.values import Number, Set
from rulerun.engine.native.layout import Layout


def write_routines(module: Module, program: Program, layout: Layout) -> None:
    written: set[int] = set()
    while waiting := sorted(module.called - written):
        written.update(waiting)
        for index in waiting:
            _write(module, program, layout, index)


def _write(module: Module, program: Program, layout: Layout, index: int) -> None:
    routine, slots = program.routines[index], program.routine_reads[index]
    code = module.function(f"ahead{index}")
    sets = sets_for(code, program.board)
    frame, fault = Frame(sets, program, layout), code.label("fault")
    values = Expressions(sets, frame)
    code.takes("ptr %steps", "i64 %depth")
    values.depth = code.op("add", "%depth", 1)
    for number, local in enumerate(routine.parameters):
        code.takes(f"{sets.type if local.is_set else WORD} %p{number}")
        values.bind(
            local, (Set(f"%p{number}", local.high) if local.is_set else Number(f"%p{number}"))
        )
    changed = slots_written(routine.body)
    for slot in slots:
        code.takes(f"{frame.passed_as(slot)} %slot{slot.index}")
        frame.receive(slot, f"%slot{slot.index}", will_write=slot in changed)
    if program.may_run_out:
        values.meter = Meter(code, fault, Variable("%steps", WORD))
        too_deep = code.compare("ugt", values.depth, limits.LOOKAHEAD.value)
        values.meter.charge(limits.WORK.value + 1, code.cast("zext", too_deep, "i1", WORD))
    Effects(values, fault, lambda _: fault, lambda _: None).whole(routine.body)
    code.begin(fault)
    code.give(0)  # the caller sees that the steps have run out
