"""Histories that agree with all that a seat has seen, in restricted Python.

A **world** is a whole history, hidden moves and all. It is changed in one way above all: a hidden
move is drawn again, and the rest is replayed. A later hidden move stays if it is still legal, and
else has the old and the new value exchanged. So two cards change places throughout, though nothing
here knows what a card is. Now and then a second move is drawn again too.

- **Finding** a world takes in the seen moves one at a time. Its **errors** are the seen moves that
  it makes illegal, and the bits of each view that it newly gets wrong. While there are any, changes
  that add none are kept, and a few that do. Half are aimed at a value that is in dispute.
- **Sampling** goes on from there by Metropolis-Hastings, and keeps only changes that add no error.
  In the long run each world is as likely as chance, and other players who move at random, make it.
  To move faster, most of its changes are **shuffles**, which exchange many unseen cards at once.
  Some exchange all, each with one that shares a trait: within suits, say, which keeps every void.

What is found depends only on the seed and on what was seen, not on where the work was paused. So
it can be carried from one move to the next, or done again, with the same result.
"""

from typing import NamedTuple

import numpy as np

from rulerun.engine.native.abi import FAULT, NO_ROOM
from rulerun.engine.native.restricted.primitives import CFunction, bit_count, call
from rulerun.search.kernels import CHANCE, Kernels, list_moves, mover_of, stage_of
from rulerun.search.sight import (
    Sight,
    choice_in,
    fields_of,
    is_either,
    is_in_a_pile,
    last_choice,
    swapped,
    view_of,
)
from rulerun.search.words import NONE, Records, Words, copy, mix, same

# The most moves that finding may replay for each move seen: its **patience**. What one does not use
# is left for the next, up to so many moves' worth.
PATIENCE, _SAVED = 40_000, 12

# The errors of an illegal move, and of each move after one that cannot be made at all.
_ILLEGAL, _UNREACHED = 2, 64
# One change in so many may add a few errors, or any number: the ways out of a dead end.
_SLIP, _LEAP = 24, 1_500
_ANY = 2**40
# In place of the choice that is wanted.
_SHUFFLE = -(2**62)

SEEN = np.dtype([("move", "i8"), ("mask", "i8")])
STEP = np.dtype(
    [
        ("move", "i8"),
        ("choice", "i8"),  # its last
        ("errors", "i8"),
        ("wrong", "i8"),  # the bits of the view after it that differ from those seen
        ("ways", "i8"),  # the legal moves that look like the one seen
        ("odds", "f8"),
    ]
)
TOTALS = np.dtype(
    [
        ("length", "i8"),  # of the seen moves, how many have been taken in
        ("hidden", "i8"),  # of those, how many were not seen in full
        ("reached", "i8"),  # of those, how many could be made
        ("errors", "i8"),
        ("effort", "i8"),  # moves replayed
        ("patience", "i8"),
        ("limit", "i8"),  # the effort at which the next move is taken in, errors or not
        ("draws", "i8"),  # counts out the random numbers
    ]
)


class Known(NamedTuple):
    """`views[n]` is the packed view after `n` of the `moves`. `seat` holds one number."""

    seat: Words
    moves: Records
    views: Words


class World(NamedTuple):
    """`positions[n]` follows `n` of the `steps`. The first is the game's usual start."""

    steps: Records
    positions: Words
    totals: Records


class Scratch(NamedTuple):
    """`trial` holds a change until it is kept. `hidden` lists the steps that were not all seen."""

    attempt: CFunction  # the kernel `apply`, which here may be given an illegal move
    trial: World
    hidden: Words
    moves: Words
    weights: Words
    unseen: Words  # how many cards the present view lacks, then those cards
    since: Words  # by card: after how many moves it was last seen
    partners: Words  # by card: the one that it changes places with in a shuffle, or itself
    traits: Words  # by trait and card: the first card that has the same value
    waiting: Words  # by such a first card: one like it that has no partner yet, or `NONE`
    tried: Words  # by trait: the shuffles within it in this search
    kept: Words  # of those, how many were kept


class TooManyMoves(Exception):
    """`Scratch.moves` and `Scratch.weights` must be longer."""


def forget(world: World, seed: int, patience: int) -> None:
    """Goes back to the start of the game."""
    totals = world.totals[0]
    totals["length"] = totals["hidden"] = totals["reached"] = totals["errors"] = 0
    totals["effort"], totals["limit"], totals["patience"], totals["draws"] = 0, 0, patience, seed


