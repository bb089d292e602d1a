"""Where on the board a game is played."""

from collections import Counter
from dataclasses import dataclass

from rulerun.core.bits import bits
from rulerun.core.program import RawMove
from rulerun.drawing.changes import changed_cells
from rulerun.play import internal
from rulerun.playtest.summary import Playtest
from rulerun.playtest.tally import KEPT_GAMES

_MOST_MAPS = 6
_MOST_MOVES = 20_000  # to be made again on the reference engine


@dataclass(frozen=True)
class Heat:
    """`times` is by a cell's bit."""

    title: str
    games: int
    times: Counter[int]


def heat_maps(playtest: Playtest) -> list[Heat]:
    """One for each action that chooses a cell; if none does, one of where pieces come and go."""
    details = playtest._tally.details
    maps: dict[str, Counter[int]] = {usage.action: Counter() for usage in playtest._usages}
    for (action, bit), times in details.cells.items():
        maps[action][bit] = times
    chosen = [
        Heat(f"Cells chosen for `{action}`", details.games, times)
        for action, times in maps.items()
        if times
    ]
    if chosen or not internal.program(playtest.game).layers:
        return chosen[:_MOST_MAPS]
    changes = _changes(playtest)
    return [changes] if changes.times else []


def _changes(playtest: Playtest) -> Heat:
    plan, engine = playtest._plan, internal.engine(playtest.game)
    times: Counter[int] = Counter()
    games = made = 0
    for number in range(min(KEPT_GAMES, playtest.games)):
        if made >= _MOST_MOVES:
            break
        moves: tuple[RawMove, ...] | None = playtest._tally.transcripts.get(number)
        if plan.is_random:
            moves = playtest._batches.moves_of(number, _MOST_MOVES)
        if moves is None:
            continue
        position = plan.start
        for move in moves[:_MOST_MOVES]:
            before, position = position, engine.apply(position, move)
            times.update(bits(changed_cells(engine.program, before, position)))
        games, made = games + 1, made + len(moves)
    return Heat("Moves that changed each cell", games, times)
