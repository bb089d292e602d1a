"""Where values are kept: in variables, and in the items and fields of arrays."""

from collections.abc import Callable
from dataclasses import dataclass

from rulerun.engine.native.emit.assembly import Function
from rulerun.engine.native.restricted import arithmetic
from rulerun.engine.native.restricted.values import (
    INT,
    Array,
    Constant,
    Number,
    Operand,
    Record,
    Type,
    Untranslatable,
    Value,
    as_value,
    parts_of,
)

LANES = 16  # numbers that `write_all` stores at once


class Local:
    """A place on the stack for each part of a value, which LLVM turns into registers."""

    def __init__(self, code: Function, type: Type) -> None:
        self._code, self._type = code, type
        self._parts = [code.variable(type=part) for part in parts_of(type)]

    def read(self) -> Value:
        return Value(self._type, tuple(map(self._code.get, self._parts)))

    def write(self, operand: Operand) -> None:
        value = as_value(operand)
        if isinstance(self._type, Number):
            value = Value(self._type, (arithmetic.widen(self._code, value, self._type),))
        if value.type != self._type:
            raise Untranslatable("a variable, or a function's result, keeps its first type")
        for variable, part in zip(self._parts, value.parts, strict=True):
            self._code.set(variable, part)


@dataclass(frozen=True)
class Item:
    """A number or a record in an array, or a field of a record."""

    code: Function
    type: Number | Record
    address: str

    def read(self) -> Value:
        if isinstance(self.type, Record):
            return Value(self.type, (self.address,))
        return arithmetic.load(self.code, self.address, self.type)

    def write(self, operand: Operand) -> None:
        if isinstance(self.type, Number):
            number = arithmetic.convert(self.code, operand, self.type)
            self.code.store(self.address, number, self.type.llvm)
        elif (record := as_value(operand)).type == self.type:
            whole = f"i{8 * self.type.size}"
            self.code.store(self.address, self.code.load(record.parts[0], whole), whole)
        else:
            raise Untranslatable("only a record of the same type can be stored here")


def subscript(code: Function, base: Value, index: Operand) -> Item | Value:
    """`base[index]`: an item, a field, or a row of a table."""
    match base.type, index:
        case Record(fields), Constant(str(wanted)):
            for name, offset, type in fields:
                if name == wanted:
                    return Item(code, type, code.item(base.parts[0], offset, "i8"))
            raise Untranslatable(f"the record has no field `{wanted}`")
        case Array(item, dimensions), _:
            address = _address(code, base, arithmetic.widen(code, index, INT))
            if dimensions == 1:
                return Item(code, item, address)
            return Value(Array(item), (address, base.parts[2]))
    raise Untranslatable("an array takes an index, and a record the name of a field")


def sliced(code: Function, array: Value, start: Operand | None, stop: Operand | None) -> Value:
    end = length(array) if stop is None else stop
    first, last = (arithmetic.widen(code, each, INT) for each in (start or Constant(0), end))
    parts = _address(code, array, first), code.op("sub", last, first), *array.parts[2:]
    return Value(array.type, parts)


def length(array: Value) -> Value:
    _array_type(array)
    return Value(INT, (array.parts[1],))


def pointer(array: Value) -> str:
    _array_type(array)
    return array.parts[0]


def item_number(array: Value) -> Number:
    type = _array_type(array)
    if type.dimensions != 1 or not isinstance(type.item, Number):
        raise Untranslatable("a row of numbers is needed here")
    return type.item


def write_all(code: Function, array: Value, content: Callable[[str, str], str]) -> None:
    """Stores `content(index, LLVM type)` all along a row: by vectors, unless it is too short."""
    item, (start, size), end = item_number(array).llvm, array.parts, code.label("written")
    for lanes, type in (LANES, f"<{LANES} x {item}>"), (1, item):
        with code.when(code.compare("sge", size, lanes)):
            last, counter, head = code.op("sub", size, lanes), code.variable(0), code.label("write")
            code.begin(head)
            index = code.extreme("smin", code.get(counter), last)  # the last may overlap
            code.store(code.item(start, index, item), content(index, type), type)
            code.add_to(counter, lanes)
            code.branch(code.compare("slt", code.get(counter), size), head, end)
    code.begin(end)


def _address(code: Function, array: Value, index: str) -> str:
    type = _array_type(array)
    if type.dimensions == 2:
        index = code.op("mul", index, array.parts[2])
    return code.item(array.parts[0], index, f"[{type.item.size} x i8]")


def _array_type(array: Value) -> Array:
    if not isinstance(array.type, Array):
        raise Untranslatable("an array is needed here")
    return array.type
