"""Turns the search's plain Python into machine code. The only module that imports Numba."""

import hashlib
import inspect
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from rulerun.engine.native import abi
from rulerun.search import components, graph, iteration, kernels, mcts, ordering, proof, table, tree

# Each imports only from those before it.
SEARCH_MODULES = (kernels, tree, mcts, table, graph, components, iteration, ordering, proof)

# Search code allocates nothing, so reference counting would only slow it down.
_OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_WORD = ir.IntType(64)

_entries: dict[Callable[..., Any], Callable[..., Any]] = {}
_lock = threading.Lock()


def compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """The function as machine code that holds no GIL, and takes arguments like these as a tuple."""
    if function not in _entries:
        with _lock:
            if function not in _entries:
                _entries[function] = _compile(function, numba.typeof(arguments))
    return _entries[function]


def _compile(function: Callable[..., Any], argument_types: Any) -> Callable[..., Any]:
    def entry(arguments: tuple[Any, ...]) -> Any:
        return function(*arguments)

    # Numba names its cache files after this, and would not notice a change in another module.
    entry.__qualname__ = f"{function.__name__}_{_fingerprint(function)}"
    signature = (argument_types,)
    try:
        result: Callable[..., Any] = numba.njit(signature, cache=True, nogil=True, **_OPTIONS)(
            entry
        )
    except Exception:  # no folder can be written, or the cache is damaged in any way at all
        result = _without_reading_cache(entry, signature)
    return result


def _without_reading_cache(entry: Callable[..., Any], signature: Any) -> Any:
    try:
        dispatcher = numba.njit(cache=True, nogil=True, **_OPTIONS)(entry)
        dispatcher.recompile()  # empties this function's cache
        dispatcher.compile(signature)
    except (RuntimeError, OSError):
        return numba.njit(signature, nogil=True, **_OPTIONS)(entry)
    return dispatcher


def _fingerprint(function: Callable[..., Any]) -> str:
    last = [module.__name__ for module in SEARCH_MODULES].index(function.__module__)
    files = [inspect.getfile(module) for module in (abi, *SEARCH_MODULES[: last + 1])] + [__file__]
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()[:12]


def _call_address(typing: Any, kernel: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        passed = []
        for i, kind in enumerate(arguments):
            value = builder.extract_value(values[1], i)
            if isinstance(kind, types.Array):
                passed.append(context.make_array(kind)(context, builder, value).data)
            else:
                passed.append(context.cast(builder, value, kind, types.int64))
        shape = ir.FunctionType(_WORD, [value.type for value in passed])
        return builder.call(builder.inttoptr(values[0], shape.as_pointer()), passed)

    return types.int64(kernel, arguments), generate


def _prefetch_row(typing: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = context.make_array(row)(context, builder, values[0]).data
        # To read, to keep in every cache, and as data.
        hints = [ir.IntType(32)(hint) for hint in (0, 3, 1)]
        shape = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *hints)])
        builder.call(
            cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0"),
            [address, *hints],
        )
        return context.get_dummy_value()

    return types.none(row), generate


def _wrapping_product(left: int, right: int) -> Any:
    # Unsigned, because Numba lets LLVM assume that signed numbers never overflow.
    return np.int64(np.uint64(left) * np.uint64(right) & np.uint64(0x7FFF_FFFF_FFFF_FFFF))


def _register() -> None:
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        raise ImportError("NUMBA_DISABLE_JIT is set")
    prefetch_row: Any = extending.intrinsic(_prefetch_row)
    call_address: Any = extending.intrinsic(_call_address)
    replacements: dict[Callable[..., Any], Callable[..., Any]] = {
        kernels.call: lambda kernel, arguments: call_address(kernel, arguments),
        kernels.prefetch: lambda row: prefetch_row(row),
        kernels.times: _wrapping_product,
    }
    for module in SEARCH_MODULES:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                _overload(function, replacements.get(function, function))


def _overload(function: Callable[..., Any], body: Callable[..., Any]) -> None:
    """Has compiled code run `body` wherever it calls `function`."""
    # A call that is not inlined copies every array's description, field by field.
    options = _OPTIONS | {"forceinline": True}
    extending.overload(function, jit_options=options, strict=False)(lambda *arguments: body)


_register()
