"""A game's kernels, and restricted Python, as WebAssembly.

LLVM's object file is a module as it stands, so there is no linker. The host supplies what one
would have: the memory, the stack pointer, and a table through which restricted code calls the
kernels. Only the kernels have constants, which lie from address 0.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, get_type_hints

import numpy as np

from rulerun.core import ir
from rulerun.core.program import Probe, Program
from rulerun.engine.native import cache
from rulerun.engine.native.emit.assembly import Features, Module
from rulerun.engine.native.emit.explaining import (
    write_choices,
    write_evaluate,
    write_noting_apply,
    write_probe,
)
from rulerun.engine.native.emit.notes import DETAILS, NOTES
from rulerun.engine.native.emit.parts import write_parts
from rulerun.engine.native.emit.playing import write_playout
from rulerun.engine.native.emit.stepping import write_count, write_moves
from rulerun.engine.native.layout import Layout, set_words
from rulerun.engine.native.restricted.translator import ENTRY, translate
from rulerun.engine.native.restricted.values import Type, type_of
from rulerun.engine.native.target import Target
from rulerun.engine.native.threads import run_aside

# A kernel's address is its place here, counted from 1.
CALLED = ("moves", "apply", "playout", "probe", "count", "evaluate")

# Every browser that can unpack a page has these: Safari from 16.4.
_TARGET = Target(
    "wasm32-unknown-unknown",
    "mvp",
    ("+bulk-memory", "+mutable-globals", "+nontrapping-fptoint", "+sign-ext", "+simd128"),
)
_CUSTOM_SECTION = 0

# LLVM expects a library to shift numbers of two words.
_SHIFT = """
define i128 @__{name}ti3(i128 %wide, i32 %by) nounwind {{
  %low = trunc i128 %wide to i64
  %upper = lshr i128 %wide, 64
  %high = trunc i128 %upper to i64
  %whole = zext i32 %by to i64
  %part = and i64 %whole, 63
  %both = call i64 @llvm.{funnel}.i64(i64 %high, i64 %low, i64 %part)
  %one = {shift} i64 %{first}, %part
  %is_far = icmp uge i64 %whole, 64
  %new.{first} = select i1 %is_far, i64 0, i64 %one
  %new.{second} = select i1 %is_far, i64 %one, i64 %both
  %below = zext i64 %new.low to i128
  %widened = zext i64 %new.high to i128
  %above = shl i128 %widened, 64
  %result = or i128 %below, %above
  ret i128 %result
}}
"""
_SHIFTS = _SHIFT.format(
    name="ashl", funnel="fshl", shift="shl", first="low", second="high"
) + _SHIFT.format(name="lshr", funnel="fshr", shift="lshr", first="high", second="low")


@dataclass(frozen=True)
class Kernels:
    """Those of `CALLED`, and of `emit.explaining`. `faults` are by their numbers.

    `notes` is how many words those take.
    """

    module: bytes
    faults: list[ir.Fault]
    notes: int


def address(kernel: str) -> int:
    return 1 + CALLED.index(kernel)


def kernels(program: Program, probes: Sequence[Probe], *, counts: bool = False) -> Kernels:
    """Only a trained bot `counts` moves. Without that kernel, its place in the table is empty."""
    module, layout = Module(Features(counts=True, wide_product=False)), Layout(program)
    module.faults = {}
    for write in write_moves, write_noting_apply, write_playout, write_choices, write_evaluate:
        write(module, program, layout)
    if counts:
        write_count(module, program, layout)
    write_probe(module, program, layout, probes)
    write_parts(module, program, layout)
    faults = [fault for fault in module.faults if isinstance(fault, ir.Fault)]
    notes = DETAILS + set_words(program.board) * max((len(f.details) for f in faults), default=0)
    text = f"{module.text()}{_SHIFTS}{NOTES} = global [{notes} x i64] zeroinitializer, align 8\n"
    return Kernels(_compile(text, (*CALLED, "choices", "notes")), faults, notes)


@dataclass(frozen=True)
class Bound:
    """A function of restricted Python, and for each leading argument the fields to lay out.

    A field is a `word`, or an array of a `type` and `shape` that starts with the bytes of `hex`.
    """

    module: bytes
    arguments: list[list[dict[str, object]]]


def bind(function: Callable[..., object], *arguments: Any) -> Bound:
    """Each argument is a named tuple of numbers, arrays, lists of numbers and such tuples."""
    arrays = [_with_arrays(argument) for argument in arguments]
    module = _translated(function, tuple(map(type_of, arrays)))
    return Bound(module, [[*_fields(each)] for each in arrays])


@lru_cache
def _translated(function: Callable[..., object], types: tuple[Type, ...]) -> bytes:
    return _compile(translate(function, types).text, (ENTRY,), thorough=True)


def _with_arrays(argument: Any) -> Any:
    hints = get_type_hints(type(argument))
    arrays = {
        name: np.array(held, np.float64 if hints[name] == list[float] else np.int64)
        for name, held in argument._asdict().items()
        if isinstance(held, list)
    }
    return argument._replace(**arrays)


def _fields(argument: Any, prefix: str = "") -> Iterator[dict[str, object]]:
    for own, held in argument._asdict().items():
        name = prefix + own
        if isinstance(held, tuple):
            yield from _fields(held, f"{name}.")
        elif isinstance(held, np.ndarray):
            content = held.reshape(-1).view(np.uint8)
            written = content.tobytes().rstrip(b"\0").hex() if content.any() else ""
            kind = "float" if held.dtype == np.float64 else "word"
            yield {
                "name": name,
                "type": kind,
                "shape": held.shape,
                "size": held.nbytes,
                "hex": written,
            }
        else:
            word = np.array(held).view(np.int64) if isinstance(held, float) else held
            yield {"name": name, "word": str(int(word))}


def _compile(text: str, exports: Sequence[str], *, thorough: bool = False) -> bytes:
    heads = rf"^(define \S+ @({'|'.join(exports)})\(.*) {{$"
    text = re.sub(heads, r'\1 "wasm-export-name"="\2" {', text, flags=re.MULTILINE)
    return _stripped(run_aside(lambda: cache.object_code(text, _TARGET, thorough)))


def _stripped(module: bytes) -> bytes:
    """Without the sections that only a linker reads."""
    kept, start = [module[:8]], 8
    while start < len(module):
        size, end = 0, start + 1
        while True:  # the section's size, seven bits at a time
            size |= (module[end] & 127) << 7 * (end - start - 1)
            end += 1
            if module[end - 1] < 128:
                break
        if module[start] != _CUSTOM_SECTION:
            kept.append(module[start : end + size])
        start = end + size
    return b"".join(kept)
