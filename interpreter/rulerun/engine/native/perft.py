"""The native engine's perft: a depth-first walk of the game tree, in restricted Python.

The stack holds a frame for each move of the line being walked: a header, a position, then its
moves. The caller puts a header of zeros and the first position at the bottom.
"""

from typing import NamedTuple

from rulerun.engine.native.abi import FAULT, NO_ROOM
from rulerun.engine.native.restricted.primitives import CFunction, call
from rulerun.engine.perft import EndlessTurn

# The words of a header.
PARENT = 0  # where the frame before this one starts
LISTED = 1
TRIED = 2
DEPTH = 3  # the moves or turns that lead here
WITHIN = 4  # the moves of this turn that lead here
ANCHOR = 5  # an earlier frame of this turn, for Brent's cycle detection
HEADER = 6


class Walk(NamedTuple):
    """`counts` takes the answer for each depth. Another thread may set `stop[0]`, to end early."""

    list_moves: CFunction
    count_moves: CFunction
    apply: CFunction
    words: int
    stack: memoryview
    weights: memoryview  # as long as the stack, and never read
    counts: memoryview
    stop: memoryview


class StackFull(Exception):
    pass


class MoveFaulted(Exception):
    """The first header's `PARENT` is the frame at fault, whose `TRIED` includes the move."""


def count_paths(walk: Walk, by_turns: int) -> None:
    stack, frame = walk.stack, 0
    _list_moves(walk, frame)
    while not walk.stop[0]:  # read afresh, since a kernel might have written anywhere
        tried, listed = stack[frame + TRIED], stack[frame + LISTED]
        if tried == listed:
            if frame == 0:
                return
            frame = stack[frame + PARENT]
            continue
        stack[frame + TRIED] = tried + 1
        moves = frame + HEADER + walk.words
        child, depth = moves + listed, stack[frame + DEPTH]
        after = _position(walk, child)
        turn_ended = call(walk.apply, _position(walk, frame), stack[moves + tried], after)
        if turn_ended == FAULT:
            stack[PARENT] = frame
            raise MoveFaulted
        if by_turns != 0 and not turn_ended:
            _continue_turn(walk, frame, child)
        else:
            walk.counts[depth] += 1
            depth += 1
            if depth == len(walk.counts):
                continue
            if depth + 1 == len(walk.counts) and not by_turns:
                walk.counts[depth] += call(walk.count_moves, after)
                continue
            stack[child + WITHIN], stack[child + ANCHOR] = 0, child
        stack[child + PARENT], stack[child + DEPTH] = frame, depth
        frame = child
        _list_moves(walk, frame)


def _position(walk: Walk, frame: int) -> memoryview:
    return walk.stack[frame + HEADER : frame + HEADER + walk.words]


def _list_moves(walk: Walk, frame: int) -> None:
    moves = walk.stack[frame + HEADER + walk.words :]
    room = len(moves) - HEADER - walk.words  # the next frame follows the moves
    if room < 0:
        raise StackFull
    listed = call(walk.list_moves, _position(walk, frame), moves, walk.weights, room)
    if listed == NO_ROOM:
        raise StackFull
    walk.stack[frame + LISTED], walk.stack[frame + TRIED] = listed, 0


def _continue_turn(walk: Walk, frame: int, child: int) -> None:
    anchor, within = walk.stack[frame + ANCHOR], walk.stack[frame + WITHIN]
    earlier, now = _position(walk, anchor), _position(walk, child)
    difference = 0
    for i in range(walk.words):
        difference |= earlier[i] ^ now[i]
    if difference == 0:
        raise EndlessTurn
    walk.stack[child + WITHIN] = within + 1
    walk.stack[child + ANCHOR] = child if within & (within + 1) == 0 else anchor
