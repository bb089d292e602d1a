"""Several directions worked on at once, one in each lane of a vector."""

from collections.abc import Iterable, Iterator, Sequence

from rulerun.core.ir import Step, Steps
from rulerun.engine.native.emit.assembly import LANES, WORD, vector, vector_of
from rulerun.engine.native.emit.sets import Sets


class Bundle:
    """Steps that all go the same way along the bits. This plain bundle holds just one."""

    def __init__(self, sets: Sets, steps: Sequence[Step]) -> None:
        self.steps = steps
        self._sets = sets
        self._code = sets.code
        self._type = sets.type

    def spread(self, cells: str) -> str:
        """The same set for every step."""
        return cells

    def gather(self, each: str) -> str:
        """The union of the steps' sets."""
        return each

    def literal(self, masks: Sequence[int]) -> str:
        return self._sets.literal(masks[0])

    def shift(self, each: str, times: int) -> str:
        return self._sets.shift_bits(each, self.steps[0].offset * times)

    def provided(self, each: str, witness: str) -> str:
        """Empties the set of any step whose witness is empty."""
        return self._code.select(self._sets.any_bit(witness), each, self.literal([0]), self._type)

    def both(self, left: str, right: str) -> str:
        return self._code.op("and", left, right, self._type)

    def either(self, left: str, right: str) -> str:
        return self._code.op("or", left, right, self._type)


class Lanes(Bundle):
    def __init__(self, sets: Sets, steps: Sequence[Step]) -> None:
        super().__init__(sets, [*steps, *[steps[0]] * (LANES - len(steps))])
        self._type = vector(LANES)

    def spread(self, cells: str) -> str:
        return self._code.splat(cells, LANES)

    def separate(self, cells: Iterable[str]) -> str:
        """A set of its own for each step."""
        each = "poison"
        for at, word in enumerate(cells):
            each = self._code.value(f"insertelement {self._type} {each}, {WORD} {word}, i32 {at}")
        return each

    def gather(self, each: str) -> str:
        return self._code.reduce("or", each, LANES)

    def literal(self, masks: Sequence[int]) -> str:
        return vector_of(masks)

    def shift(self, each: str, times: int) -> str:
        # A lane whose runs are too short for this shift has been emptied by its mask.
        amounts = vector_of([min(63, abs(step.offset * times)) for step in self.steps])
        way = "shl" if self.steps[0].offset * times > 0 else "lshr"
        return self._code.op(way, each, amounts, self._type)

    def provided(self, each: str, witness: str) -> str:
        filled = self._code.compare("ne", witness, "zeroinitializer", self._type)
        return self.both(each, self._code.cast("sext", filled, f"<{LANES} x i1>", self._type))


def bundles(sets: Sets, steps: Steps) -> Iterator[Bundle]:
    for way in (1, -1):
        left = [step for step in steps if step.sources and step.offset * way > 0]
        while sets.words == 1 and sets.code.module.features.lanes and len(left) >= LANES - 1:
            yield Lanes(sets, left[:LANES])
            del left[:LANES]
        for step in left:
            yield Bundle(sets, [step])
