"""Truths and numbers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from rulerun.check.builtins.table import Site, builtin
from rulerun.check.coercion import WRONG_TYPE, Operand
from rulerun.check.pieces import count_pieces
from rulerun.check.values import Cell, Members, Number, Numbers, Pieces, Table, Truth, Value
from rulerun.core import build, ir

basic = partial(builtin, "Truths and numbers")


@basic("true", "The condition that always holds.", "true")
def _true(site: Site) -> Value:
    return Truth(build.TRUE)


@basic("false", "The condition that never holds.", "not false")
def _false(site: Site) -> Value:
    return Truth(build.FALSE)


@basic(
    "it",
    "The cell, player, direction or number that `where`, `sum` or `highest` is asking about.",
    "count(cells where it in stone) is 4",
)
def _it(site: Site) -> Value:
    if site.scope.it is None:
        hint = "`it` belongs after `where`, `highest` or `lowest`, or inside `sum`"
        raise WRONG_TYPE.error(site.span, "there is nothing here for `it` to mean", hint)
    return site.scope.it


@basic(
    "count(things)",
    "How many cells, players, directions or entries of a table; or how many pieces, with every "
    "piece of a stack counted.",
    "count(my stone) is 2",
)
def _count(site: Site) -> Value:
    things = site.argument(0)
    match things.value:
        case Pieces():
            return Number(count_pieces(things.value, site.context))
        case Members():
            return Number(build.sum_of(things.value.when.values()))
        case Table(entries):
            return Number(ir.Const(len(entries)))
        case Numbers([(low, high)]):
            size = build.arithmetic("+", build.arithmetic("-", high, low), build.ONE)
            return Number(build.arithmetic("max", size, build.ZERO))
        case Numbers():
            return _total(site, things, lambda _: build.ONE)
    return Number(build.count(things.cells()))


@basic(
    "sum(things, number?)",
    "The number added up over cells, players, directions or a range, with `it` standing for each; "
    "or the total of a table.",
    "sum(enemy stone, row of it) is 5",
)
def _sum(site: Site) -> Value:
    things, scope = site.argument(0), site.scope
    if not site.given(1):
        if not isinstance(things.value, Table):
            raise things.mismatch("a table", "say what to add up, as in `sum(players, its score)`")
        return Number(ir.Const(sum(things.value.entries.values())))
    body = site.arguments[1]
    if isinstance(members := things.value, Members):
        return Number(
            build.sum_of(
                build.provided(when, site.lower(body, scope.about(members.sort, each)).number())
                for each, when in members.when.items()
            )
        )
    return _total(site, things, lambda it: site.lower(body, replace(scope, it=it)).number())


def _total(site: Site, things: Operand, term: Callable[[Value], ir.Expr]) -> Number:
    numbers = things.value if isinstance(things.value, Numbers) else None
    domain = numbers.hull if numbers else things.cells()
    each = site.context.local_over(domain)
    body = build.provided(numbers.keeps(each), term(Number(each))) if numbers else term(Cell(each))
    total = ir.Sum(each, domain, body)
    site.context.afford_loop(total, site.span)
    return Number(build.folded(total))


def _extreme(site: Site, which: Literal["min", "max"]) -> Value:
    if site.given(1):
        return Number(build.arithmetic(which, site.number(0), site.number(1)))
    table = site.argument(0, "number")
    if not isinstance(table.value, Table):
        raise table.mismatch("a table", f"give two numbers, as in `{which}(a, b)`")
    pick = min if which == "min" else max
    return Number(ir.Const(pick(table.value.entries.values(), default=0)))


@basic("min(a, b?)", "The smaller of two numbers, or the smallest in a table.", "min(2, 5) is 2")
def _min(site: Site) -> Value:
    return _extreme(site, "min")


@basic("max(a, b?)", "The larger of two numbers, or the largest in a table.", "max(2, 5) is 5")
def _max(site: Site) -> Value:
    return _extreme(site, "max")


@basic("abs(number)", "The number without its sign.", "abs(2 - 5) is 3")
def _abs(site: Site) -> Value:
    number = site.number(0)
    either_sign = build.arithmetic("max", number, build.arithmetic("-", build.ZERO, number))
    return Number(build.arithmetic("max", either_sign, build.ZERO))
