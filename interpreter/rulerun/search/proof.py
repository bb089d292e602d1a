"""Depth-first proof search: can the first side be sure of a given score?

This is alpha-beta with a null window. A position's `score` is a lower bound if it reaches the
target, and an upper bound if not. The stack is explicit, so the search can stop after any step,
have its moves reordered from outside, and go on.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulerun.search.kernels import (
    CHANCE,
    NONE,
    Kernels,
    Numbers,
    Records,
    Words,
    digest,
    is_over,
    list_moves,
    make_move,
    mover_of,
    prefetch,
    same,
    winners_of,
)
from rulerun.search.ordering import (
    Ordering,
    mobility,
    note_opening,
    note_success,
    past_success,
    set_contexts,
)
from rulerun.search.table import LOSS, WIN, Table, answer, home, recall, remember, score_of

RUNNING, PROVED, MET_CHANCE, MET_REPETITION, NO_ROOM = range(5)

FRAME = np.dtype(
    [
        ("first", "i8"),  # its moves in `Line.moves`: those before `next` have failed
        ("next", "i8"),
        ("stop", "i8"),
        ("score", "i8"),  # the mover's best so far; NONE until the moves are listed
        ("is_ours", "i8"),  # 1 if the first side moves
        ("started", "i8"),  # the count of positions on entering
        ("advised", "i8"),  # the positions searched from here when its moves were last reordered
    ]
)
TALLY = np.dtype(
    [
        ("depth", "i8"),
        ("positions", "i8"),
        ("target", "i8"),
        ("ours", "i8"),  # a bit for each seat of the first side
    ]
)


class Line(NamedTuple):
    """The line of play being searched: a frame, a position and the move `played`, by depth.

    `passed` gives, by digest, the depth at which a position was last seen.
    """

    frames: Records
    positions: Words
    played: Words
    moves: Words
    ranks: NDArray[np.float64]
    passed: Numbers
    tally: Records


class Children(NamedTuple):
    """Room for the moves of one position, with where each leads and its digest."""

    moves: Words
    positions: Words
    keys: Words


def prove(
    game: Kernels, line: Line, children: Children, table: Table, ordering: Ordering, until: int
) -> int:
    """Searches up to a count of positions, and says how it stands."""
    tally = line.tally[0]
    while tally["positions"] < until:
        depth = int(tally["depth"])
        if line.frames[depth]["score"] == NONE:
            tally["positions"] += 1
            status = _enter(game, line, children, depth)
            if status != RUNNING:
                return status
            _sift(game, line, children, table, ordering, depth)
        while _succeeds(line, depth) or line.frames[depth]["next"] == line.frames[depth]["stop"]:
            _leave(line, table, ordering, depth)
            if depth == 0:
                return PROVED
            depth -= 1
            if not _absorb(line, depth, int(line.frames[depth + 1]["score"])):
                line.frames[depth]["next"] += 1
        if depth + 1 == len(line.frames):
            return NO_ROOM
        line.played[depth] = _next_move(line, depth)
        make_move(game, line.positions[depth], line.played[depth], line.positions[depth + 1])
        line.frames[depth + 1]["score"] = NONE
        tally["depth"] = depth + 1
    return RUNNING


def _succeeds(line: Line, depth: int) -> bool:
    """Whether the mover has their way."""
    frame = line.frames[depth]
    return bool((frame["score"] >= line.tally[0]["target"]) == (frame["is_ours"] != 0))


def _absorb(line: Line, depth: int, score: int) -> bool:
    """Takes in the score of a move, and says whether it succeeds."""
    frame = line.frames[depth]
    frame["score"] = max(frame["score"], score) if frame["is_ours"] else min(frame["score"], score)
    return _succeeds(line, depth)


def _enter(game: Kernels, line: Line, children: Children, depth: int) -> int:
    """Fills in a new frame. Until it is sifted, its moves are those in `children`."""
    frame, position = line.frames[depth], line.positions[depth]
    mover = mover_of(game, position)
    if mover == CHANCE:
        return MET_CHANCE
    place = digest(position) & len(line.passed) - 1
    if line.passed[place] < depth and same(line.positions[line.passed[place]], position):
        return MET_REPETITION
    line.passed[place] = depth
    first = int(line.frames[depth - 1]["stop"]) if depth else 0
    count = list_moves(game, position, children.moves, children.keys)
    if first + count > len(line.moves) or count > len(children.positions):
        return NO_ROOM
    frame["first"], frame["next"], frame["stop"] = first, first, first + count
    frame["is_ours"] = line.tally[0]["ours"] >> mover & 1
    frame["score"] = LOSS if frame["is_ours"] else WIN
    frame["started"], frame["advised"] = line.tally[0]["positions"], 0
    return RUNNING


def _sift(
    game: Kernels, line: Line, children: Children, table: Table, ordering: Ordering, depth: int
) -> None:
    """Settles the moves that end the game or are in the table, and ranks the rest."""
    tally, frame, position = line.tally[0], line.frames[depth], line.positions[depth]
    count, is_ours = int(frame["stop"] - frame["first"]), int(frame["is_ours"])
    frame["stop"] = frame["first"]
    for i in range(count):
        child = children.positions[i]
        make_move(game, position, children.moves[i], child)
        if not is_over(child):
            children.keys[i] = digest(child)
            prefetch(table.notes[home(table, children.keys[i]) :])
        elif _absorb(line, depth, score_of(winners_of(child), int(tally["ours"]))):
            line.played[depth] = children.moves[i]
            return
    if depth == 0 or line.frames[depth - 1]["is_ours"] != is_ours:
        note_opening(ordering, position, is_ours)
    set_contexts(ordering, position, line.played[:depth])
    for i in range(count):
        child, move = children.positions[i], children.moves[i]
        if is_over(child):
            continue
        score = answer(recall(table, children.keys[i], child), int(tally["target"]))
        if score == NONE:
            line.moves[frame["stop"]] = move
            rank = past_success(ordering, move) + mobility(game, ordering, child, is_ours)
            line.ranks[frame["stop"]] = rank
            frame["stop"] += 1
        elif _absorb(line, depth, score):
            line.played[depth] = move
            break


def _next_move(line: Line, depth: int) -> int:
    """Brings the untried move of the highest rank to the front."""
    at = best = int(line.frames[depth]["next"])
    for i in range(at + 1, line.frames[depth]["stop"]):
        if line.ranks[i] > line.ranks[best]:
            best = i
    line.moves[at], line.moves[best] = line.moves[best], line.moves[at]
    line.ranks[at], line.ranks[best] = line.ranks[best], line.ranks[at]
    return int(line.moves[at])


def _leave(line: Line, table: Table, ordering: Ordering, depth: int) -> None:
    tally, frame, position = line.tally[0], line.frames[depth], line.positions[depth]
    score, work = int(frame["score"]), int(tally["positions"] - frame["started"]) + 1
    is_reached = score >= tally["target"]
    remember(table, position, score if is_reached else LOSS, WIN if is_reached else score, work)
    if _succeeds(line, depth):
        if work == 1:  # settled while sifting, so the move is not among those kept
            line.moves[frame["stop"]] = line.played[depth]
            frame["stop"] += 1
        set_contexts(ordering, position, line.played[:depth])
        note_success(ordering, line.moves[frame["first"] : frame["stop"]], line.played[depth])
