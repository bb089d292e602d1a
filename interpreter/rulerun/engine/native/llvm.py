"""Everything that calls LLVM: finding the processor, compiling, and loading object code."""

import sys
from collections.abc import Iterable
from functools import cache
from typing import Any

from rulerun.engine.native.errors import NativeUnavailable
from rulerun.engine.native.target import Target

# These give code as fast as the standard pipeline does, in half the time.
_PASSES = (
    "simplify_cfg", "sroa", "sccp", "aggressive_dce", "instruction_combine", "simplify_cfg",
    "jump_threading", "loop_rotate", "instruction_combine", "simplify_cfg",
)  # fmt: skip

# LLVM's time grows faster than a function does. Past this many lines it makes plainer code.
_MOST_OPTIMISED = 40_000
# A first line that asks for such code anyway. As part of the text, it is part of the cache's key.
PLAIN = "; plain\n"


@cache
def _binding() -> Any:
    if sys.byteorder != "little" or sys.maxsize < 2**32:
        raise NativeUnavailable("it needs a 64-bit, little-endian processor")
    try:
        from llvmlite import binding

        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        binding.check_jit_execution()
    except ModuleNotFoundError as error:
        raise NativeUnavailable("LLVM (the package llvmlite) is not installed") from error
    except (ImportError, OSError, RuntimeError) as error:
        raise NativeUnavailable(str(error).partition("\n")[0]) from error
    return binding


def host() -> Target:
    llvm = _binding()
    try:
        features = llvm.get_host_cpu_features().flatten().split(",")
    except RuntimeError:  # LLVM cannot tell on some systems, and then assumes none
        features = []
    return Target(
        llvm.get_process_triple(), llvm.get_host_cpu_name(), tuple(filter(None, features))
    )


def version() -> str:
    return ".".join(map(str, _binding().llvm_version_info))


def compile_object(assembly: str, target: Target, thorough: bool = False) -> bytes:
    """`thorough` runs LLVM's whole pipeline, for text that was not written with speed in mind."""
    llvm = _binding()
    optimised = assembly.count("\n") <= _MOST_OPTIMISED and not assembly.startswith(PLAIN)
    machine = _machine(target, 2 if optimised else 0)
    with llvm.create_context() as context, llvm.parse_assembly(assembly, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options()
        # Loops over a position's few words only lose by these.
        tuning.loop_unrolling = tuning.loop_vectorization = False
        builder = llvm.create_pass_builder(machine, tuning)
        if thorough:
            passes = builder.getModulePassManager()
        else:
            passes = llvm.create_new_module_pass_manager()
            for name in _PASSES if optimised else _PASSES[:2]:
                getattr(passes, f"add_{name}_pass")()
        passes.run(module, builder)
        return bytes(machine.emit_object(module))


class Library:
    """Object code, linked together in executable memory, which is freed with this."""

    def __init__(self, objects: Iterable[bytes], target: Target) -> None:
        llvm = _binding()
        # In the global context: the garbage collector might free one of its own before the engine.
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(target, 0))
        for object_code in objects:
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
        self._engine.finalize_object()

    def address(self, function: str) -> int:
        return int(self._engine.get_function_address(function))


def _machine(target: Target, level: int) -> Any:
    llvm = _binding()
    if target.triple != llvm.get_process_triple():
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
    return llvm.Target.from_triple(target.triple).create_target_machine(
        cpu=target.cpu,
        features=",".join(target.features),
        opt=level,
        reloc="static" if target.triple.startswith("x86") else "default",
        codemodel="jitdefault",
        jit=True,
    )
