"""How often each action comes into play, and how its user fares."""

from dataclasses import dataclass

from rulerun.core.program import Program
from rulerun.playtest.statistics import Share
from rulerun.playtest.tally import Details


@dataclass(frozen=True)
class Usage:
    """`user_wins` is of the games that saw the action: those won by the first player to use it."""

    action: str
    uses: int
    games: Share
    user_wins: Share

    @property
    def per_game(self) -> float:
        return self.uses / max(self.games.total, 1)

    def as_dict(self) -> dict[str, object]:
        return {
            "action": self.action,
            "uses": self.uses,
            "per_game": self.per_game,
            "games": self.games.count,
            **self.games.as_dict(),
            "user_wins": self.user_wins.value if self.uses else None,
            "user_wins_interval": list(self.user_wins.interval) if self.uses else None,
        }


def usages(program: Program, details: Details) -> list[Usage]:
    """In the order of the rules, with those never used."""
    names = dict.fromkeys(
        action.name
        for stage in program.stages
        if stage.player is not None
        for action in stage.actions
    )
    return [
        Usage(
            name,
            details.uses[name],
            Share(details.games_using[name], details.games),
            Share(details.won_by_user[name], details.games_using[name]),
        )
        for name in names
    ]
