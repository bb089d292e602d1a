"""A kernel's whole text."""

from typing import assert_never

from rulerun.core.program import Position, Program
from rulerun.engine.native.abi import Kernel
from rulerun.engine.native.emit.assembly import Features, Module
from rulerun.engine.native.emit.playing import write_batch, write_playout
from rulerun.engine.native.emit.routines import write_routines
from rulerun.engine.native.emit.stepping import write_apply, write_count, write_moves
from rulerun.engine.native.layout import Layout


def assembly(program: Program, kernel: Kernel, features: Features, start: Position) -> str:
    """An LLVM module with a function named as the kernel is. Only `batch` depends on `start`."""
    module, layout = Module(features), Layout(program)
    match kernel:
        case "moves" | "candidates":
            write_moves(module, program, layout, kernel)
        case "count":
            write_count(module, program, layout)
        case "apply":
            write_apply(module, program, layout)
        case "playout":
            write_playout(module, program, layout)
        case "batch":
            write_batch(module, program, layout, start)
        case _:
            assert_never(kernel)
    write_routines(module, program, layout)
    return module.text()
