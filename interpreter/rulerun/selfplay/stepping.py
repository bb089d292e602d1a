"""Steps the games of a batch, in restricted Python.

`choose` checks every action, and only then does `advance` change anything. Each game notes how far
it has got, so `advance` can stop for more room and be called again.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulerun.engine.native.abi import NO_ROOM
from rulerun.engine.native.restricted.primitives import call
from rulerun.search.kernels import (
    CHANCE,
    Kernels,
    is_over,
    make_move,
    mover_of,
    outcome_of,
    stage_of,
)
from rulerun.search.sight import Sight
from rulerun.search.words import NONE, Indexes, Records, Words, copy, mix
from rulerun.selfplay.numbering import Numbering, number_of
from rulerun.selfplay.observing import Drawing, Singles, observe

Flags = NDArray[np.int8]

# How far a game has got in a step.
READY, CHOSEN, MOVED = range(3)

# Games in a row that end before anyone acts, after which it is taken that all do.
MOST_EMPTY = 1_000

GAME = np.dtype(
    [
        ("progress", "i8"),
        ("chosen", "i8"),  # a move
        ("count", "i8"),  # of its legal moves
        ("length", "i8"),  # in moves, with those of chance
        ("has_begun", "i8"),  # whether anyone has acted in it
        ("draws", "i8"),  # counts out the random numbers of chance
        ("picks", "i8"),  # and those of `pick`
    ]
)
SCORE = np.dtype([("word", "i8"), ("shift", "i8"), ("mask", "i8"), ("low", "i8")])


class NoRoom(Exception):
    """A position has more moves than a row holds."""


class NobodyActs(Exception):
    """`MOST_EMPTY` was reached."""


class Rules(NamedTuple):
    start: Words
    move_limit: int
    actors: Words  # by stage: the seat that the batch waits for, or `CHANCE`
    scores: Records  # by seat; empty if the rules give none
    numbering: Numbering
    drawing: Drawing


class Games(NamedTuple):
    """Each array has a row for each game."""

    notes: Records
    positions: Words
    moves: Words
    numbers: Indexes
    actions: Words
    observations: Singles
    masks: Flags
    players: Words
    rewards: Singles
    done: Flags
    truncated: Flags


def pick(games: Games, actions: Words) -> None:
    """A legal action for each game, each as likely as any other."""
    for i in range(len(actions)):
        notes = games.notes[i]
        notes["picks"] += 1
        actions[i] = games.numbers[i, (mix(notes["picks"]) >> 32) * notes["count"] >> 31]


def choose(games: Games) -> int:
    """Finds the move of each action. Returns the first game in which there is none, or `NONE`."""
    for i in range(len(games.notes)):
        numbers, action, found = games.numbers[i], games.actions[i], NONE
        for k in range(games.notes[i]["count"]):
            if numbers[k] == action:
                found = k
                break
        if found == NONE:
            return i
        games.notes[i]["chosen"] = games.moves[i, found]
    for i in range(len(games.notes)):
        games.notes[i]["progress"] = CHOSEN
    return NONE


def advance(
    game: Kernels, sight: Sight, rules: Rules, games: Games, weights: Words, first: int, stop: int
) -> None:
    """Makes the chosen moves of some games, and goes on in each until someone has to act."""
    for i in range(first, stop):
        notes, position, mask = games.notes[i], games.positions[i], games.masks[i]
        if notes["progress"] == CHOSEN:
            make_move(game, position, notes["chosen"], position)
            notes["length"] += 1
            notes["progress"], notes["has_begun"] = MOVED, 1
            for number in games.numbers[i][: notes["count"]]:
                mask[number] = 0
            if games.done[i] != 0:
                games.done[i] = games.truncated[i] = 0
                for seat in range(len(games.rewards[i])):
                    games.rewards[i, seat] = 0.0
        if notes["progress"] == MOVED:
            count = _settle(game, rules, games, weights, i)
            stage, moves, numbers = stage_of(position), games.moves[i], games.numbers[i]
            if mover_of(game, position) == CHANCE:  # in a game of pure chance, 0 is to throw
                moves[0], count = moves[_sample(games, weights, i, count)], 1
                numbers[0], mask[0] = 0, 1
            else:
                for k in range(count):
                    number = number_of(rules.numbering, stage, moves[k])
                    numbers[k], mask[number] = number, 1
            notes["progress"], notes["count"] = READY, count
            games.players[i] = rules.actors[stage]
            observe(rules.drawing, sight, position, games.observations[i], games.players[i])


def _settle(game: Kernels, rules: Rules, games: Games, weights: Words, i: int) -> int:
    """Makes the moves of chance, and starts again after an end. Returns how many moves it lists."""
    notes, position, moves, empty = games.notes[i], games.positions[i], games.moves[i], 0
    while True:
        if is_over(position) or notes["length"] >= rules.move_limit:
            if notes["has_begun"] != 0:
                _finish(game, rules, games, i)
            empty += 1
            if empty > MOST_EMPTY:
                raise NobodyActs
            copy(rules.start, position)
            notes["length"] = notes["has_begun"] = 0
            continue
        count = call(game.list_moves, position, moves, weights, len(moves))
        if count == NO_ROOM:
            raise NoRoom
        if rules.actors[stage_of(position)] != CHANCE:
            return count
        make_move(game, position, moves[_sample(games, weights, i, count)], position)
        notes["length"] += 1


def _finish(game: Kernels, rules: Rules, games: Games, i: int) -> None:
    position, rewards = games.positions[i], games.rewards[i]
    games.done[i] = 1
    if not is_over(position):
        games.truncated[i] = 1
    elif len(rules.scores) == 0:
        copy(game.scores[outcome_of(game, position)], rewards)
    else:
        for seat in range(len(rewards)):
            held = rules.scores[seat]
            rewards[seat] = (position[held["word"]] >> held["shift"] & held["mask"]) + held["low"]


def _sample(games: Games, weights: Words, i: int, count: int) -> int:
    games.notes[i]["draws"] += 1
    return weighted(weights[:count], mix(games.notes[i]["draws"]))


def weighted(weights: Words, draw: int) -> int:
    """An index, each as likely as its weight, from a random number of 63 bits."""
    total = 0
    for weight in weights:
        total += int(weight)
    index, ticket = 0, draw % total
    while ticket >= weights[index]:
        ticket -= int(weights[index])
        index += 1
    return index
