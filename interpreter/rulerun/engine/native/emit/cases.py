"""What one piece attacks, where a rule says it for every kind at once.

    step(cell and leaper, ...) or sight(cell and slider, ...)

becomes a case for each kind, so that steps come from tables and most pieces cast no rays.
"""

from rulerun.core import build, ir
from rulerun.core.bits import spread
from rulerun.core.facts import locals_in
from rulerun.engine.native.emit.attacks import terms_of


def by_kind(union: ir.Union, width: int) -> list[ir.Expr]:
    """Sets with the same union; none if it is not of that form."""
    cases: dict[ir.Expr, list[ir.Expr]] = {}
    others: list[ir.Expr] = []
    for term in terms_of(union):
        if found := _from_one_cell(term):
            cases.setdefault(found[0], []).append(found[1])
        else:
            others.append(term)
    if len(cases) < 2:
        return []
    return others + [
        build.provided(is_kind, build.union_of(_tabulated(term, width) for term in terms))
        for is_kind, terms in cases.items()
    ]


def _from_one_cell(term: ir.Expr) -> tuple[ir.Expr, ir.Expr] | None:
    """A condition, and what the term is if that holds. Otherwise it is empty."""
    match term:
        case ir.Intersection(ir.Single(ir.Local() as cell) as single, kind) if not locals_in(kind):
            return ir.Has(kind, cell), single
        case ir.Spread(cells, steps) if found := _from_one_cell(cells):
            return found[0], ir.Spread(found[1], steps)
        case ir.Ray(cells, steps, through) | ir.Beyond(cells, steps, through):
            if found := _from_one_cell(cells):
                return found[0], type(term)(found[1], steps, through)
    return None


def _tabulated(term: ir.Expr, width: int) -> ir.Expr:
    match term:
        case ir.Spread(ir.Single(cell), steps):
            return ir.CellsLookup(tuple(spread(1 << bit, steps) for bit in range(width)), cell)
        case ir.Spread(cells, steps):
            if isinstance(near := _tabulated(cells, width), ir.CellsLookup):
                return ir.CellsLookup(tuple(spread(mask, steps) for mask in near.table), near.index)
    return term
