"""Cards."""

from rulerun.core import build, ir
from rulerun.lower.builtins.site import Site, builtin
from rulerun.lower.values import Cell, Cells, Members, Value


@builtin("cards")
def _cards(site: Site) -> Value:
    return Cells(ir.Cells(site.equipment.deck.mask))


@builtin("first_of")
def _first_of(site: Site) -> Value:
    return Cell(build.lowest(site.cells(0)))


@builtin("holder")
def _holder(site: Site) -> Value:
    cards, piles = site.cells(0), site.equipment.deck.piles
    when = {}
    for seat in site.seating.seats:
        held = build.union_of(ir.Load(pile.slot) for pile in piles if pile.owner == seat)
        when[seat] = build.some(build.intersection(cards, held))
    return Members("player", when, is_single=False)
