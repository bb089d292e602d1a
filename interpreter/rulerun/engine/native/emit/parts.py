"""Writes the parts that a kernel calls (see `outlining`), each as a function of its own.

    NAME(i64 *steps, i64 depth, each parameter, the position as the frame passes it)

A routine or an expression returns its value, which means nothing if the steps have run out. An
effect changes the position in place, and returns which way it left, or `FAULT`.
"""

from rulerun import limits
from rulerun.core import ir
from rulerun.core.blocks import slots_written
from rulerun.core.facts import is_set
from rulerun.core.program import Program, Routine
from rulerun.engine.native.abi import FAULT
from rulerun.engine.native.emit.assembly import WORD, Module, Variable
from rulerun.engine.native.emit.effects import Effects
from rulerun.engine.native.emit.expressions import Expressions
from rulerun.engine.native.emit.frame import frame_for
from rulerun.engine.native.emit.meter import Meter
from rulerun.engine.native.emit.outlining import Outline, Part, exits, parameters
from rulerun.engine.native.emit.sets import sets_for
from rulerun.engine.native.emit.values import Number, Set
from rulerun.engine.native.layout import Layout


def write_parts(module: Module, program: Program, layout: Layout) -> None:
    """Those that the module has called, and those that they call."""
    names, written = Outline.of(program).names, set[str]()
    while waiting := module.called - written:
        written |= waiting
        for part, name in names.items():
            if name in waiting:
                write_part(module, program, layout, part)


def write_part(module: Module, program: Program, layout: Layout, part: Part) -> None:
    code = module.function(Outline.of(program).names[part])
    sets = sets_for(code, program.board)
    frame, fault = frame_for(sets, program, layout), code.label("fault")
    values = Expressions(sets, frame)
    values.depth = "%depth"
    code.takes("ptr %steps", "i64 %depth")
    given = program.routines[part].parameters if isinstance(part, int) else parameters(part)
    for number, local in enumerate(given):
        ref = f"%p{number}"
        code.takes(f"{sets.type if local.is_set else WORD} {ref}")
        values.bind(local, Set(ref, sets.cells) if local.is_set else Number(ref))
    if program.may_run_out:
        values.meter = Meter(code, fault, Variable("%steps", WORD))
    if isinstance(part, int):
        routine = program.routines[part]
        frame.receive(program.routine_reads[part], slots_written(routine.body))
        _routine(values, routine, fault)
    elif isinstance(part, tuple):
        frame.receive(program.slots, set())
        _effect(values, part, fault)
    else:
        frame.receive(program.slots, set())
        _expression(values, part, fault)


def _routine(values: Expressions, routine: Routine, fault: str) -> None:
    code = values.code
    values.depth = code.op("add", values.depth, 1)
    if values.meter:
        too_deep = code.compare("ugt", values.depth, limits.LOOKAHEAD.value)
        values.meter.charge(limits.WORK.value + 1, code.cast("zext", too_deep, "i1", WORD))
    Effects(values, fault, lambda _: fault, lambda _: None).in_place(routine.body)
    code.begin(fault)
    code.give(0)


def _effect(values: Expressions, block: ir.Block, fault: str) -> None:
    code = values.code
    labels = {leaving: code.label("exit") for leaving in exits(block)}
    Effects(values, fault, labels.__getitem__, lambda _: None).in_place(block)
    code.give(len(labels))
    for number, label in enumerate(labels.values()):
        code.begin(label)
        code.give(number)
    code.begin(fault)
    code.give(FAULT)


def _expression(values: Expressions, expr: ir.Expr, fault: str) -> None:
    code, value = values.code, values.in_place(expr)
    code.result = values.sets.type if is_set(expr) else WORD
    code.give((values.sets.clean(value) if isinstance(value, Set) else value).ref)
    code.begin(fault)
    code.give("zeroinitializer")
