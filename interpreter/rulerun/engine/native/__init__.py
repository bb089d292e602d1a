"""The native engine: a program compiled to machine code by LLVM, one kernel at a time.

Importing this does not load LLVM.
"""

from rulerun.engine.native.choice import choose_engine
from rulerun.engine.native.engine import Native
from rulerun.engine.native.errors import NativeUnavailable
from rulerun.engine.native.totals import Totals

__all__ = ["Native", "NativeUnavailable", "Totals", "choose_engine"]
