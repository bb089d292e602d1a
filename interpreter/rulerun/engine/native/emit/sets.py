"""Sets of cells in machine registers: an integer of one or two words, or a vector of more."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rulerun.core.bits import shifted
from rulerun.core.board import Board
from rulerun.core.ir import NOWHERE
from rulerun.engine.native.emit.assembly import FLAG, WORD, Function, vector, vector_of
from rulerun.engine.native.emit.values import Number, Set, Value
from rulerun.engine.native.emit.words import nth_bit, population, trailing_zeros
from rulerun.engine.native.layout import WORD_MASK, set_words

# Between blocks, LLVM takes a vector apart into words unless their number is a power of two.
_MOST_PADDED = 8


class Sets(ABC):
    """Writes the operations on a board's sets into one function."""

    type: str

    def __init__(self, code: Function, board: Board) -> None:
        self.code = code
        self.board = board
        self.cells = board.universe
        self.width = board.width
        self.words = self._stored = set_words(board)
        if self.words <= _MOST_PADDED:
            self.words = 1 << (self.words - 1).bit_length()
        self.register = (1 << 64 * self.words) - 1

    @abstractmethod
    def literal(self, mask: int) -> str: ...

    @abstractmethod
    def shift_bits(self, ref: str, offset: int) -> str: ...

    @abstractmethod
    def any_bit(self, ref: str) -> str: ...

    @abstractmethod
    def count(self, cells: Set) -> str: ...

    @abstractmethod
    def nth(self, cells: Set, rank: str) -> Number:
        """The member that has `rank` members below it. There must be one."""

    @abstractmethod
    def lowest(self, cells: Set) -> Number: ...

    @abstractmethod
    def has(self, cells: Set, single: Set) -> str: ...

    @abstractmethod
    def _single(self, cell: str, is_real: bool) -> str: ...

    @abstractmethod
    @contextmanager
    def members(self, cells: Set) -> Iterator[Number]:
        """Loops over the members in rising order."""

    def load(self, address: str) -> str:
        """From a position, which has no padding."""
        if self._stored == self.words:
            return self.code.load(address, self.type)
        return self._resized(
            self.code.load(address, vector(self._stored)), self._stored, self.words
        )

    def store(self, address: str, ref: str) -> None:
        if self._stored == self.words:
            self.code.store(address, ref, self.type)
        else:
            narrow = self._resized(ref, self.words, self._stored)
            self.code.store(address, narrow, vector(self._stored))

    def _resized(self, ref: str, old: int, new: int) -> str:
        type, order = vector(old), vector_of([min(word, old) for word in range(new)], "i32")
        return self.code.value(
            f"shufflevector {type} {ref}, {type} zeroinitializer, <{new} x i32> {order}"
        )

    @abstractmethod
    def split(self, ref: str) -> list[str]:
        """Its words, the lowest first."""

    def type_of(self, value: Value) -> str:
        return self.type if isinstance(value, Set) else WORD

    def constant(self, mask: int) -> Set:
        return Set(self.literal(mask), mask)

    def single(self, cell: Number, *, is_real: bool = False) -> Set:
        ref = cell.single or self._single(cell.ref, is_real or cell.is_bit)
        return Set(ref, self.cells, cell)

    def keep(self, cells: Set, mask: int) -> Set:
        if not cells.may & ~mask:
            return cells
        return Set(self.code.op("and", cells.ref, self.literal(mask), self.type), cells.may & mask)

    def clean(self, cells: Set) -> Set:
        return self.keep(cells, self.cells)

    def union(self, left: Set, right: Set) -> Set:
        if not left.may or not right.may:
            return left if left.may else right
        return Set(self.code.op("or", left.ref, right.ref, self.type), left.may | right.may)

    def intersection(self, left: Set, right: Set) -> Set:
        return Set(self.code.op("and", left.ref, right.ref, self.type), left.may & right.may)

    def difference(self, left: Set, right: Set) -> Set:
        others = self.code.op("xor", right.ref, self.literal(self.register), self.type)
        return Set(self.code.op("and", left.ref, others, self.type), left.may)

    def shift(self, cells: Set, offset: int) -> Set:
        may = shifted(cells.may, offset) & self.register
        return Set(self.shift_bits(cells.ref, offset), may) if may else self.constant(0)

    def shift_in_part(self, cells: Set, offset: int) -> Set:
        """Some of what `shift` gives, if that is much quicker than all of it."""
        return self.shift(cells, offset)

    def select(self, flag: str, chosen: Set, otherwise: Set) -> Set:
        ref = self.code.select(flag, chosen.ref, otherwise.ref, self.type)
        return Set(ref, chosen.may | otherwise.may)

    def some(self, cells: Set) -> str:
        return self.any_bit(self.clean(cells).ref)

    def lookup(self, masks: Sequence[int], index: str) -> Set:
        """`masks[index]`, where the index is known to be in range."""
        may = 0
        for mask in masks:
            may |= mask
        size = 8 * self.words
        table = self.code.module.table(b"".join(mask.to_bytes(size, "little") for mask in masks))
        address = self.code.item(table, index, f"[{self.words} x i64]")
        return Set(self.code.load(address, self.type), may)


