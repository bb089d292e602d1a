"""Which cell a choice points at, when the rules have the player choose a number."""

from collections.abc import Iterator

from rulerun.core import ir
from rulerun.core.blocks import operands, walk
from rulerun.core.facts import locals_in, subexpressions
from rulerun.core.program import Action


def cell_of(action: Action, index: int) -> ir.Expr | None:
    """A number stands for the first cell that the action's guards or effect work out from it."""
    if action.choices[index].sort != "number" or not (found := _first_cell(action, index)):
        return None
    binds, cell = found
    for bind in reversed(binds):
        if bind.local.index in locals_in(cell):
            cell = ir.Let((bind.local,), (bind.value,), cell)
    return cell


def _first_cell(action: Action, index: int) -> tuple[list[ir.Bind], ir.Expr] | None:
    """The first cell that depends on a choice and on no later one, with the `let`s before it."""
    known = {choice.local.index for choice in action.choices[: index + 1]}
    derived = {action.choices[index].local.index}
    binds: list[ir.Bind] = []

    def first(cells: Iterator[ir.Expr]) -> ir.Expr | None:
        return next((c for c in cells if locals_in(c) <= known and locals_in(c) & derived), None)

    if cell := first(_cells_in([guard.test for guard in action.guards])):
        return binds, cell
    for statement in walk(action.effect):
        if isinstance(statement, ir.StoreCounter) and first(iter([statement.cell])):
            return binds, statement.cell
        if cell := first(_cells_in(operands(statement))):
            return binds, cell
        if isinstance(statement, ir.Bind) and locals_in(statement.value) <= known:
            binds.append(statement)
            known.add(statement.local.index)
            if locals_in(statement.value) & derived:
                derived.add(statement.local.index)
    return None


def _cells_in(expressions: list[ir.Expr]) -> Iterator[ir.Expr]:
    """Every operand that is used as a cell, from the left."""
    for node in subexpressions(expressions):
        if isinstance(node, ir.Has | ir.Counter | ir.Single | ir.Enclosed):
            yield node.cell
