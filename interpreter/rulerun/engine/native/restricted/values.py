"""The types of restricted Python, and how a Python object becomes a value of one."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias, assert_never


class Untranslatable(Exception):
    """The code is not restricted Python. This is a mistake in rulerun, never in a rule file."""


@dataclass(frozen=True)
class Number:
    """Integers narrower than `INT` exist only in memory, and are widened as they are read."""

    llvm: str
    size: int


BOOL, INT = Number("i1", 1), Number("i64", 8)
FLOAT32, FLOAT = Number("float", 4), Number("double", 8)


@dataclass(frozen=True)
class Record:
    """An item of a structured array, by reference. A field is a name, an offset and a type."""

    fields: tuple[tuple[str, int, Number], ...]
    size: int


@dataclass(frozen=True)
class Array:
    """A pointer, then the length of each dimension."""

    item: Number | Record
    dimensions: int = 1


@dataclass(frozen=True)
class Tuple:
    """`kind` is the Python class, which has the names of the fields and the methods."""

    kind: type
    items: tuple["Type", ...]


@dataclass(frozen=True)
class Range:
    """A start and a stop."""

    step: int


Type: TypeAlias = Number | Record | Array | Tuple | Range

NOTHING = Tuple(tuple, ())


def parts_of(type: Type) -> tuple[str, ...]:
    """The LLVM types of the registers that hold a value."""
    match type:
        case Number():
            return (type.llvm,)
        case Record():
            return ("ptr",)
        case Array():
            return ("ptr", *[INT.llvm] * type.dimensions)
        case Tuple():
            return tuple(part for item in type.items for part in parts_of(item))
        case Range():
            return INT.llvm, INT.llvm
        case _:
            assert_never(type)


@dataclass(frozen=True)
class Value:
    """Something that is known when the code runs: an LLVM operand for each part of its type."""

    type: Type
    parts: tuple[str, ...]

    def items(self) -> Iterator["Value"]:
        if not isinstance(self.type, Tuple):
            raise Untranslatable("only a tuple can be unpacked")
        start = 0
        for item in self.type.items:
            stop = start + len(parts_of(item))
            yield Value(item, self.parts[start:stop])
            start = stop


@dataclass(frozen=True)
class Constant:
    """Something that is known while translating: a literal, or a global such as a function."""

    value: Any


Operand: TypeAlias = Value | Constant


def as_value(operand: Operand) -> Value:
    match operand:
        case Value():
            return operand
        case Constant(None):
            return Value(NOTHING, ())
        case Constant(bool(truth)):
            return Value(BOOL, (str(truth).lower(),))
        case Constant(int(number)) if -(2**63) <= number < 2**63:
            return Value(INT, (str(int(number)),))
        case Constant(float(number)):
            return Value(FLOAT, ("0x" + struct.pack(">d", number).hex(),))
    raise Untranslatable(f"{operand.value!r:.60} is not a truth, a 64-bit integer or a float")


def type_of(argument: object) -> Type:
    match argument:
        case int() if not isinstance(argument, bool):
            return INT
        case float():
            return FLOAT
        case tuple():
            return Tuple(type(argument), tuple(map(type_of, argument)))
        case memoryview(format="q", ndim=1, c_contiguous=True):
            return Array(INT)
    # NumPy's arrays are known by their attributes, so that counting moves need not import it.
    array: Any = argument
    if getattr(array, "ndim", 0) in (1, 2) and hasattr(array, "dtype") and array.flags.c_contiguous:
        return Array(_item_type(array.dtype), array.ndim)
    raise Untranslatable(f"{argument!r:.60} is not a number, a contiguous array or a tuple of them")


def leaves_of(argument: Any) -> Iterator[Any]:
    """What each part of the argument's type holds: a number, or an array for its address."""
    if isinstance(argument, tuple):
        for item in argument:
            yield from leaves_of(item)
    else:
        yield argument
        yield from getattr(argument, "shape", ())


@cache
def _item_type(dtype: Any) -> Number | Record:
    if dtype.fields:
        fields = dtype.fields.items()
        return Record(tuple((name, at, _number(of)) for name, (of, at) in fields), dtype.itemsize)
    return _number(dtype)


def _number(dtype: Any) -> Number:
    if dtype.kind == "i":
        return Number(f"i{8 * dtype.itemsize}", dtype.itemsize)
    if dtype.kind == "f" and dtype.itemsize in (4, 8):
        return FLOAT if dtype.itemsize == 8 else FLOAT32
    raise Untranslatable(f"an array holds signed integers or floats, not {dtype}")
