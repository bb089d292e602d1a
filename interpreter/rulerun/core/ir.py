"""The operations of the core IR.

A value is a *number* or a *set*. Truths are the numbers 0 and 1, a player is a seat number, and a
cell is the number of its bit in a set. A card is a bit too, so all that is said here of cells
holds for cards. A set only ever holds bits of `Board.universe`.

Expressions are pure and total: they never fault, so an engine may evaluate them early, late, twice
or not at all. Lowering has proved that every number stays within 63 bits, that no divisor is
zero, and that whatever is used as a cell is a real cell or `NOWHERE`. Only `Require` faults, and a
move that runs out of steps (`core.steps`).

Expressions are interned: equal ones are the same object, so a program is a graph with shared parts.
Directions are written out, so every step here is a constant.
"""

from dataclasses import field
from typing import Literal, TypeAlias

from rulerun.core.interning import Interned, interned
from rulerun.diagnostics import Code, Diagnostic, Span
from rulerun.frozen import frozen

NOWHERE = -1
NOBODY = -1

# What a number or set stands for, so that it can be read and shown.
Sort: TypeAlias = Literal[
    "number", "truth", "cell", "cells", "player", "direction", "kind", "card", "cards", "trait"
]


@interned
class Slot(Interned):
    """A field of the position: a number, a set, or a counter for each bit of a set.

    Numbers and counters stay within `low..high`, and a set within the mask `high`. `start` is the
    value before the set-up (of each counter alike). `index` is the place in a position, whose item
    0 is the stage. Counters with a `length` are an array of so many, apart from the board.
    """

    index: int
    name: str
    shape: Literal["number", "set", "counters"]
    low: int = 0
    high: int = 0
    start: int = 0
    length: int = 0


@interned
class Step(Interned):
    """One direction: each cell in `sources` leads to the cell `offset` bits higher (never 0)."""

    offset: int
    sources: int


Steps: TypeAlias = tuple[Step, ...]


@interned
class Const(Interned):
    value: int


@interned
class Cells(Interned):
    """A constant set."""

    mask: int


@interned
class Load(Interned):
    """The value of a number or set slot."""

    slot: Slot


@interned
class LoadAt(Interned):
    """The value of `slots[index]`, or `default` when the index is `NOBODY`."""

    slots: tuple[Slot, ...]
    index: "Expr"
    default: int


@interned
class Local(Interned):
    """A choice, a loop's variable or a bound value, with bounds like a slot's.

    The index identifies it, and a loop of an expression may hide an outer local of the same index.
    `most` bounds the size of a set more closely than its mask does.
    """

    index: int
    is_set: bool = False
    low: int = 0
    high: int = 0
    most: int | None = None


@interned
class Counter(Interned):
    """A cell's counter; 0 at `NOWHERE`."""

    slot: Slot
    cell: "Expr"


@interned
class Lookup(Interned):
    """`table[index]`, or `default` when the index is negative or past the end."""

    table: tuple[int, ...]
    index: "Expr"
    default: int


@interned
class CellsLookup(Interned):
    """The set `table[index]`; empty when the index is negative or past the end."""

    table: tuple[int, ...]
    index: "Expr"


ArithmeticOperator: TypeAlias = Literal["+", "-", "*", "/", "mod", "min", "max"]
CompareOperator: TypeAlias = Literal["==", "!=", "<", "<="]


@interned
class Arithmetic(Interned):
    """Division rounds down, and `mod` has the divisor's sign, as in Python."""

    operator: ArithmeticOperator
    left: "Expr"
    right: "Expr"


@interned
class Compare(Interned):
    """Of two numbers."""

    operator: CompareOperator
    left: "Expr"
    right: "Expr"


@interned
class Not(Interned):
    operand: "Expr"


@interned
class And(Interned):
    left: "Expr"
    right: "Expr"


@interned
class Or(Interned):
    left: "Expr"
    right: "Expr"


@interned
class Select(Interned):
    """One of two numbers, or of two sets."""

    condition: "Expr"
    chosen: "Expr"
    otherwise: "Expr"


@interned
class Single(Interned):
    """The set of one cell; empty for `NOWHERE`."""

    cell: "Expr"


@interned
class Has(Interned):
    """Whether a set holds a cell; false for `NOWHERE`."""

    cells: "Expr"
    cell: "Expr"


@interned
class Some(Interned):
    cells: "Expr"


@interned
class Count(Interned):
    cells: "Expr"


@interned
class Lowest(Interned):
    """The first cell of a set; `NOWHERE` if it is empty."""

    cells: "Expr"


@interned
class Union(Interned):
    left: "Expr"
    right: "Expr"


@interned
class Intersection(Interned):
    left: "Expr"
    right: "Expr"


@interned
class Difference(Interned):
    left: "Expr"
    right: "Expr"


@interned
class Spread(Interned):
    """The cells that are one of `steps` away from any of `cells`."""

    cells: "Expr"
    steps: Steps


@interned
class Ray(Interned):
    """The cells reached from `cells` by repeating one of `steps`, entering only `through`."""

    cells: "Expr"
    steps: Steps
    through: "Expr"


@interned
class Enclosed(Interned):
    """Those of a cell's rays whose last cell is followed by a cell of `ends`."""

    cell: "Expr"
    steps: Steps
    through: "Expr"
    ends: "Expr"


@interned
class Beyond(Interned):
    """For each step, the cells one such step past any cell of that step's `Ray`."""

    cells: "Expr"
    steps: Steps
    through: "Expr"