class IntegerSets(Sets):
    def __init__(self, code: Function, board: Board) -> None:
        super().__init__(code, board)
        self.type = f"i{64 * self.words}"

    def literal(self, mask: int) -> str:
        return str(mask)

    def shift_bits(self, ref: str, offset: int) -> str:
        return self.code.op("shl" if offset > 0 else "lshr", ref, abs(offset), self.type)

    def any_bit(self, ref: str) -> str:
        return self.code.compare("ne", ref, 0, self.type)

    def count(self, cells: Set) -> str:
        counts = [population(self.code, word) for word in self.split(self.clean(cells).ref)]
        return counts[0] if self.words == 1 else self.code.op("add", counts[0], counts[1])

    def nth(self, cells: Set, rank: str) -> Number:
        code = self.code
        words = self.split(self.clean(cells).ref)
        if self.words == 1:
            place, bit = nth_bit(code, words[0], rank, self.width)
            return Number(place, single=bit, is_bit=True)
        in_low = population(code, words[0])
        is_low = code.compare("ult", rank, in_low)
        place, bit = nth_bit(
            code,
            code.select(is_low, words[0], words[1]),
            code.select(is_low, rank, code.op("sub", rank, in_low)),
        )
        low, high = (
            code.cast("zext", half, WORD, self.type)
            for half in (code.select(is_low, bit, 0), code.select(is_low, 0, bit))
        )
        single = code.op("or", low, self.shift_bits(high, 64), self.type)
        return Number(code.op("add", place, code.select(is_low, 0, 64)), single=single, is_bit=True)

    def lowest(self, cells: Set) -> Number:
        ref = self.clean(cells).ref
        first = self._first(ref)
        return Number(self.code.select(self.any_bit(ref), first.ref, NOWHERE), single=first.single)

    def has(self, cells: Set, single: Set) -> str:
        return self.any_bit(self.intersection(cells, single).ref)

    def below_all(self, cells: Set) -> Set:
        """The bits that are lower than every member."""
        less = self.code.op("sub", cells.ref, 1, self.type)
        return self.difference(Set(less, self.register), cells)

    def above_all(self, cells: Set) -> Set:
        """The bits that are higher than every member."""
        size = 64 * self.words
        zeros = self.code.intrinsic(
            self.type, f"ctlz.{self.type}", (self.type, cells.ref), (FLAG, "false")
        )
        masks = [self.register >> size - count << size - count for count in range(size + 1)]
        return self.lookup(masks, self.code.cast("trunc", zeros, self.type, WORD))

    @contextmanager
    def members(self, cells: Set) -> Iterator[Number]:
        code = self.code
        left = code.variable(self.clean(cells).ref, self.type)
        head, done = code.label("each"), code.label("done")
        code.begin(head)
        ref = code.get(left)
        code.jump_if(code.invert(self.any_bit(ref)), done)
        code.set(left, code.op("and", ref, code.op("sub", ref, 1, self.type), self.type))
        yield self._first(ref)
        code.jump(head)
        code.begin(done)

    def _single(self, cell: str, is_real: bool) -> str:
        code = self.code
        place = code.cast("zext", code.op("and", cell, 64 * self.words - 1), WORD, self.type)
        one = "1" if is_real else code.cast("zext", code.compare("sge", cell, 0), FLAG, self.type)
        return code.op("shl", one, place, self.type)

    def _first(self, ref: str) -> Number:
        code = self.code
        place = code.intrinsic(self.type, f"cttz.{self.type}", (self.type, ref), (FLAG, "false"))
        bit = code.op("and", ref, code.op("sub", 0, ref, self.type), self.type)
        return Number(code.cast("trunc", place, self.type, WORD), single=bit, is_bit=True)

    def split(self, ref: str) -> list[str]:
        parts = [ref] if self.words == 1 else [ref, self.shift_bits(ref, -64)]
        return [self.code.cast("trunc", part, self.type, WORD) for part in parts]


