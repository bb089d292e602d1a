"""Which engine to use."""

import math
import threading
from collections.abc import Callable

from rulerun.core.program import Program
from rulerun.diagnostics import listing
from rulerun.engine import ENGINES
from rulerun.engine.native import llvm
from rulerun.engine.native.engine import Native
from rulerun.engine.native.errors import NativeUnavailable

# The reference engine makes about this many moves while LLVM loads and compiles a kernel.
WORTHWHILE = 30_000

_unsaid = threading.Semaphore()


def choose_engine(
    program: Program,
    engine: str = "auto",
    *,
    moves: float = math.inf,
    notify: Callable[[str], None] | None = None,
) -> Native | None:
    """The native engine, or None for the reference engine. `moves` estimates the work ahead.

    Where LLVM cannot run, `native` raises `NativeUnavailable`, and `auto` tells `notify` once.
    """
    if engine not in ENGINES:
        raise ValueError(f"the engine is {listing(ENGINES)}, not `{engine}`")
    if engine == "reference" or (engine == "auto" and moves < WORTHWHILE):
        return None
    try:
        return Native.of(program)
    except NativeUnavailable as error:
        if engine == "native":
            raise
        if notify:
            _say_once(error, notify)
        return None


def warn_if_unavailable(notify: Callable[[str], None]) -> None:
    """For a front end that chooses its engines later, where it has nobody to tell."""
    try:
        llvm.host()
    except NativeUnavailable as error:
        _say_once(error, notify)


def _say_once(error: NativeUnavailable, notify: Callable[[str], None]) -> None:
    if _unsaid.acquire(blocking=False):
        slower = "playtests, bots and solving are about a thousand times slower"
        notify(f"{error}; on the reference engine, {slower}")
