"""Truths and numbers."""

from typing import Literal

from rulerun.core import build, ir
from rulerun.lower.builtins.site import Site, builtin
from rulerun.lower.operand import NOT_CONSTANT
from rulerun.lower.pieces import count_pieces
from rulerun.lower.values import Cells, Members, Number, Numbers, Pieces, Table, Truth, Value


@builtin("true")
def _true(site: Site) -> Value:
    return Truth(build.TRUE)


@builtin("false")
def _false(site: Site) -> Value:
    return Truth(build.FALSE)


@builtin("count")
def _count(site: Site) -> Value:
    things = site.arguments[0]
    match things.value:
        case Pieces() as pieces:
            number = count_pieces(pieces)
            return Number(
                site.warnings.counting(number, pieces, things) if pieces.by_order else number
            )
        case Cells(cells, Pieces() as pieces):
            return Number(site.warnings.counting(build.count(cells), pieces, things))
        case Members():
            return Number(build.sum_of(things.value.when.values()))
        case Table(entries):
            return Number(ir.Const(len(entries)))
        case Numbers([(low, high)], build.TRUE):
            size = build.arithmetic("+", build.arithmetic("-", high, low), build.ONE)
            return Number(build.arithmetic("max", size, build.ZERO))
        case Numbers() as numbers:
            each = numbers.member
            return Number(site.folder.folded(ir.Sum(each, numbers.hull, numbers.keeps(each))))
    return Number(build.count(things.cells()))


@builtin("sum")
def _sum(site: Site) -> Value:
    """Of a table. With a second argument it is a loop, and a node of the typed tree."""
    return Number(ir.Const(sum(site.arguments[0].table().values())))


@builtin("repetitions")
def _repetitions(site: Site) -> Value:
    if (history := site.equipment.history) is None:
        message = "`repetitions` is not counted here"
        raise NOT_CONSTANT.error(
            site.span, message, "use it in the rules of a turn, or under `end`"
        )
    if site.arguments:
        return Number(history.within(site.arguments[0].number()))
    return Number(ir.Load(history.repetitions))


def _extreme(site: Site, which: Literal["min", "max"]) -> Value:
    if site.given(1):
        return Number(build.arithmetic(which, site.number(0), site.number(1)))
    pick = min if which == "min" else max
    return Number(ir.Const(pick(site.arguments[0].table().values(), default=0)))


@builtin("min")
def _min(site: Site) -> Value:
    return _extreme(site, "min")


@builtin("max")
def _max(site: Site) -> Value:
    return _extreme(site, "max")


@builtin("abs")
def _abs(site: Site) -> Value:
    number = site.number(0)
    either_sign = build.arithmetic("max", number, build.arithmetic("-", build.ZERO, number))
    return Number(build.arithmetic("max", either_sign, build.ZERO))
