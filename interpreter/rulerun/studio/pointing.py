"""Which cell a choice points at, also when the rules have the player choose a number."""

from collections.abc import Callable, Iterator, Sequence

from rulerun.core import ir
from rulerun.core.facts import children, locals_in, operands, walk
from rulerun.core.meaning import closure
from rulerun.core.program import Action, Position, Program


class Pointer:
    """Reads the choices of one action in one position.

    A number stands for the first cell that the action's guards or effect work out from it.
    """

    def __init__(self, program: Program, action: Action, position: Position) -> None:
        self._program = program
        self._action = action
        self._frame = [*position, *[0] * program.locals]
        self._finders = [self._finder(index) for index in range(len(action.choices))]

    def points(self, index: int) -> bool:
        """Whether the choice at this index ever stands for a cell."""
        return self._finders[index] is not None

    def cell(self, values: Sequence[int]) -> str | None:
        """The cell of the last of the choices made so far."""
        finder = self._finders[len(values) - 1]
        self._bind(values)
        cell = self._program.board.by_bit.get(finder()) if finder else None
        return cell.name if cell else None

    def holds(self, test: ir.Expr, values: Sequence[int]) -> bool:
        self._bind(values)
        return bool(closure(test)(self._frame))

    def _bind(self, values: Sequence[int]) -> None:
        for choice, value in zip(self._action.choices, values, strict=False):
            self._frame[-1 - choice.local.index] = value

    def _finder(self, index: int) -> Callable[[], int] | None:
        choice = self._action.choices[index]
        if choice.sort == "cell":
            itself = closure(choice.local)
            return lambda: itself(self._frame)
        found = _first_cell(self._action, index) if choice.sort == "number" else None
        if found is None:
            return None
        binds = [(-1 - bind.local.index, closure(bind.value)) for bind in found[0]]
        cell = closure(found[1])

        def find() -> int:
            for place, value in binds:
                self._frame[place] = value(self._frame)
            return cell(self._frame)

        return find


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
    waiting, seen = expressions[::-1], set()
    while waiting:
        node = waiting.pop()
        if id(node) not in seen:
            seen.add(id(node))
            if isinstance(node, ir.Has | ir.Counter | ir.Single | ir.Enclosed):
                yield node.cell
            waiting += children(node)[::-1]
