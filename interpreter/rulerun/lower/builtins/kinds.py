"""Kinds of piece as values, and the tops of stacks."""

from rulerun.core import build, ir
from rulerun.lower.builtins.site import Site, builtin
from rulerun.lower.values import Cells, Members, Value, exactly
from rulerun.resolve.types import WRONG_TYPE


@builtin("kinds")
def _kinds(site: Site) -> Value:
    if site.given(0):
        return site.arguments[0].members("kind")
    return exactly("kind", range(len(site.equipment.kinds)))


@builtin("kind")
def _kind(site: Site) -> Value:
    kinds = site.equipment.kinds
    site.budget.spend(site.span, len(kinds) // 2)
    when = {
        number: build.any_of(
            build.has(ir.Load(layer.planes[0]), site.owner_cell)
            for layer in site.equipment.layers(kind, site.span)
        )
        for number, kind in enumerate(kinds)
    }
    return Members("kind", when, is_single=False)


@builtin("top")
def _top(site: Site) -> Value:
    tops = []
    for part in site.arguments[0].pieces().parts:
        if part.layer.top is None:
            message = f"`{part.layer.kind}` is in no order, so it is never on top"
            raise WRONG_TYPE.error(site.span, message, "give it `ordered: true`")
        tops.append(part.among(ir.Load(part.layer.top)))
    return Cells(build.union_of(tops))