@interned
class Flood(Interned):
    """The cells of `through` that are in `cells`, or joined to one that is by steps within it."""

    cells: "Expr"
    steps: Steps
    through: "Expr"


@interned
class Line(Interned):
    """The members of `cells` that lie in a run of `length` or more along one of `steps`."""

    cells: "Expr"
    steps: Steps
    length: int


@interned
class Range(Interned):
    """The numbers `low..high` in rising order, both included; none if `high` is the smaller."""

    low: "Expr"
    high: "Expr"


@interned
class Gather(Interned):
    """The union of `body` over a domain."""

    local: Local
    domain: "Domain"
    body: "Expr"


@interned
class Sum(Interned):
    local: Local
    domain: "Domain"
    body: "Expr"


@interned
class Exists(Interned):
    local: Local
    domain: "Domain"
    body: "Expr"


@interned
class Max(Interned):
    """The greatest `body`, which is never negative; 0 if there is none.

    It stops at a body that is as great as its bounds allow.
    """

    local: Local
    domain: "Domain"
    body: "Expr"


@interned
class Reach(Interned):
    """The least set that holds `domain`, and holds `body` for each of its own cells.

    A local that is a set stands for all the cells that are new in a round.
    """

    local: Local
    domain: "Domain"
    body: "Expr"


@interned
class Mix(Interned):
    """A hash of a number or set and of `seed`, which is a hash or 0. See `core.hashing`."""

    seed: "Expr"
    value: "Expr"


@interned
class Call(Interned):
    """What a routine returns, within `low..high`, when it is run on a copy of the position.

    `reads` are the slots that it reads apart from its effect's. It is never worked out early.
    """

    routine: int
    arguments: tuple["Expr", ...]
    low: int
    high: int
    reads: frozenset[int]


@interned
class Let(Interned):
    """Gives each local its value, in order, for the later values and the body."""

    locals: tuple[Local, ...]
    values: tuple["Expr", ...]
    body: "Expr"


@interned
class Watch(Interned):
    """Just `value`. The warning applies if it is ever worked out while `condition` holds."""

    value: "Expr"
    condition: "Expr"
    warning: Diagnostic


Loop: TypeAlias = Gather | Sum | Exists | Max | Reach

Expr: TypeAlias = (
    Const | Cells | Load | LoadAt | Local | Counter | Lookup | CellsLookup
    | Arithmetic | Compare | Not | And | Or | Select
    | Single | Has | Some | Count | Lowest | Union | Intersection | Difference
    | Spread | Ray | Enclosed | Beyond | Flood | Line
    | Gather | Sum | Exists | Max | Reach | Mix | Call | Let | Watch
)  # fmt: skip

# What a loop runs over: numbers, or a set's cells in bit order. It is evaluated once, beforehand.
Domain: TypeAlias = Range | Expr


@frozen
class Fault:
    """A run-time fault. `{0}`, `{1}` and so on in the message stand for `details`."""

    code: Code
    span: Span
    message: str
    hint: str | None = None
    details: tuple[tuple[Sort, Expr], ...] = ()


@frozen
class _Statement:
    """`span` is the rule that it came from, for profiles and for a move that takes too long."""

    span: Span | None = field(default=None, kw_only=True, compare=False, repr=False)


@frozen
class Bind(_Statement):
    """Gives a local its value for the rest of the enclosing block."""

    local: Local
    value: Expr


@frozen
class Store(_Statement):
    """Writes a number or set slot. A number is known to be within the slot's bounds."""

    slot: Slot
    value: Expr


@frozen
class StoreAt(_Statement):
    """Writes `slots[index]`, as `Store` does; does nothing when the index is `NOBODY`."""

    slots: tuple[Slot, ...]
    index: Expr
    value: Expr


@frozen
class StoreCounter(_Statement):
    """Writes a cell's counter, known to be within bounds; does nothing at `NOWHERE`."""

    slot: Slot
    cell: Expr
    value: Expr


@frozen
class Require(_Statement):
    condition: Expr
    fault: Fault


@frozen
class If(_Statement):
    condition: Expr
    then: "Block"
    otherwise: "Block" = ()


@frozen
class For(_Statement):
    local: Local
    domain: Domain
    body: "Block"


@frozen
class Offer(_Statement):
    """A group of moves: one for each member of the domain, or just one if there is no local.

    `action` indexes the stage's actions. `weight` is 1 except for dice. The choices that read the
    local come last, and each is the local plus a constant.
    """

    action: int
    choices: tuple[Expr, ...]
    local: Local | None = None
    domain: Domain | None = None
    weight: int = 1


@frozen
class Goto(_Statement):
    """Leaves the effect at once, naming the next stage."""

    stage: int
    ends_turn: bool


@frozen
class Switch(_Statement):
    """Leaves by `targets[index]`. The index is known to be in range."""

    index: Expr
    targets: tuple[Goto, ...]


@frozen
class Finish(_Statement):
    """Ends the game at once. The result has already been stored in its slots."""


@frozen
class Return(_Statement):
    """Leaves a routine, which has no other kind of exit and no `Require`.

    One that is a `fault` stands in for the `Require` of the next statement.
    """

    value: Expr
    fault: bool = False


Exit: TypeAlias = Goto | Switch | Finish | Return
Stmt: TypeAlias = Bind | Store | StoreAt | StoreCounter | Require | If | For | Offer | Exit
Block: TypeAlias = tuple[Stmt, ...]
