"""How a game came out."""

from dataclasses import dataclass, field
from typing import Literal

from rulerun.core.program import Position, Program, value
from rulerun.diagnostics import Span

# The usual scores.
LOSS, DRAW, WIN = -1, 0, 1


@dataclass(frozen=True)
class Result:
    """`ranks` gives each player's place from 1; team-mates and tied players share one.

    A draw has no winners, nor has a co-operative game that is lost. An unfinished game has neither
    winners nor ranks. `scores` is empty unless the game is over and its rules give scores.
    """

    status: Literal["won", "drawn", "lost", "unfinished"]
    winners: tuple[str, ...]
    ranks: dict[str, int] = field(hash=False)
    scores: dict[str, int] = field(default_factory=dict, hash=False, repr=False)
    _rule: Span | None = field(default=None, compare=False, repr=False)

    def as_dict(self) -> dict[str, object]:
        usual = {"status": self.status, "winners": list(self.winners), "ranks": dict(self.ranks)}
        return {**usual, "scores": dict(self.scores)} if self.scores else {**usual}

    def __str__(self) -> str:
        if self.status == "unfinished":
            return "unfinished"
        if self.status == "lost":
            return "a loss for all"
        if not self.winners:
            return "no win" if len(self.ranks) == 1 else "a draw"  # nobody draws alone
        *others, last = self.winners
        return f"{', '.join(others)} and {last} win" if others else f"{last} wins"


def unfinished() -> Result:
    """A new one each time, since its owner may change `ranks`."""
    return Result("unfinished", (), {})


def result_of(program: Program, position: Position) -> Result:
    """The result of a position in which the game is over."""
    verdict = program.verdict
    seats = value(position, verdict.winners)
    winners = tuple(name for seat, name in enumerate(program.players) if seats >> seat & 1)
    standings = [value(position, slot) for slot in verdict.standings]
    best_first = sorted(set(standings), reverse=True)
    ranks = {
        name: best_first.index(standing) + 1
        for name, standing in zip(program.players, standings, strict=True)
    }
    rule = verdict.endings[value(position, verdict.ending)]
    scores = {program.players[seat]: value(position, s) for seat, s in enumerate(verdict.scores)}
    return Result(status_of(program, bool(winners)), winners, ranks, scores, rule)


def status_of(program: Program, has_winners: bool) -> Literal["won", "drawn", "lost"]:
    return "won" if has_winners else "lost" if program.is_cooperative else "drawn"


def scores_for(program: Program, winners: int) -> tuple[int, ...]:
    """Each seat's usual score, given a bit for each winner."""
    others = LOSS if winners or program.is_cooperative else DRAW
    return tuple(WIN if winners >> seat & 1 else others for seat in range(len(program.players)))
