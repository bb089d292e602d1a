"""Arithmetic on one word."""

from functools import cache
from typing import assert_never

from rulerun.core import ir
from rulerun.core.bits import bits
from rulerun.core.facts import bounds
from rulerun.engine.native.emit.assembly import FLAG, WORD, Function

_OPERATIONS = {"+": "add", "-": "sub", "*": "mul"}
_SMALL = 1 << 32
_BYTES = 0x0101010101010101


def population(code: Function, word: str) -> str:
    return code.intrinsic(WORD, "ctpop.i64", (WORD, word))


def trailing_zeros(code: Function, word: str) -> str:
    return code.intrinsic(WORD, "cttz.i64", (WORD, word), (FLAG, "false"))


def nth_bit(code: Function, word: str, rank: str, width: int = 64) -> tuple[str, str]:
    """The place and the value of the bit that has `rank` bits below it, among the low `width`."""
    if code.module.features.deposit:
        wanted = code.op("shl", 1, code.op("and", rank, 63))
        bit = code.intrinsic(WORD, "x86.bmi.pdep.64", (WORD, wanted), (WORD, word))
        return trailing_zeros(code, bit), bit
    if code.module.features.counts and width <= 32:
        # So few bytes are quicker to count one by one.
        base = "0"
        for below in range(8, width, 8):
            is_past = code.compare(
                "uge", rank, population(code, code.op("and", word, 2**below - 1))
            )
            base = code.op("add", base, code.cast("zext", is_past, FLAG, WORD))
        base = code.op("shl", base, 3)
        above = population(code, code.op("lshr", word, base))
        return _in_byte(code, word, rank, base, code.op("sub", population(code, word), above))
    # Running counts of the bytes, compared all at once, find the byte; a table finds the bit.
    pairs = code.op("sub", word, code.op("and", code.op("lshr", word, 1), 0x55 * _BYTES))
    halves = [code.op("and", part, 0x33 * _BYTES) for part in (pairs, code.op("lshr", pairs, 2))]
    nibbles = code.op("add", *halves)
    counts = code.op("and", code.op("add", nibbles, code.op("lshr", nibbles, 4)), 0x0F * _BYTES)
    running = code.op("mul", counts, _BYTES)
    ranks = code.op("or", code.op("mul", rank, _BYTES), 0x80 * _BYTES)
    passed = code.op("lshr", code.op("and", code.op("sub", ranks, running), 0x80 * _BYTES), 7)
    base = code.op("and", code.op("lshr", code.op("mul", passed, _BYTES), 53), 56)
    return _in_byte(code, word, rank, base, code.op("lshr", code.op("shl", running, 8), base))


def _in_byte(code: Function, word: str, rank: str, base: str, before: str) -> tuple[str, str]:
    """The bit is in the byte at `base`, below which `before` bits are set."""
    byte = code.op("and", code.op("lshr", word, base), 255)
    index = code.op("or", code.op("shl", byte, 3), code.op("and", code.op("sub", rank, before), 7))
    within = code.load(code.item(code.module.table(_bits_of_bytes()), index, "i8"), "i8")
    place = code.op("add", base, code.cast("zext", within, "i8", WORD))
    return place, code.op("shl", 1, place)


@cache
def _bits_of_bytes() -> bytes:
    return b"".join(bytes(bits(byte)).ljust(8, b"\0") for byte in range(256))


def arithmetic(code: Function, expr: ir.Arithmetic, left: str, right: str) -> str:
    """`left` and `right` are the values of its operands."""
    match expr.operator:
        case "+" | "-" | "*":
            return code.op(_OPERATIONS[expr.operator], left, right)
        case "min" | "max":
            return code.extreme("smin" if expr.operator == "min" else "smax", left, right)
        case "/" | "mod":
            least, by = bounds(expr.left)[0], expr.right
            if isinstance(by, ir.Const) and -_SMALL < least < 0 < by.value < _SMALL:
                return _floor_division_by(code, left, least, by.value)[expr.operator == "mod"]
            if least < 0 or bounds(by)[0] < 1:
                return floor_division(code, left, right)[expr.operator == "mod"]
            divisor = code.extreme("umax", right, 1)
            return code.op("udiv" if expr.operator == "/" else "urem", left, divisor)
        case _:
            assert_never(expr.operator)


def floor_division(code: Function, left: str, right: str) -> tuple[str, str]:
    """The quotient rounded down, and what remains. No operands can make it trap."""
    negates = code.compare("eq", right, -1)
    unsafe = code.op("or", negates, code.compare("eq", right, 0), FLAG)
    divisor = code.select(unsafe, 1, right)
    quotient, remainder = code.op("sdiv", left, divisor), code.op("srem", left, divisor)
    signs_differ = code.compare("slt", code.op("xor", remainder, divisor), 0)
    rounded_up = code.op("and", signs_differ, code.compare("ne", remainder, 0), FLAG)
    quotient = code.op("add", quotient, code.cast("sext", rounded_up, FLAG, WORD))
    return (
        code.select(negates, code.op("sub", 0, left), quotient),
        code.op("add", remainder, code.select(rounded_up, divisor, 0)),
    )


def _floor_division_by(code: Function, left: str, least: int, divisor: int) -> tuple[str, str]:
    """By a positive constant. Adding a multiple of it lifts the `least` that `left` can be to 0."""
    lifted = code.op("add", left, -(least // divisor) * divisor)
    quotient = code.op("add", code.op("udiv", lifted, divisor), least // divisor)
    return quotient, code.op("urem", lifted, divisor)


def wide_product(code: Function, left: str, right: str) -> tuple[str, str]:
    """The high and low words of a product."""
    if not code.module.features.wide_product:
        return _high_word(code, left, right), code.op("mul", left, right)
    wide = [code.cast("zext", factor, WORD, "i128") for factor in (left, right)]
    product = code.op("mul", wide[0], wide[1], "i128")
    high = code.op("lshr", product, 64, "i128")
    return code.cast("trunc", high, "i128", WORD), code.cast("trunc", product, "i128", WORD)


def _high_word(code: Function, left: str, right: str) -> str:
    """Of a product, by long multiplication of half words."""

    def halves(word: str) -> tuple[str, str]:
        return code.op("lshr", word, 32), code.op("and", word, 2**32 - 1)

    (a, b), (c, d) = halves(left), halves(right)
    carry, middle = halves(code.op("add", code.op("mul", a, d), halves(code.op("mul", b, d))[0]))
    carries = code.op("add", carry, halves(code.op("add", code.op("mul", b, c), middle))[0])
    return code.op("add", code.op("mul", a, c), carries)
