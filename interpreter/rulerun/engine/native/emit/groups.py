"""Groups of moves that have been counted, as generated code holds them until one is picked."""

from dataclasses import dataclass

from rulerun.core import ir
from rulerun.engine.native.emit.assembly import FLAG, WORD
from rulerun.engine.native.emit.sets import Sets
from rulerun.engine.native.emit.values import Number, Value, moved


@dataclass(frozen=True)
class Group:
    """`size` is the total weight of its moves, which is 0 where they are not offered.

    `members` is an offer's set, or the first number of its range.
    """

    source: ir.Offer | ir.For
    size: str
    members: Value | None = None
    rounds: "Rounds | None" = None


class Rounds:
    """What each round of a loop found, kept on the stack so that picking need not find it again.

    A record holds the weight of the rounds before it, the loop's member, then each group's size
    and members.
    """

    def __init__(self, sets: Sets, offers: int, most: int) -> None:
        self._code, self._sets, self._most = sets.code, sets, most
        self._type = f"[{self.record_words(sets, offers)} x i64]"
        self._records = sets.code.reserve(f"[{most} x {self._type}]")
        self._count = sets.code.variable(0)
        self._last: tuple[Number, list[Group]] = Number("0"), []

    @staticmethod
    def record_words(sets: Sets, offers: int) -> int:
        return 2 + offers * (1 + sets.words)

    def keep(self, before: str, member: Number, groups: list[Group]) -> None:
        code, self._last = self._code, (member, groups)
        # The compiler has proved that there is room. The stack's safety should not rest on that.
        index = code.extreme("umin", code.get(self._count), self._most - 1)
        code.set(self._count, code.op("add", index, 1))
        record = code.item(self._records, index, self._type)
        code.store(record, before)
        code.store(code.item(record, 1), member.ref)
        for number, group in enumerate(groups):
            at = self.record_words(self._sets, number)
            code.store(code.item(record, at), group.size)
            if group.members:
                code.store(
                    code.item(record, at + 1), group.members.ref, self._sets.type_of(group.members)
                )

    def find(self, ticket: str) -> tuple[str, Number, list[Group]]:
        """The record of the round on which a ticket falls. There is no early exit to mispredict."""
        code, (member, groups) = self._code, self._last
        index, found = code.variable(1), code.variable(0)
        head, done = code.label("round"), code.label("found")
        code.begin(head)
        code.jump_if(code.compare("uge", code.get(index), code.get(self._count)), done)
        before = code.load(code.item(self._records, code.get(index), self._type))
        code.add_to(found, code.cast("zext", code.compare("ule", before, ticket), FLAG, WORD))
        code.add_to(index, 1)
        code.jump(head)
        code.begin(done)
        record, kept = code.item(self._records, code.get(found), self._type), []
        for number, group in enumerate(groups):
            at, members = self.record_words(self._sets, number), None
            if group.members:
                held = code.load(code.item(record, at + 1), self._sets.type_of(group.members))
                members = moved(group.members, held)
            kept.append(Group(group.source, code.load(code.item(record, at)), members))
        return (
            code.load(record),
            Number(code.load(code.item(record, 1)), is_bit=member.is_bit),
            kept,
        )
