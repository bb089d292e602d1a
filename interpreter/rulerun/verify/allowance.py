"""A bound on play that is counted in moves, not seconds, so that its outcome repeats."""

from dataclasses import dataclass

from rulerun.check.turn import ENDLESS_STUCK
from rulerun.core.program import Position, Program, RawMove
from rulerun.diagnostics import RuleError
from rulerun.engine.reference import Reference

# A move of this many steps, at worst, costs as much again as the lightest one.
_STEPS = 600
# And so does one on a board this wide, whose sets take many machine words.
_CELLS = 512


def move_cost(program: Program) -> float:
    return (1 + program.work / _STEPS) * (1 + program.board.width / _CELLS)


@dataclass
class Allowance:
    """`left` is in the lightest moves: a heavier game gets fewer of its own."""

    left: float

    def spend(self, cost: float) -> bool:
        """Pays for something, unless all is spent."""
        if self.left <= 0:
            return False
        self.left -= cost
        return True

    def apply(self, engine: Reference, position: Position, move: RawMove) -> Position:
        """Makes a move that is paid for. `stuck` rules cost extra, after once round the table."""
        try:
            after, _, stuck = engine.trace(position, move)
        except RuleError as error:
            if error.diagnostics[0].code == ENDLESS_STUCK.name:
                self.left -= engine.program.most_stuck * move_cost(engine.program)
            raise
        if (extra := len(stuck) - len(engine.program.players)) > 0:
            self.left -= extra * move_cost(engine.program)
        return after

    def portion(self, most: float) -> "Allowance":
        """Sets some of it aside."""
        taken = max(0, min(most, self.left))
        self.left -= taken
        return Allowance(taken)
