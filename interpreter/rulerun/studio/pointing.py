"""Which cell a choice points at, also when the rules have the player choose a number."""

from collections.abc import Iterator, Sequence

from rulerun.core import ir
from rulerun.core.blocks import operands, walk
from rulerun.core.facts import locals_in, subexpressions
from rulerun.core.program import Action, Position
from rulerun.engine.reference import Reference


class Pointer:
    """Reads the choices of one action in one position.

    A number stands for the first cell that the action's guards or effect work out from it.
    """

    def __init__(self, engine: Reference, action: Action, position: Position) -> None:
        self._engine = engine
        self._action = action
        self._position = position
        self._finders = [self._finder(index) for index in range(len(action.choices))]

    def points(self, index: int) -> bool:
        """Whether the choice at this index ever stands for a cell."""
        return self._finders[index] is not None

    def cell(self, values: Sequence[int]) -> str | None:
        """The cell of the last of the choices made so far."""
        if (finder := self._finders[len(values) - 1]) is None:
            return None
        binds, found = finder
        given = self._given(values)
        for bind in binds:
            given[bind.local] = self._value(bind.value, given)
        cell = self._engine.program.board.by_bit.get(self._value(found, given))
        return cell.name if cell else None

    def holds(self, test: ir.Expr, values: Sequence[int]) -> bool:
        return bool(self._value(test, self._given(values)))

    def _given(self, values: Sequence[int]) -> dict[ir.Local, int]:
        return {choice.local: n for choice, n in zip(self._action.choices, values, strict=False)}

    def _value(self, expr: ir.Expr, given: dict[ir.Local, int]) -> int:
        if isinstance(expr, ir.Local):
            return next(n for local, n in given.items() if local.index == expr.index)
        return self._engine.evaluate(expr, self._position, self._action.span, given)

    def _finder(self, index: int) -> tuple[list[ir.Bind], ir.Expr] | None:
        choice = self._action.choices[index]
        if choice.sort == "cell":
            return [], choice.local
        return _first_cell(self._action, index) if choice.sort == "number" else None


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
