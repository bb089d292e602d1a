"""The operations of the core IR.

A value is a *number* or a *set*. Truths are the numbers 0 and 1, a player is a seat number, and a
cell is the number of its bit in a set. A set only ever holds cells of the board.

Expressions are pure and total: they never fault, so an engine may evaluate them early, late, twice
or not at all. The checker has proved that every number stays within 63 bits, that no divisor is
zero, and that whatever is used as a cell is a real cell or `NOWHERE`. Only `Require` faults.

Players and directions are written out by the checker, so every slot and step here is a constant.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from rulerun.diagnostics import Code, Span

NOWHERE = -1
NOBODY = -1

# What a number or set stands for, so that it can be read and shown.
Sort: TypeAlias = Literal["number", "truth", "cell", "cells", "player", "direction"]


@dataclass(frozen=True)
class Slot:
    """A field of the position: a number, a set, or a counter for each bit of a set.

    Numbers and counters stay within `low..high`, and a set within the mask `high`. `start` is the
    value before the set-up (of each counter alike). `index` is the place in a position, whose item
    0 is the stage.
    """

    index: int
    name: str
    shape: Literal["number", "set", "counters"]
    low: int = 0
    high: int = 0
    start: int = 0


@dataclass(frozen=True)
class Step:
    """One direction: each cell in `sources` leads to the cell `offset` bits higher (never 0)."""

    offset: int
    sources: int


Steps: TypeAlias = tuple[Step, ...]


@dataclass(frozen=True)
class Const:
    value: int


@dataclass(frozen=True)
class Cells:
    """A constant set."""

    mask: int


@dataclass(frozen=True)
class Load:
    """The value of a number or set slot."""

    slot: Slot


@dataclass(frozen=True)
class Local:
    """A choice, a loop's variable or a bound value, with bounds like a slot's.

    The index identifies it within a stage. It is never bound again while it is in scope.
    """

    index: int
    is_set: bool = False
    low: int = 0
    high: int = 0


@dataclass(frozen=True)
class Counter:
    """A cell's counter; 0 at `NOWHERE`."""

    slot: Slot
    cell: "Expr"


@dataclass(frozen=True)
class Lookup:
    """`table[index]`, or `default` when the index is negative or past the end."""

    table: tuple[int, ...] = field(repr=False)
    index: "Expr"
    default: int


@dataclass(frozen=True)
class CellsLookup:
    """The set `table[index]`; empty when the index is negative or past the end."""

    table: tuple[int, ...] = field(repr=False)
    index: "Expr"


ArithmeticOperator: TypeAlias = Literal["+", "-", "*", "/", "mod", "min", "max"]
CompareOperator: TypeAlias = Literal["==", "!=", "<", "<="]


@dataclass(frozen=True)
class Arithmetic:
    """Division rounds down, and `mod` has the divisor's sign, as in Python."""

    operator: ArithmeticOperator
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True)
class Compare:
    """Of two numbers."""

    operator: CompareOperator
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True)
class Not:
    operand: "Expr"


@dataclass(frozen=True)
class And:
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True)
class Or:
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True)
class Select:
    """One of two numbers, or of two sets."""

    condition: "Expr"
    chosen: "Expr"
    otherwise: "Expr"


@dataclass(frozen=True)
class Single:
    """The set of one cell; empty for `NOWHERE`."""

    cell: "Expr"


@dataclass(frozen=True)
class Has:
    """Whether a set holds a cell; false for `NOWHERE`."""

    cells: "Expr"
    cell: "Expr"


@dataclass(frozen=True)
class Some:
    cells: "Expr"


@dataclass(frozen=True)
class Count:
    cells: "Expr"


@dataclass(frozen=True)
class Lowest:
    """The first cell of a set; `NOWHERE` if it is empty."""

    cells: "Expr"


@dataclass(frozen=True)
class Union:
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True)
class Intersection:
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True)
class Difference:
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True)
class Spread:
    """The cells that are one of `steps` away from any of `cells`."""

    cells: "Expr"
    steps: Steps


