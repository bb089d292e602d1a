"""How the steps of a move are counted, so that every engine runs out of them at the same move.

One count covers a move's effect, `end`, any `stuck` rules, and listing the next moves. Past
`limits.WORK` the move is a fault. What is counted never depends on how an engine is built:

- a block, as it starts: `block_steps`, which is all that lies outside its loops;
- a loop, as it starts: `round_steps` for each member of its domain;
- a `Reach`: `round_steps`, as each round starts;
- a routine: as a block, at every call; past `limits.LOOKAHEAD` calls deep, all that is left;
- a flood, when it ends: `facts.steps_per_cell` for each cell that it reached;
- a listing, when it ends: `MOVE_STEPS` for each move, unless they are throws of dice.

Random play in the native engine may take fewer, where it tests only the move that it draws.
"""

from rulerun import limits
from rulerun.core import ir
from rulerun.core.blocks import operands
from rulerun.core.facts import facts
from rulerun.diagnostics import Span

MOVE_STEPS = 2
MOST_MOVES = limits.WORK.value // MOVE_STEPS

# A group of moves is kept until one is picked, so this bounds the memory of a listing too.
_OFFER_STEPS = 16


class OutOfSteps(Exception):
    """`loops` has the locals of those that were running, and `span` the innermost statement."""

    def __init__(self, span: Span | None = None, is_too_deep: bool = False) -> None:
        self.loops: list[ir.Local] = []
        self.span = span
        self.is_too_deep = is_too_deep


def block_steps(block: ir.Block) -> int:
    total = 0
    for statement in block:
        total += _OFFER_STEPS if isinstance(statement, ir.Offer) else 1
        total += sum(facts(operand).steps for operand in operands(statement))
        if isinstance(statement, ir.If):
            total += max(block_steps(statement.then), block_steps(statement.otherwise))
    return total


def round_steps(loop: ir.Loop | ir.For) -> int:
    return 1 + block_steps(loop.body) if isinstance(loop, ir.For) else facts(loop.body).steps
