"""A bound on play that is counted in moves and steps, not seconds, so that its outcome repeats."""

from dataclasses import dataclass

from rulerun import limits
from rulerun.core.program import Position, Program, RawMove
from rulerun.diagnostics import RuleError
from rulerun.engine.reference import Reference
from rulerun.lower.turn import ENDLESS_STUCK

# A move of this many steps costs as much again as the lightest one.
_STEPS = 600
# And so does one on a board this wide, whose sets take many machine words.
_CELLS = 512


def cost_of(program: Program, moves: float = 1, steps: float = 0) -> float:
    return (moves + steps / _STEPS) * (1 + program.board.width / _CELLS)


@dataclass
class Allowance:
    """`left` is in the lightest moves: a heavier game gets fewer of its own."""

    left: float

    def pay(self, engine: Reference, moves: float = 1) -> None:
        """For so many moves, and for the steps that the engine has taken since it was last paid."""
        self.left -= cost_of(engine.program, moves, engine.steps)
        engine.steps = 0

    def apply(self, engine: Reference, position: Position, move: RawMove) -> Position:
        """Makes a move and pays for it. `stuck` rules cost extra, after once round the table."""
        try:
            after, _, stuck = engine.trace(position, move)
        except RuleError as error:
            self.pay(
                engine, 1 + limits.STUCK.value * (error.diagnostics[0].code == ENDLESS_STUCK.name)
            )
            raise
        self.pay(engine, 1 + max(0, len(stuck) - len(engine.program.players)))
        return after

    def portion(self, most: float) -> "Allowance":
        """Sets some of it aside."""
        taken = max(0, min(most, self.left))
        self.left -= taken
        return Allowance(taken)
