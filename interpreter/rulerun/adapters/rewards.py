"""What a result is worth to each player."""

from rulerun.core.bits import mask_of
from rulerun.play import Game, Result, internal
from rulerun.play.result import LOSS, WIN, scores_for


def rewards(game: Game, result: Result | None) -> list[float]:
    """Each seat's score, and 0 until the game has been played to its end."""
    if result is None:
        return [0.0] * len(game.players)
    if result.scores:
        return [float(result.scores[name]) for name in game.players]
    winners = mask_of(map(game.players.index, result.winners))
    return [float(score) for score in scores_for(internal.program(game), winners)]


def reward_bounds(game: Game) -> tuple[float, float]:
    """They include the 0 of a game that the move limit stops."""
    verdict = internal.program(game).verdict
    low, high = verdict.score_bounds if verdict.scores else (LOSS, WIN)
    return float(min(low, 0)), float(max(high, 0))
