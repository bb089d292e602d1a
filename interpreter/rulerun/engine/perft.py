"""Counts the sequences of moves, or of whole turns, that a position allows."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

from rulerun.core.program import Position, RawMove

# Equal positions at one depth are counted together. This many are held at a time, a depth.
_BATCH = 50_000


class Engine(Protocol):
    def moves(self, position: Position) -> list[RawMove]: ...
    def count(self, position: Position) -> int: ...
    def advance(self, position: Position, move: RawMove) -> tuple[Position, bool]: ...


class EndlessTurn(ValueError):
    """A turn can come back to a position, so there is no end of ways to play it."""

    def __init__(self) -> None:
        super().__init__(
            "a turn of this game can go on for ever, so its turns cannot be counted; "
            "count moves instead"
        )


def perft(engine: Engine, position: Position, depth: int, turns: bool = False) -> list[int]:
    """The number of sequences of each length from 1 to `depth`. Ended games are not extended."""
    return _count(engine, Counter([position]), depth, turns)


def divide(
    engine: Engine,
    position: Position,
    depth: int,
    turns: bool = False,
    count: Callable[[Position, int, bool], list[int]] | None = None,
) -> dict[RawMove, list[int]]:
    """The counts of `perft`, split by the first move. `count` may stand in for `perft`."""
    count = count or partial(perft, engine)
    counts = {}
    for move in engine.moves(position):
        after, turn_ended = engine.advance(position, move)
        if turn_ended or not turns:
            counts[move] = [1, *count(after, depth - 1, turns)][:depth]
        else:
            counts[move] = count(after, depth, turns)
    return counts


def _count(engine: Engine, first: Counter[Position], depth: int, turns: bool) -> list[int]:
    counts = [0] * max(depth, 0)
    levels: list[Iterator[Counter[Position]]] = [iter([first])]
    while levels:
        made = len(levels) - 1
        batch = next(levels[-1], None)
        if batch is None:
            levels.pop()
            continue
        if made:
            counts[made - 1] += batch.total()
        if made == depth - 1 and not turns:
            counts[made] += sum(ways * engine.count(position) for position, ways in batch.items())
        elif made < depth:
            levels.append(_next_level(engine, batch, turns))
    return counts


def _next_level(
    engine: Engine, batch: Counter[Position], turns: bool
) -> Iterator[Counter[Position]]:
    reached: Counter[Position] = Counter()
    for position, ways in batch.items():
        if turns:
            for after, routes in _turn_ends(engine, position).items():
                reached[after] += ways * routes
        else:
            for move in engine.moves(position):
                reached[engine.advance(position, move)[0]] += ways
        if len(reached) >= _BATCH:
            yield reached
            reached = Counter()
    if reached:
        yield reached


def _turn_ends(engine: Engine, start: Position) -> Counter[Position]:
    """Where the turn in progress can end, and by how many sequences of moves."""
    onward: dict[Position, list[tuple[Position, bool]]] = {}
    arrivals: Counter[Position] = Counter()
    waiting = [start]
    while waiting:
        position = waiting.pop()
        if position not in onward:
            onward[position] = [engine.advance(position, move) for move in engine.moves(position)]
            within = [after for after, turn_ended in onward[position] if not turn_ended]
            arrivals.update(within)
            waiting += within

    # A position is taken once every way into it is counted; one on a cycle never is.
    ends: Counter[Position] = Counter()
    routes = Counter([start])
    ready = [] if arrivals[start] else [start]
    while ready:
        position = ready.pop()
        for after, turn_ended in onward.pop(position):
            if turn_ended:
                ends[after] += routes[position]
                continue
            routes[after] += routes[position]
            arrivals[after] -= 1
            if not arrivals[after]:
                ready.append(after)
    if onward:
        raise EndlessTurn
    return ends
