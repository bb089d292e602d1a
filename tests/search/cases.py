"""The small games that search is tested on."""

from functools import cache
from pathlib import Path

import rulerun

FOLDER = Path(__file__).parent / "games"


@cache
def game(name, players=None, first=None, **options):
    """One of the games here, or else a shipped one. Each is compiled only once."""
    path = FOLDER / f"{name}.game"
    options = {key: list(v) if isinstance(v, tuple) else v for key, v in options.items()}
    return rulerun.load(path if path.exists() else name, players, options, first)


def after(game, moves):
    state = game.start()
    for move in moves.split(","):
        state = state.play(move)
    return state
