"""A position while a kernel works on it: each slot in a variable of its own."""

from rulerun.core.ir import Slot
from rulerun.core.program import Position, Program
from rulerun.engine.native.emit.assembly import WORD, Function, Variable
from rulerun.engine.native.emit.sets import Sets
from rulerun.engine.native.emit.values import Number
from rulerun.engine.native.layout import STAGE, Field, Layout, counter_bytes, counter_size


def read_field(code: Function, word: str, field: Field) -> str:
    held = code.op("and", code.op("lshr", word, field.start % 64), field.mask)
    return code.op("add", held, field.low) if field.low else held


def write_field(code: Function, word: str, field: Field, value: str | int) -> str:
    """The word with the field, which was zero, filled in."""
    held = code.op("sub", value, field.low) if field.low else value
    return code.op("or", word, code.op("shl", held, field.start % 64))


def read_stage(code: Function, position: str) -> str:
    return read_field(code, code.load(position), STAGE)


class Frame:
    """Counters are kept as they are packed, with a spare one at the end for `NOWHERE`.

    Slots that may be indexed lie in an array, likewise. LLVM splits up one that never is.
    """

    def __init__(self, sets: Sets, program: Program, layout: Layout) -> None:
        self._code = code = sets.code
        self._sets = sets
        self.program = program
        self._layout = layout
        self._slots = program.slots
        self._arrays: dict[Slot, str] = {}  # by the first slot
        self._variables: dict[int, Variable] = {}
        for slots in program.arrays:
            type = self._type(slots[0])
            self._arrays[slots[0]] = array = code.reserve(f"[{len(slots) + 1} x {type}]")
            for index, slot in enumerate(slots):
                self._variables[slot.index] = code.part(array, index, type)
        for slot in program.slots:
            if slot.shape != "counters" and slot.index not in self._variables:
                self._variables[slot.index] = code.variable(type=self._type(slot))
        self._counters = {
            slot.index: code.reserve(f"[{self._counter_words(slot) + 1} x i64]")
            for slot in program.slots
            if slot.shape == "counters"
        }

    def get(self, slot: Slot) -> str:
        return self._code.get(self._variables[slot.index])

    def set(self, slot: Slot, value: str) -> None:
        self._code.set(self._variables[slot.index], value)

    def get_at(self, slots: tuple[Slot, ...], index: str, default: int) -> str:
        code, type = self._code, self._type(slots[0])
        held = code.load(self._item(slots, index), type)
        nothing = self._sets.literal(0) if slots[0].shape == "set" else default
        return code.select(code.compare("slt", index, 0), nothing, held, type)

    def set_at(self, slots: tuple[Slot, ...], index: str, value: str) -> None:
        self._code.store(self._item(slots, index), value, self._type(slots[0]))

    def get_counter(self, slot: Slot, cell: Number) -> str:
        code, type = self._code, f"i{counter_size(slot)}"
        held = code.cast("zext", code.load(self._counter(slot, cell), type), type, WORD)
        held = code.op("add", held, slot.low) if slot.low else held
        return held if cell.is_bit else code.select(code.compare("slt", cell.ref, 0), 0, held)

    def set_counter(self, slot: Slot, cell: Number, value: str) -> None:
        code, type = self._code, f"i{counter_size(slot)}"
        held = code.cast("trunc", code.op("sub", value, slot.low), WORD, type)
        code.store(self._counter(slot, cell), held, type)

    def passed_as(self, slot: Slot) -> str:
        return "ptr" if slot.shape == "counters" else self._type(slot)

    def argument(self, slot: Slot) -> str:
        """The slot as a routine is given it."""
        held = self._counters[slot.index] if slot.shape == "counters" else self.get(slot)
        return f"{self.passed_as(slot)} {held}"

    def receive(self, slot: Slot, argument: str, *, will_write: bool) -> None:
        if slot.shape != "counters":
            self.set(slot, argument)
        elif will_write:
            self._code.copy(self._counters[slot.index], argument, 8 * self._counter_words(slot))
        else:
            self._counters[slot.index] = argument

    def reset(self, slot: Slot) -> None:
        counters = slot.shape == "counters"
        self._assign(
            slot, (slot.start,) * (slot.length or self._sets.width) if counters else slot.start
        )

    def assign(self, position: Position) -> None:
        for slot in self._slots:
            self._assign(slot, position[slot.index])

    def unpack(self, position: str) -> None:
        code, sets = self._code, self._sets
        for slot in self._slots:
            field = self._layout.fields[slot.index]
            address = code.item(position, field.start // 64)
            if slot.shape == "counters":
                code.copy(self._counters[slot.index], address, 8 * self._counter_words(slot))
            elif field.size > 64:
                self.set(slot, sets.load(address))
            else:
                self.set(slot, read_field(code, code.load(address), field))

    def pack(self, position: str, stage: str | int) -> None:
        code = self._code
        shared = {0: write_field(code, "0", STAGE, stage)}
        for slot in self._slots:
            field = self._layout.fields[slot.index]
            word = field.start // 64
            if slot.shape == "counters":
                address = code.item(position, word)
                code.store(code.item(address, self._counter_words(slot) - 1), 0)
                code.copy(address, self._counters[slot.index], field.size // 8)
            elif field.size > 64:
                self._sets.store(code.item(position, word), self.get(slot))
            else:
                shared[word] = write_field(code, shared.get(word, "0"), field, self.get(slot))
        for word, value in shared.items():
            code.store(code.item(position, word), value)

    def _assign(self, slot: Slot, value: int | tuple[int, ...]) -> None:
        if isinstance(value, tuple):
            content = counter_bytes(slot, value)
            self._code.copy(
                self._counters[slot.index], self._code.module.table(content), len(content)
            )
        else:
            self.set(slot, self._sets.literal(value) if slot.shape == "set" else str(value))

    def _type(self, slot: Slot) -> str:
        return self._sets.type if slot.shape == "set" else WORD

    def _item(self, slots: tuple[Slot, ...], index: str) -> str:
        inside = self._code.extreme("umin", index, len(slots))
        return self._code.item(self._arrays[slots[0]], inside, self._type(slots[0]))

    def _counter(self, slot: Slot, cell: Number) -> str:
        index = cell.ref
        if slot.length or not cell.is_bit:
            index = self._code.extreme("umin", index, slot.length or self._sets.width)
        return self._code.item(self._counters[slot.index], index, f"i{counter_size(slot)}")

    def _counter_words(self, slot: Slot) -> int:
        return (self._layout.fields[slot.index].size + 63) // 64
