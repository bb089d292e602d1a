"""What a result is worth to each player."""

from rulerun.play import Game, Result


def rewards(game: Game, result: Result | None) -> list[float]:
    """1 for a win and -1 for a loss, by seat. 0 unless some win, or if rival sides all do."""
    if result is None or not result.winners:
        return [0.0] * len(game.players)
    if len(result.winners) == len(game.players) and len(set(game._program.sides)) > 1:
        return [0.0] * len(game.players)
    return [1.0 if name in result.winners else -1.0 for name in game.players]