class VectorSets(Sets):
    """LLVM would split a long integer into single words; a vector is handled several at a time."""

    def __init__(self, code: Function, board: Board) -> None:
        super().__init__(code, board)
        self.type = vector(self.words)
        self._scratch = code.reserve(self.type)

    def literal(self, mask: int) -> str:
        return vector_of([mask >> 64 * word & WORD_MASK for word in range(self.words)])

    def shift_bits(self, ref: str, offset: int) -> str:
        sign = 1 if offset > 0 else -1
        whole, rest = divmod(abs(offset), 64)
        near = self._slide(ref, sign * whole)
        if not rest:
            return near
        far = self._slide(ref, sign * (whole + 1))
        along, against = ("shl", "lshr") if offset > 0 else ("lshr", "shl")
        near = self.code.op(along, near, vector_of([rest] * self.words), self.type)
        far = self.code.op(against, far, vector_of([64 - rest] * self.words), self.type)
        return self.code.op("or", near, far, self.type)

    def shift_in_part(self, cells: Set, offset: int) -> Set:
        """Without the bits that would pass from one word to another."""
        if abs(offset) >= 64:
            return self.constant(0)
        by = vector_of([abs(offset)] * self.words)
        ref = self.code.op("shl" if offset > 0 else "lshr", cells.ref, by, self.type)
        return Set(ref, shifted(cells.may, offset) & self.register)

    def any_bit(self, ref: str) -> str:
        return self.code.compare("ne", self.code.reduce("or", ref, self.words), 0)

    def count(self, cells: Set) -> str:
        ref = self.clean(cells).ref
        counts = self.code.intrinsic(self.type, f"ctpop.v{self.words}i64", (self.type, ref))
        return self.code.reduce("add", counts, self.words)

    def nth(self, cells: Set, rank: str) -> Number:
        code = self.code
        code.store(self._scratch, self.clean(cells).ref, self.type)
        index, below, running = "0", "0", "0"
        for word in range(self._stored - 1):
            held = code.load(code.item(self._scratch, word))
            running = code.op("add", running, population(code, held))
            passed = code.compare("ule", running, rank)
            index = code.op("add", index, code.cast("zext", passed, FLAG, WORD))
            below = code.select(passed, running, below)
        held = code.load(code.item(self._scratch, index))
        place, _ = nth_bit(code, held, code.op("sub", rank, below))
        return self._member(index, place)

    def lowest(self, cells: Set) -> Number:
        code = self.code
        ref = self.clean(cells).ref
        filled = code.compare("ne", ref, "zeroinitializer", self.type)
        marks = code.cast("bitcast", filled, f"<{self.words} x i1>", f"i{self.words}")
        type = f"i{self.words}"
        first = code.intrinsic(type, f"cttz.{type}", (type, marks), (FLAG, "false"))
        first = code.cast("zext" if self.words < 64 else "trunc", first, type, WORD)
        index = code.extreme("umin", first, self.words - 1)
        word = code.value(f"extractelement {self.type} {ref}, i64 {index}")
        found = self._member(index, trailing_zeros(code, word))
        return Number(code.select(code.compare("ne", word, 0), found.ref, NOWHERE))

    def has(self, cells: Set, single: Set) -> str:
        code, cell = self.code, single.cell
        assert cell is not None
        index = code.extreme("umin", code.op("lshr", cell.ref, 6), self.words - 1)
        word = code.value(f"extractelement {self.type} {cells.ref}, i64 {index}")
        bit = code.cast("trunc", code.op("lshr", word, code.op("and", cell.ref, 63)), WORD, FLAG)
        return code.op("and", bit, code.compare("sge", cell.ref, 0), FLAG)

    @contextmanager
    def members(self, cells: Set) -> Iterator[Number]:
        code = self.code
        copy = code.reserve(self.type)
        code.store(copy, self.clean(cells).ref, self.type)
        index, left = code.variable(-1), code.variable(0)
        head, refill, body, done = map(code.label, ("each", "refill", "member", "done"))
        code.begin(head)
        word = code.get(left)
        code.branch(code.compare("ne", word, 0), body, refill)
        code.begin(refill)
        code.add_to(index, 1)
        code.jump_if(code.compare("eq", code.get(index), self.words), done)
        code.set(left, code.load(code.item(copy, code.get(index))))
        code.jump(head)
        code.begin(body)
        code.set(left, code.op("and", word, code.op("sub", word, 1)))
        yield self._member(code.get(index), trailing_zeros(code, word))
        code.jump(head)
        code.begin(done)

    def split(self, ref: str) -> list[str]:
        return [
            self.code.value(f"extractelement {self.type} {ref}, i64 {n}") for n in range(self.words)
        ]

    def _member(self, index: str, place: str) -> Number:
        return Number(self.code.op("add", self.code.op("shl", index, 6), place), is_bit=True)

    def _single(self, cell: str, is_real: bool) -> str:
        code = self.code
        word = code.splat(code.op("lshr", cell, 6), self.words)
        here = code.compare("eq", word, vector_of(range(self.words)), self.type)
        bit = code.splat(code.op("shl", 1, code.op("and", cell, 63)), self.words)
        return code.value(
            f"select <{self.words} x i1> {here}, {self.type} {bit}, {self.type} zeroinitializer"
        )

    def _slide(self, ref: str, by: int) -> str:
        """Moves whole words up or down, filling with zeros."""
        if not by:
            return ref
        words = range(self.words)
        order = vector_of(
            [word - by if word - by in words else self.words for word in words], "i32"
        )
        return self.code.value(
            f"shufflevector {self.type} {ref}, {self.type} zeroinitializer, "
            f"<{self.words} x i32> {order}"
        )


def sets_for(code: Function, board: Board) -> Sets:
    return IntegerSets(code, board) if set_words(board) <= 2 else VectorSets(code, board)