@dataclass(frozen=True)
class Ray:
    """The cells reached from `cells` by repeating one of `steps`, entering only `through`."""

    cells: "Expr"
    steps: Steps
    through: "Expr"


@dataclass(frozen=True)
class Enclosed:
    """Those of a cell's rays whose last cell is followed by a cell of `ends`."""

    cell: "Expr"
    steps: Steps
    through: "Expr"
    ends: "Expr"


@dataclass(frozen=True)
class Beyond:
    """For each step, the cells one such step past any cell of that step's `Ray`."""

    cells: "Expr"
    steps: Steps
    through: "Expr"


@dataclass(frozen=True)
class Flood:
    """The cells of `through` that are in `cells`, or joined to one that is by steps within it."""

    cells: "Expr"
    steps: Steps
    through: "Expr"


@dataclass(frozen=True)
class Line:
    """The members of `cells` that lie in a run of `length` or more along one of `steps`."""

    cells: "Expr"
    steps: Steps
    length: int


@dataclass(frozen=True)
class Range:
    """The numbers `low..high` in rising order, both included; none if `high` is the smaller."""

    low: "Expr"
    high: "Expr"


@dataclass(frozen=True)
class Gather:
    """The union of `body` over a domain."""

    local: Local
    domain: "Domain"
    body: "Expr"


@dataclass(frozen=True)
class Sum:
    local: Local
    domain: "Domain"
    body: "Expr"


@dataclass(frozen=True)
class Exists:
    local: Local
    domain: "Domain"
    body: "Expr"


Expr: TypeAlias = (
    Const | Cells | Load | Local | Counter | Lookup | CellsLookup
    | Arithmetic | Compare | Not | And | Or | Select
    | Single | Has | Some | Count | Lowest | Union | Intersection | Difference
    | Spread | Ray | Enclosed | Beyond | Flood | Line
    | Gather | Sum | Exists
)  # fmt: skip

# What a loop runs over: numbers, or a set's cells in bit order. It is evaluated once, beforehand.
Domain: TypeAlias = Range | Expr


@dataclass(frozen=True)
class Fault:
    """A run-time fault. `{0}`, `{1}` and so on in the message stand for `details`."""

    code: Code
    span: Span
    message: str
    hint: str | None = None
    details: tuple[tuple[Sort, Expr], ...] = ()


@dataclass(frozen=True)
class Bind:
    """Gives a local its value for the rest of the enclosing block."""

    local: Local
    value: Expr


@dataclass(frozen=True)
class Store:
    """Writes a number or set slot. A number is known to be within the slot's bounds."""

    slot: Slot
    value: Expr


@dataclass(frozen=True)
class StoreCounter:
    """Writes a cell's counter, known to be within bounds; does nothing at `NOWHERE`."""

    slot: Slot
    cell: Expr
    value: Expr


@dataclass(frozen=True)
class Require:
    condition: Expr
    fault: Fault


@dataclass(frozen=True)
class If:
    condition: Expr
    then: "Block"
    otherwise: "Block" = ()


@dataclass(frozen=True)
class For:
    local: Local
    domain: Domain
    body: "Block"


@dataclass(frozen=True)
class Offer:
    """A group of moves: one for each member of the domain, or just one if there is no local.

    `action` indexes the stage's actions. `weight` is 1 except for dice.
    """

    action: int
    choices: tuple[Expr, ...]
    local: Local | None = None
    domain: Domain | None = None
    weight: int = 1


@dataclass(frozen=True)
class Goto:
    """Leaves the effect at once, naming the next stage."""

    stage: int
    ends_turn: bool


@dataclass(frozen=True)
class Finish:
    """Ends the game at once. The result has already been stored in its slots."""


Stmt: TypeAlias = Bind | Store | StoreCounter | Require | If | For | Offer | Goto | Finish
Block: TypeAlias = tuple[Stmt, ...]
