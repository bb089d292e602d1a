"""Where each slot lies in a packed position, and each choice in a packed move."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rulerun.core.board import Board
from rulerun.core.ir import Slot
from rulerun.core.program import Position, Program, RawMove, Stage, stage_of
from rulerun.engine.native.abi import SEATS_MASK, STAGE_MASK, WINNERS_SHIFT

WORD_MASK = (1 << 64) - 1
_UNSIGNED = {1: "B", 2: "H", 4: "I", 8: "Q"}  # the codes of `array`, by their bytes


@dataclass(frozen=True)
class Field:
    """A run of bits that holds a value less `low`."""

    start: int
    size: int
    low: int = 0

    @property
    def mask(self) -> int:
        return (1 << self.size) - 1

    def read(self, packed: int) -> int:
        return (packed >> self.start & self.mask) + self.low

    def write(self, value: int) -> int:
        return value - self.low << self.start


STAGE = Field(0, STAGE_MASK.bit_length(), -1)


def set_words(board: Board) -> int:
    return (board.width + 63) // 64


def counter_size(slot: Slot) -> int:
    """The bits in each counter of a slot."""
    return next(size for size in (8, 16, 32, 64) if slot.high - slot.low < 1 << size)


class Layout:
    """Fields of up to a word share words and never straddle two. Longer ones have their own."""

    def __init__(self, program: Program) -> None:
        self._slots = program.slots
        self._width = program.board.width
        winners = Field(WINNERS_SHIFT, SEATS_MASK.bit_length())
        self.fields = {program.verdict.winners.index: winners}
        taken = [winners.start + winners.size]  # of each word
        for slot in sorted(program.slots, key=self._size, reverse=True):
            if slot.index in self.fields:
                continue
            size, word = self._size(slot), len(taken)
            if size > 64 or slot.shape == "counters":
                taken += [64] * ((size + 63) // 64)
                start = 64 * word
            else:
                word = next((at for at, used in enumerate(taken) if used + size <= 64), word)
                taken += [0] * (word == len(taken))
                start = 64 * word + taken[word]
                taken[word] += size
            self.fields[slot.index] = Field(start, size, 0 if slot.shape == "set" else slot.low)
        self.words = len(taken)

    def pack(self, position: Position) -> "array[int]":
        packed = STAGE.write(stage_of(position))
        for slot in self._slots:
            held = position[slot.index]
            if isinstance(held, int):
                packed |= self.fields[slot.index].write(held)
            else:
                packed |= int.from_bytes(counter_bytes(slot, held), "little") << (
                    self.fields[slot.index].start
                )
        return array("Q", packed.to_bytes(8 * self.words, "little"))

    def unpack(self, words: Iterable[int]) -> Position:
        if not isinstance(words, array):
            words = array("Q", [int(word) & WORD_MASK for word in words])
        content = words.tobytes()
        packed = int.from_bytes(content, "little")
        values: dict[int, int | tuple[int, ...]] = {0: STAGE.read(packed)}
        for slot in self._slots:
            field = self.fields[slot.index]
            if slot.shape == "counters":
                size, first = counter_size(slot) // 8, field.start // 8
                held = array(_UNSIGNED[size], content[first : first + field.size // 8])
                values[slot.index] = tuple([each + slot.low for each in held] if slot.low else held)
            else:
                values[slot.index] = field.read(packed)
        return tuple(values[index] for index in range(len(values)))

    def _size(self, slot: Slot) -> int:
        if slot.shape == "number":
            return max(1, (slot.high - slot.low).bit_length())
        return (slot.length or self._width) * (
            counter_size(slot) if slot.shape == "counters" else 1
        )


def counter_bytes(slot: Slot, counters: Sequence[int]) -> bytes:
    size = counter_size(slot) // 8
    return b"".join((counter - slot.low).to_bytes(size, "little") for counter in counters)


@dataclass(frozen=True)
class MoveFormat:
    """The fields of a stage's moves: the action, and for each action its choices."""

    action: Field
    choices: tuple[tuple[Field, ...], ...]

    def pack(self, move: RawMove) -> int:
        fields = zip((self.action, *self.choices[move[0]]), move, strict=True)
        return sum(field.write(value) for field, value in fields)

    def unpack(self, move: int) -> RawMove:
        action = self.action.read(move)
        return (action, *(field.read(move) for field in self.choices[action]))


def move_format(stage: Stage) -> MoveFormat | None:
    """None if a move may not fit in a word. It is then known by the weight of those before it."""
    action = Field(0, max(0, len(stage.actions) - 1).bit_length())
    choices = []
    for each in stage.actions:
        fields, start = [], action.size
        for choice in each.choices:
            low, high = choice.local.low, choice.local.high
            fields.append(Field(start, max(0, high - low).bit_length(), low))
            start += fields[-1].size
        if start > 63:
            return None
        choices.append(tuple(fields))
    return MoveFormat(action, tuple(choices))
