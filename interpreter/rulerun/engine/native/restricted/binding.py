"""Calling restricted Python as machine code."""

import ctypes
import struct
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from rulerun.engine.native import llvm
from rulerun.engine.native.cache import object_code
from rulerun.engine.native.restricted.translator import ENTRY, Translation, translate
from rulerun.engine.native.restricted.values import BOOL, FLOAT, INT, Type, leaves_of, type_of
from rulerun.engine.native.threads import run_aside

_Result = TypeVar("_Result")

_RESULTS: dict[Type, Any] = {BOOL: ctypes.c_bool, INT: ctypes.c_int64, FLOAT: ctypes.c_double}


@dataclass(frozen=True)
class _Compiled:
    translation: Translation
    library: llvm.Library
    entry: Callable[..., int]


_compiled: dict[tuple[Callable[..., Any], tuple[Type, ...]], _Compiled] = {}
_lock = threading.Lock()


def bind(function: Callable[..., _Result], *arguments: object) -> Callable[..., _Result]:
    """As `functools.partial`, but compiled. The arguments that are left must be integers.

    The result holds the arrays' addresses, so bind again after resizing one. It releases the GIL,
    and is for one thread at a time.
    """
    compiled = _compile(function, tuple(map(type_of, arguments)))
    words = [0, *map(_word, leaves_of(arguments))]
    block = (ctypes.c_int64 * len(words))(*words)
    entry, exceptions = compiled.entry, compiled.translation.exceptions
    result_type = _RESULTS.get(compiled.translation.result)
    result = result_type.from_buffer(block) if result_type else None

    def run(*numbers: int) -> _Result:
        if raised := entry(block, *numbers):
            raise exceptions[raised - 1]
        return cast(_Result, None if result is None else result.value)

    run.__dict__["arguments"] = arguments  # keeps the arrays alive
    return run


def _word(leaf: Any) -> int:
    match leaf:
        case int():
            return leaf
        case float():
            return int.from_bytes(struct.pack("<d", leaf), "little")
        case memoryview():
            return ctypes.addressof((ctypes.c_char * 0).from_buffer(leaf))
    return int(leaf.ctypes.data)


def _compile(function: Callable[..., Any], types: tuple[Type, ...]) -> _Compiled:
    def build() -> _Compiled:
        with _lock:
            if (function, types) not in _compiled:
                translation = translate(function, types)
                target = llvm.host()
                library = llvm.Library(
                    [object_code(translation.text, target, thorough=True)], target
                )
                numbers = [ctypes.c_int64] * translation.numbers
                prototype = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *numbers)
                entry = prototype(library.address(ENTRY))
                _compiled[function, types] = _Compiled(translation, library, entry)
            return _compiled[function, types]

    return _compiled.get((function, types)) or run_aside(build)
