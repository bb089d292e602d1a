"""Counts how often a position has occurred, for `repetitions`.

The position keeps the hashes of those after the last so many turns, in a ring. So the history is
part of it, and no search can take two lines for one because they meet on the same board.
"""

from collections.abc import Sequence
from dataclasses import replace

from rulerun.core import build, ir
from rulerun.core.hashing import HASH_BITS
from rulerun.diagnostics import Span
from rulerun.frozen import frozen
from rulerun.lower.emitter import Emitter
from rulerun.lower.locals import scratch
from rulerun.lower.slots import Slots

# Of a counter's hash, so that the sum of all of them is still within the limit on numbers.
_COUNTER_HASH = ir.Const(1 << 44)
_MOST_PACKED, _PACKED_BITS = 64, 60
_HASHES = ir.Const(1 << HASH_BITS)
_LONGEST_CHAIN = 8
_SHORT_RING = 4  # is searched without a loop


@frozen
class History:
    """`turns` is how far it looks back now. `compared` are the slots that make a position."""

    turns: ir.Expr
    compared: Sequence[ir.Slot]
    with_mover: bool
    width: int
    ring: ir.Slot
    next: ir.Slot
    kept: ir.Slot
    repetitions: ir.Slot
    span: Span

    def record(self, mover: ir.Expr, out: Emitter) -> None:
        """Notes the position that a turn begins from. A profile counts that on the rule's line."""
        noted = out.nested()
        self._note(mover, noted)
        out.block += (replace(each, span=self.span) for each in noted.block)

    def _note(self, mover: ir.Expr, out: Emitter) -> None:
        content = _hashed([part for slot in self.compared for part in self._content(slot)])
        # The mover comes last, so that the rest is the same expression after every move.
        if self.with_mover:
            content = ir.Arithmetic("mod", ir.Arithmetic("+", content, mover), _HASHES)
        hashed = out.hold(content)
        size, head = ir.Const(self.ring.length), ir.Load(self.next)
        # What is once out of reach stays so, and no longer tells two states apart.
        reach = build.arithmetic("min", self.turns, ir.Load(self.kept))
        kept = out.hold(build.arithmetic("max", reach, build.ZERO))
        same = self._matches(hashed, build.ONE, kept)
        out.block += (
            ir.Store(self.repetitions, build.arithmetic("+", same, build.ONE)),
            ir.StoreCounter(self.ring, head, hashed),
            ir.Store(
                self.next, build.arithmetic("mod", build.arithmetic("+", head, build.ONE), size)
            ),
            ir.Store(
                self.kept, build.arithmetic("min", build.arithmetic("+", kept, build.ONE), size)
            ),
        )

    def restart(self, mover: ir.Expr, out: Emitter) -> None:
        out.block.append(ir.Store(self.kept, build.ZERO))
        self.record(mover, out)

    def within(self, turns: ir.Expr) -> ir.Expr:
        """How often the latest position has stood, going back no more than these turns."""
        furthest = build.arithmetic("+", build.arithmetic("min", turns, self.turns), build.ONE)
        furthest = build.arithmetic("min", furthest, ir.Load(self.kept))
        earlier = self._matches(self._hash(build.ONE), ir.Const(2), furthest)
        return build.arithmetic("+", earlier, build.ONE)

    def _matches(self, hashed: ir.Expr, nearest: ir.Expr, furthest: ir.Expr) -> ir.Expr:
        if self.ring.length <= _SHORT_RING:
            return build.sum_of(
                build.both_of(
                    build.between(nearest, ago, furthest),
                    build.compare("==", self._hash(ago), hashed),
                )
                for ago in map(ir.Const, range(1, self.ring.length + 1))
            )
        head = ir.Load(self.next)
        first, last = (build.arithmetic("-", head, ago) for ago in (furthest, nearest))
        wrapped = (build.arithmetic("+", at, ir.Const(self.ring.length)) for at in (first, last))
        return build.sum_of([self._between(hashed, first, last), self._between(hashed, *wrapped)])

    def _between(self, hashed: ir.Expr, first: ir.Expr, last: ir.Expr) -> ir.Expr:
        """The matches at those of these places that are in the ring."""
        places = ir.Range(
            build.arithmetic("max", first, build.ZERO),
            build.arithmetic("min", last, ir.Const(self.ring.length - 1)),
        )
        place = scratch(places)
        return ir.Sum(place, places, build.compare("==", ir.Counter(self.ring, place), hashed))

    def _hash(self, ago: ir.Expr) -> ir.Expr:
        """The one that was noted last is 1 ago."""
        place = build.arithmetic("-", ir.Load(self.next), ago)
        wrapped = build.arithmetic("+", place, ir.Const(self.ring.length))
        is_wrapped = build.compare("<", place, build.ZERO)
        return ir.Counter(self.ring, build.select(is_wrapped, wrapped, place))

    def _content(self, slot: ir.Slot) -> list[ir.Expr]:
        if slot.shape != "counters":
            return [ir.Load(slot)]
        if (length := slot.length or self.width) <= _MOST_PACKED:
            return _packed(slot, length)
        every = ir.Range(build.ZERO, ir.Const(length - 1))
        each = scratch(every)
        hashed = ir.Mix(ir.Mix(build.ZERO, each), ir.Counter(slot, each))
        return [ir.Sum(each, every, build.arithmetic("mod", hashed, _COUNTER_HASH))]


def _hashed(parts: Sequence[ir.Expr]) -> ir.Expr:
    """In short chains, which nest less deeply than one, and which a processor can overlap."""
    if len(parts) > _LONGEST_CHAIN:
        firsts = range(0, len(parts), _LONGEST_CHAIN)
        return _hashed([_hashed(parts[at : at + _LONGEST_CHAIN]) for at in firsts])
    hashed: ir.Expr = build.ZERO
    for part in parts:
        hashed = ir.Mix(hashed, part)
    return hashed


def _packed(slot: ir.Slot, length: int) -> list[ir.Expr]:
    """The counters as the digits of a few numbers, which are quicker to hash than each alone."""
    bits = (2 * max(slot.high, -slot.low, 1)).bit_length()
    digits = _PACKED_BITS // bits
    firsts = [*range(0, length, digits)]
    if slot.low >= 0 and slot.high < 128 and length >= 8:
        # Eight bytes in a row, which a processor can read as one word.
        bits, digits, firsts = 8, 8, [*range(0, length - 8, 8), length - 8]
    return [build.digits(slot, range(first, min(first + digits, length)), bits) for first in firsts]


def history_slots(most: int, slots: Slots, span: Span) -> tuple[ir.Slot, ir.Slot, ir.Slot]:
    """The ring, its next place, and how much of it is filled."""
    return (
        slots.array("history", span, most, (1 << HASH_BITS) - 1),
        slots.number("next of history", span, 0, most - 1),
        slots.number("length of history", span, 0, most),
    )