def find(
    game: Kernels, sight: Sight, known: Known, work: Scratch, world: World, length: int, effort: int
) -> bool:
    """Takes in so many moves, within some effort. Returns whether it has done all that it will."""
    totals = world.totals[0]
    stop = totals["effort"] + effort
    if distance(sight, known, world.positions[0], 0) != 0:
        return True  # it began at a position of its own, which is hidden too
    while totals["effort"] < stop:
        first, second, wanted, allowed = int(totals["length"]), NONE, NONE, _ANY
        is_patient = totals["effort"] < totals["limit"] and totals["hidden"] > 0
        is_repair = totals["errors"] > 0 and is_patient
        if is_repair:
            first, wanted = _aim(sight, known, work, world)
            second = _second(work, world, first)
            allowed = int(totals["errors"])
            allowed += 1 + below(world, 4) if below(world, _SLIP) == 0 else 0
            allowed += _ANY if below(world, _LEAP) == 0 else 0
        elif first == length:
            return True
        else:
            _lengthen(known, work, world)
        totals["effort"] += 1
        if first <= totals["reached"]:
            _change(game, sight, known, work, world, first, second, wanted, allowed, False)
    return False


def stir(game: Kernels, sight: Sight, known: Known, work: Scratch, world: World) -> None:
    """One step of sampling, in a world that has a hidden move and was replayed to its end."""
    totals, trait = world.totals[0], NONE
    if work.unseen[0] > 1 and below(world, 4) != 0:
        trait = _trait(work, world)
        first, second = _shuffle(sight, known, work, world, trait)
        wanted = _SHUFFLE
    else:
        first = int(work.hidden[_recent(world, totals["hidden"])])
        second, wanted = _second(work, world, first), NONE
    if trait != NONE:
        work.tried[trait] += 1
    if first != NONE:
        before = int(world.steps[first]["move"])
        _change(game, sight, known, work, world, first, second, wanted, totals["errors"], True)
        if trait != NONE and world.steps[first]["move"] != before:
            work.kept[trait] += 1


def note_unseen(sight: Sight, known: Known, work: Scratch, length: int) -> None:
    """Prepares for sampling after so many moves."""
    work.unseen[0] = 0
    for trait in range(len(work.tried)):
        work.tried[trait] = work.kept[trait] = 0
    for card in sight.cards:
        since = length
        while since > 0 and not is_in_a_pile(sight, known.views[since], card):
            since -= 1
        work.since[card], work.partners[card] = since, card
        if since < length:
            work.unseen[0] += 1
            work.unseen[work.unseen[0]] = card


def copy_world(source: World, target: World) -> None:
    copy(source.totals, target.totals)
    copy(source.positions[0], target.positions[0])
    _copy_steps(source, target, 0, source.totals[0]["length"])


def distance(sight: Sight, known: Known, position: Words, moves: int) -> int:
    """How many bits of a position's view differ from those seen after so many moves."""
    view, wrong = view_of(sight, position, known.seat[0]), 0
    for i in range(len(view)):
        wrong += bit_count(view[i] ^ known.views[moves, i])
    return wrong


def below(world: World, bound: int) -> int:
    """A random number. The bound is at most 2**31."""
    world.totals[0]["draws"] += 1
    return int((mix(world.totals[0]["draws"]) >> 32) * bound >> 31)


def listed(game: Kernels, work: Scratch, position: Words) -> Words:
    count = list_moves(game, position, work.moves, work.weights)
    if count == NO_ROOM:
        raise TooManyMoves
    return work.moves[:count]


def index_of(moves: Words, move: int) -> int:
    for i in range(len(moves)):
        if moves[i] == move:
            return i
    return NONE


def _lengthen(known: Known, work: Scratch, world: World) -> None:
    """Takes in the next move, as one that has not been reached."""
    totals = world.totals[0]
    step, seen = world.steps[totals["length"]], known.moves[totals["length"]]
    step["move"], step["choice"], step["errors"] = seen["move"], NONE, _UNREACHED
    if seen["mask"] != -1:
        work.hidden[totals["hidden"]] = totals["length"]
        totals["hidden"] += 1
    totals["length"] += 1
    saved = totals["effort"] + _SAVED * totals["patience"]
    totals["limit"] = min(max(totals["limit"], totals["effort"]) + totals["patience"], saved)
    totals["errors"] += _UNREACHED


def _recent(world: World, count: int) -> int:
    """A random index below the count. Half the time it leans to the last, for long games' sake."""
    window = count
    if below(world, 2) == 0:
        while window > 1 and below(world, 5) != 0:
            window = (window + 1) // 2
    return count - 1 - below(world, window)


def _second(work: Scratch, world: World, first: int) -> int:
    """Most often `NONE`, and otherwise a later hidden step, most often a near one."""
    if below(world, 4) != 0:
        return NONE
    later = _hidden_up_to(work, world, first)
    left = int(world.totals[0]["hidden"]) - later
    return NONE if left == 0 else int(work.hidden[later + left - 1 - _recent(world, left)])


