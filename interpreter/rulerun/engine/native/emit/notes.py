"""What `apply` writes down for a host that has no reference engine to ask.

The notes are words: the number of the fault that was met, or -1 if there was none or the steps ran
out; the first stage that was stuck, or -1; and the fault's details, each as wide as a set. They lie
in a global, so such a module is for one thread.
"""

from rulerun.core import ir
from rulerun.engine.native.emit.expressions import Expressions
from rulerun.engine.native.emit.values import Set

NOTES = "@notes.words"
FAULT_NOTE, STUCK_NOTE, DETAILS = range(3)


def note_fault(values: Expressions, fault: ir.Fault) -> None:
    code, sets, faults = values.code, values.sets, values.code.module.faults
    assert faults is not None
    code.store(code.item(NOTES, FAULT_NOTE), faults.setdefault(fault, len(faults)))
    with values.available.dead_end(), values.unmetered():
        for index, (_, detail) in enumerate(fault.details):
            address = code.item(NOTES, DETAILS + index * sets.words)
            if isinstance(held := values.value(detail), Set):
                sets.store(address, sets.clean(held).ref)
            else:
                code.store(address, held.ref)
