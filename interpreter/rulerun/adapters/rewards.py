"""What a result is worth to each player."""

from rulerun.play import Game, Result, internal


def rewards(game: Game, result: Result | None) -> list[float]:
    """Each seat's score, and 0 until the game has been played to its end."""
    scores = internal.scores(result) if result else ()
    return [float(score) for score in scores] or [0.0] * len(game.players)