def _hidden_up_to(work: Scratch, world: World, step: int) -> int:
    count = int(world.totals[0]["hidden"])
    while count > 0 and work.hidden[count - 1] > step:
        count -= 1
    return count


def _trait(work: Scratch, world: World) -> int:
    """One to shuffle within, or `NONE`. It is likelier if its shuffles have been kept."""
    if len(work.tried) == 0:
        return NONE
    trait = below(world, len(work.tried))
    is_taken = below(world, min(work.tried[trait] + 2, 2**31)) <= work.kept[trait]
    return trait if is_taken and below(world, 4) != 0 else NONE


def _shuffle(
    sight: Sight, known: Known, work: Scratch, world: World, trait: int
) -> tuple[int, int]:
    """Pairs off some unseen cards. Gives the first and last steps that this changes, or `NONE`."""
    unseen = work.unseen[1 : 1 + work.unseen[0]]
    for card in unseen:
        work.partners[card] = card
    most = len(unseen) // 2
    for card in range(len(work.waiting)):
        work.waiting[card] = NONE
    while trait == NONE and most > 1 and below(world, 3) != 0:
        most = (most + 1) // 2
    for i in range(2 * most):
        other = i + below(world, len(unseen) - i)
        unseen[i], unseen[other] = unseen[other], unseen[i]
        like = 0 if trait == NONE else work.traits[trait, unseen[i]]
        partner = work.waiting[like]
        work.waiting[like] = unseen[i] if partner == NONE else NONE
        if partner != NONE:
            work.partners[unseen[i]], work.partners[partner] = partner, unseen[i]
    first, last = NONE, NONE
    for at in work.hidden[: world.totals[0]["hidden"]]:
        move = world.steps[at]["move"]
        if _shuffled(sight, known, work, at, move) != move:
            first, last = int(at) if first == NONE else first, int(at)
    return first, last


def _shuffled(sight: Sight, known: Known, work: Scratch, at: int, move: int) -> int:
    """A hidden move, with each card's partner in its place if neither has been seen since."""
    fields = fields_of(sight, stage_of(known.views[at]), move)
    for i in range(len(fields)):
        card = choice_in(fields, i, move)
        if fields[i]["is_card"] != 0 and card >= 0:
            partner = work.partners[card]
            if at >= max(work.since[card], work.since[partner]):
                move = swapped(fields[i : i + 1], move, card, partner)
    return move


def _aim(sight: Sight, known: Known, work: Scratch, world: World) -> tuple[int, int]:
    """A step to draw again, no later than some error, and the choice to give it or `NONE`."""
    totals = world.totals[0]
    faulty, found = 0, 0
    for at in range(min(totals["reached"] + 1, totals["length"])):
        if world.steps[at]["errors"] > 0:
            found += 1
            faulty = at if below(world, found) == 0 else faulty
    count = max(1, _hidden_up_to(work, world, faulty))
    first = int(work.hidden[_recent(world, count)])
    disputed = NONE if below(world, 2) == 0 else _disputed(sight, known, world, faulty)
    if disputed == NONE:
        return first, NONE
    # If an earlier step has taken the value, the exchange begins there.
    holder, found = NONE, 0
    for at in work.hidden[:count]:
        if world.steps[at]["choice"] == disputed:
            found += 1
            holder = int(at) if below(world, found + 1) != 0 or found == 1 else holder
    if holder != NONE and below(world, 4) == 0:
        return holder, NONE
    if holder != NONE and holder < first and below(world, 4) != 0:
        return holder, int(world.steps[first]["choice"])
    return first, disputed


def _disputed(sight: Sight, known: Known, world: World, step: int) -> int:
    """A card or cell that the view after a step gets wrong, or else the step's last choice."""
    disputed = last_choice(sight, stage_of(known.views[step]), known.moves[step]["move"])
    if step < world.totals[0]["reached"]:
        found = 0
        view = view_of(sight, world.positions[step + 1], known.seat[0])
        for word in range(len(world.positions[0])):
            wrong = view[word] ^ known.views[step + 1, word]
            for bit in range(64 if wrong != 0 else 0):
                member = int(sight.members[64 * word + bit])
                if wrong >> bit & 1 != 0 and member != NONE:
                    found += 1
                    disputed = member if below(world, found) == 0 else disputed
    return disputed


