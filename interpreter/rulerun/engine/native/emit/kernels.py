"""A kernel's whole text, and that of the parts that kernels share."""

from typing import assert_never

from rulerun.core.program import Position, Program
from rulerun.engine.native.abi import Kernel
from rulerun.engine.native.emit.assembly import Features, Module
from rulerun.engine.native.emit.explaining import write_evaluate
from rulerun.engine.native.emit.outlining import Outline
from rulerun.engine.native.emit.parts import write_part, write_parts
from rulerun.engine.native.emit.playing import write_batch, write_playout
from rulerun.engine.native.emit.stepping import write_apply, write_count, write_moves
from rulerun.engine.native.layout import Layout
from rulerun.engine.native.llvm import PLAIN


def assembly(
    program: Program, kernel: Kernel, features: Features, start: Position, *, whole: bool = True
) -> str:
    """An LLVM module with a function named as the kernel is. Only `batch` depends on `start`.

    Unless it is `whole`, it must be linked with `parts_assemblies`.
    """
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
        case "evaluate":
            write_evaluate(module, program, layout)
        case "batch":
            write_batch(module, program, layout, start)
        case _:
            assert_never(kernel)
    if whole:
        write_parts(module, program, layout)
    return PLAIN * (Outline.of(program).is_huge and not whole) + module.text()


def parts_assemblies(program: Program, features: Features) -> list[str]:
    """The modules that hold every part; none if there are none.

    Most of a huge program is kernels and statements, which gain least from LLVM's slower passes.
    """
    outline, layout = Outline.of(program), Layout(program)
    plain = [part for part in outline.names if outline.is_huge and isinstance(part, int | tuple)]
    others = [part for part in outline.names if not (plain and isinstance(part, int | tuple))]
    texts = []
    for heading, parts in (PLAIN, plain), ("", others):
        module = Module(features)
        for part in parts:
            write_part(module, program, layout, part)
        if parts:
            texts.append(heading + module.text())
    return texts
