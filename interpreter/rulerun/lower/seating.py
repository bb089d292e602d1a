"""The players of one setting, and who comes next among those who are not out."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from rulerun.core import build, ir
from rulerun.frozen import frozen
from rulerun.lower.values import Members, numbered


@frozen
class Seating:
    """`out` is as in `Program`: empty if no rule eliminates anyone."""

    names: tuple[str, ...]
    sides: tuple[int, ...]
    out: tuple[ir.Slot, ...]

    @property
    def seats(self) -> range:
        return range(len(self.names))

    def round_from(self, seat: int) -> list[int]:
        """Every seat, clockwise from this one."""
        return [(seat + ahead) % len(self.names) for ahead in self.seats]

    def seers(self, seen_by: str, owner: int | None) -> int:
        """A bit for each seat that sees something of this owner's."""
        everyone = (1 << len(self.names)) - 1
        if seen_by == "everyone" or seen_by == "nobody" or owner is None:
            return everyone * (seen_by == "everyone")
        team = sum(1 << seat for seat in self.seats if self.sides[seat] == self.sides[owner])
        return {"team": team, "others": everyone - (1 << owner)}.get(seen_by, 1 << owner)

    def is_active(self, seat: int) -> ir.Expr:
        return build.compare("==", ir.Load(self.out[seat]), build.ZERO) if self.out else build.TRUE

    def first_active(self, seats: Sequence[int]) -> Members:
        """The first of the seats whose player is not out."""
        return self._first_of([tuple(seats)], build.ZERO)

    def next_active(self, player: Members, skip: int) -> Members:
        """The first who is not out, going round from `skip` seats after a player."""
        rounds = [tuple(self.round_from(seat + skip)) for seat in self.seats]
        if isinstance(player.index, ir.Const):
            return self.first_active(rounds[player.index.value] if player.when else ())
        orders = [(), *(order if seat in player.when else () for seat, order in enumerate(rounds))]
        return self._first_of(orders, build.arithmetic("+", player.index, build.ONE))

    def _first_of(self, orders: Sequence[tuple[int, ...]], which: ir.Expr) -> Members:
        """One table holds the answer for each order and each way in which players can be out."""
        table = _firsts(tuple(orders), len(self.out))
        row = build.arithmetic("*", self._who_is_out, ir.Const(len(orders)))
        number = build.lookup(table, build.arithmetic("+", row, which), ir.NOBODY)
        return numbered("player", number, set(table) - {ir.NOBODY})

    @cached_property
    def _who_is_out(self) -> ir.Expr:
        """A bit for each seat."""
        return build.sum_of(
            build.select(self.is_active(seat), build.ZERO, ir.Const(1 << seat))
            for seat in self.seats
        )


@lru_cache(maxsize=256)
def _firsts(orders: tuple[tuple[int, ...], ...], may_go_out: int) -> tuple[int, ...]:
    return tuple(
        next((seat for seat in order if not out >> seat & 1), ir.NOBODY)
        for out in range(1 << may_go_out)
        for order in orders
    )