def _change(
    game: Kernels,
    sight: Sight,
    known: Known,
    work: Scratch,
    world: World,
    first: int,
    second: int,
    wanted: int,
    allowed: int,
    is_sampling: bool,
) -> None:
    """Draws two steps again, and keeps the result unless it has more errors than are allowed.

    If `_SHUFFLE` is wanted, those steps are the first and last that the `partners` change.
    In sampling, it keeps only a change that the same draws could undo, and only by its odds.
    """
    totals, trial = world.totals[0], work.trial
    copy(world.positions[first], trial.positions[first])
    wrong = 0 if first == 0 else int(world.steps[first - 1]["wrong"])
    one, other, ratio = NONE, NONE, 1.0
    errors, replaced, at, is_rejoined = 0, 0, first, False
    while at < totals["length"] and not is_rejoined:
        position, step, old = trial.positions[at], trial.steps[at], world.steps[at]
        stage, move = stage_of(position), int(old["move"])
        if stage != stage_of(known.views[at]):
            break
        totals["effort"] += 1
        moves = listed(game, work, position)
        is_hidden = known.moves[at]["mask"] != -1
        if is_hidden and wanted == _SHUFFLE:
            move = _shuffled(sight, known, work, at, move)
            step["ways"] = _count_ways(known, moves, at)
        index, is_aimed = index_of(moves, move), is_either(at, first, second)
        if is_hidden and wanted != _SHUFFLE:
            is_drawn = is_aimed
            if index == NONE and not is_drawn:
                index = index_of(moves, swapped(fields_of(sight, stage, move), move, one, other))
                is_drawn = index == NONE
                if is_drawn and is_sampling:
                    return
            if is_drawn:
                index = _draw(sight, known, world, moves, step, at, wanted if at == first else NONE)
                if index == NONE:
                    break
                choice = last_choice(sight, stage, moves[index])
                if choice != old["choice"] and is_aimed:
                    one, other = choice, int(old["choice"])
                ratio *= step["ways"] / max(1, old["ways"])
            else:
                step["ways"] = _count_ways(known, moves, at)
            move = int(moves[index])
        step["move"], step["choice"] = move, last_choice(sight, stage, move)
        step["odds"] = _odds(game, known, work, position, len(moves), index)
        must_return = is_sampling and wanted != _SHUFFLE and move != old["move"] and not is_aimed
        if must_return and index_of(listed(game, work, world.positions[at]), move) != NONE:
            return  # on the way back it would stay as it is
        # An illegal move is made all the same: what follows shows how far off the world is.
        step["errors"] = _ILLEGAL if index == NONE else 0
        if errors + step["errors"] > allowed or (is_hidden and index == NONE):
            return
        if call(work.attempt, position, move, trial.positions[at + 1]) == FAULT:
            break
        step["wrong"] = distance(sight, known, trial.positions[at + 1], at + 1)
        step["errors"] += max(0, step["wrong"] - wrong)
        wrong = int(step["wrong"])
        errors, replaced = errors + int(step["errors"]), replaced + int(old["errors"])
        ratio *= step["odds"] / old["odds"] if is_sampling else 1.0
        at += 1
        is_known = second < at <= totals["reached"]
        is_rejoined = is_known and same(trial.positions[at], world.positions[at])
    end = at if is_rejoined else int(totals["length"])
    for later in range(at, end):
        errors, replaced = errors + _UNREACHED, replaced + int(world.steps[later]["errors"])
    if totals["errors"] + errors - replaced > allowed:
        return
    if is_sampling and (at < end or below(world, 2**30) >= ratio * 2.0**30):
        return
    _copy_steps(trial, world, first, at)
    for later in range(at, end):
        world.steps[later]["errors"] = _UNREACHED
    totals["errors"] += errors - replaced
    if not is_rejoined:
        totals["reached"] = at


def _count_ways(known: Known, moves: Words, at: int) -> int:
    ways = 0
    for move in moves:
        ways += int(move & known.moves[at]["mask"] == known.moves[at]["move"])
    return ways


def _draw(
    sight: Sight, known: Known, world: World, moves: Words, step: np.void, at: int, wanted: int
) -> int:
    """The index of a move that looks like the one seen, with the choice wanted if one has it."""
    step["ways"] = _count_ways(known, moves, at)
    left, drawn, found = below(world, step["ways"]), NONE, 0
    for i in range(len(moves)):
        if moves[i] & known.moves[at]["mask"] == known.moves[at]["move"]:
            drawn = i if left == 0 and found == 0 else drawn
            left -= 1
            if wanted != NONE and last_choice(sight, stage_of(known.views[at]), moves[i]) == wanted:
                found += 1
                drawn = i if below(world, found) == 0 else drawn
    return drawn


def _odds(
    game: Kernels, known: Known, work: Scratch, position: Words, count: int, index: int
) -> float:
    """Of a listed move. The seat learns nothing from its own."""
    mover = mover_of(game, position)
    if mover == known.seat[0] or index == NONE:
        return 1.0
    if mover != CHANCE:
        return 1 / count
    total = 0
    for weight in work.weights[:count]:
        total += weight
    return float(work.weights[index] / total)


def _copy_steps(source: World, target: World, first: int, end: int) -> None:
    for at in range(first, end):
        target.steps[at] = source.steps[at]
        copy(source.positions[at + 1], target.positions[at + 1])
