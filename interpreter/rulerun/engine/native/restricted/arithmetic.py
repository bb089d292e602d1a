"""Python's operations on numbers, as LLVM instructions."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from rulerun.engine.native.emit.assembly import Function
from rulerun.engine.native.restricted.values import (
    BOOL,
    FLOAT,
    FLOAT32,
    INT,
    Constant,
    Number,
    Operand,
    Untranslatable,
    Value,
    as_value,
)

# What each operator does to constants, and its instruction for integers and for floats.
_OPERATORS: dict[type[ast.operator], tuple[Callable[[Any, Any], Any], str | None, str | None]] = {
    ast.Add: (operator.add, "add", "fadd"),
    ast.Sub: (operator.sub, "sub", "fsub"),
    ast.Mult: (operator.mul, "mul", "fmul"),
    ast.Div: (operator.truediv, None, "fdiv"),
    ast.FloorDiv: (operator.floordiv, "sdiv", None),
    ast.Mod: (operator.mod, "srem", None),
    ast.Pow: (operator.pow, None, None),
    ast.MatMult: (operator.matmul, None, None),
    ast.LShift: (operator.lshift, "shl", None),
    ast.RShift: (operator.rshift, "ashr", None),
    ast.BitAnd: (operator.and_, "and", None),
    ast.BitOr: (operator.or_, "or", None),
    ast.BitXor: (operator.xor, "xor", None),
}
_RELATIONS: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Eq: ("eq", "oeq"),
    ast.NotEq: ("ne", "une"),
    ast.Lt: ("slt", "olt"),
    ast.LtE: ("sle", "ole"),
    ast.Gt: ("sgt", "ogt"),
    ast.GtE: ("sge", "oge"),
}
# Each holds the values of those before it.
_WIDENING = (BOOL, INT, FLOAT)


def number_type(operand: Operand) -> Number:
    type = as_value(operand).type
    if not isinstance(type, Number):
        raise Untranslatable("a number is needed here")
    return type


def common_type(left: Operand, right: Operand) -> Number:
    one, other = number_type(left), number_type(right)
    if one == other:
        return one
    if FLOAT32 in (one, other):  # NumPy's answer would depend on where the other came from
        raise Untranslatable("a 32-bit float meets another kind of number: use `float` on it")
    return max(one, other, key=_WIDENING.index)


def widen(code: Function, operand: Operand, type: Number) -> str:
    """Converts only where no information is lost."""
    if number_type(operand) != type and common_type(operand, Value(type, ())) != type:
        raise Untranslatable(f"{number_type(operand).llvm} does not fit in {type.llvm}")
    return convert(code, operand, type)


def convert(code: Function, operand: Operand, new: Number) -> str:
    """As `bool`, `int` and `float` do, or as NumPy does on storing a number."""
    old, [number] = number_type(operand), as_value(operand).parts
    if old == new:
        return number
    if new == BOOL:
        return code.value(
            f"fcmp une {old.llvm} {number}, 0.0"
            if _is_float(old)
            else f"icmp ne {old.llvm} {number}, 0"
        )
    if old == BOOL:
        how = "uitofp" if _is_float(new) else "zext"
    elif _is_float(old) != _is_float(new):
        how = "sitofp" if _is_float(new) else "fptosi"
    elif old.size < new.size:
        how = "fpext" if _is_float(new) else "sext"
    else:
        how = "fptrunc" if _is_float(new) else "trunc"
    return code.value(f"{how} {old.llvm} {number} to {new.llvm}")


def load(code: Function, address: str, stored: Number) -> Value:
    type = stored if _is_float(stored) else INT
    return Value(type, (convert(code, Value(stored, (code.load(address, stored.llvm),)), type),))


def binary(code: Function, op: ast.operator, left: Operand, right: Operand) -> Operand:
    fold, for_integers, for_floats = _OPERATORS[type(op)]
    if isinstance(left, Constant) and isinstance(right, Constant):
        return Constant(fold(left.value, right.value))
    common = common_type(left, right)
    if not _is_float(common) and not (common == BOOL and for_integers in ("and", "or", "xor")):
        common = FLOAT if isinstance(op, ast.Div) else INT
    instruction = for_floats if _is_float(common) else for_integers
    if instruction is None:
        raise Untranslatable(f"there is no {type(op).__name__} of {common.llvm}")
    one, other = convert(code, left, common), convert(code, right, common)
    if instruction in ("sdiv", "srem"):
        quotient, remainder = _divmod(code, one, other)
        return Value(INT, (quotient if instruction == "sdiv" else remainder,))
    return Value(common, (code.op(instruction, one, other, common.llvm),))


def unary(code: Function, op: ast.unaryop, operand: Operand) -> Operand:
    match op:
        case ast.Not():
            return Value(BOOL, (code.invert(convert(code, operand, BOOL)),))
        case ast.USub():
            return binary(code, ast.Mult(), Constant(-1), operand)
        case ast.Invert() if number_type(operand) == INT:
            return binary(code, ast.BitXor(), Constant(-1), operand)
    raise Untranslatable(f"there is no {type(op).__name__} of {number_type(operand).llvm}")


def compare(code: Function, op: ast.cmpop, left: Operand, right: Operand) -> Value:
    if type(op) not in _RELATIONS:
        raise Untranslatable("`is` and `in` are not in restricted Python")
    common = common_type(left, right)
    common = INT if common == BOOL else common
    one, other = convert(code, left, common), convert(code, right, common)
    for_integers, for_floats = _RELATIONS[type(op)]
    test = f"fcmp {for_floats}" if _is_float(common) else f"icmp {for_integers}"
    return Value(BOOL, (code.value(f"{test} {common.llvm} {one}, {other}"),))


def extreme(code: Function, beats: ast.cmpop, first: Operand, *others: Operand) -> Value:
    """`max` or `min`: the first operand that no other beats."""
    best = as_value(first)
    for other in others:
        common, [is_better] = common_type(best, other), compare(code, beats, other, best).parts
        new, old = convert(code, other, common), convert(code, best, common)
        best = Value(common, (code.select(is_better, new, old, common.llvm),))
    return best


def _divmod(code: Function, dividend: str, divisor: str) -> tuple[str, str]:
    """Python rounds a quotient down, where LLVM rounds it towards zero."""
    quotient, remainder = code.op("sdiv", dividend, divisor), code.op("srem", dividend, divisor)
    signs_differ = code.compare("slt", code.op("xor", remainder, divisor), 0)
    is_high = code.op("and", signs_differ, code.compare("ne", remainder, 0), BOOL.llvm)
    return (
        code.select(is_high, code.op("sub", quotient, 1), quotient),
        code.select(is_high, code.op("add", remainder, divisor), remainder),
    )


def _is_float(type: Number) -> bool:
    return type in (FLOAT, FLOAT32)
