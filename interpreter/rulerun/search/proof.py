"""Depth-first proof search: can the first side be sure of a given score?

This is alpha-beta with a null window. Its stack is explicit, so it can stop after any step, have
its moves reordered from outside, and go on.
"""

from typing import NamedTuple

import numpy as np

from rulerun.search.kernels import (
    CHANCE,
    NONE,
    Kernels,
    Numbers,
    Records,
    Words,
    copy,
    count_moves,
    digest,
    is_over,
    list_moves,
    make_move,
    mover_of,
    play_out,
    prefetch,
    same,
    scramble,
    stage_of,
    times,
    winners_of,
)
from rulerun.search.table import DRAW, LOSS, WIN, Table, home, lower_of, recall, remember, score_of, upper_of

RUNNING, PROVED, MET_CHANCE, MET_REPETITION, TOO_DEEP = range(5)

FRAME = np.dtype(
    [
        ("next", "i8"),  # the move being tried; those up to `stop` are still to try
        ("first", "i8"),
        ("stop", "i8"),
        ("score", "i8"),  # the best bound among the moves tried; NONE until they are listed
        ("is_ours", "i8"),  # whether the first side moves
        ("started", "i8"),  # the count of positions on entering
        ("advised", "i8"),  # the positions searched below when its moves were last reordered
    ]
)
TALLY = np.dtype([("depth", "i8"), ("positions", "i8"), ("target", "i8"), ("ours", "i8")])


class Proof(NamedTuple):
    frames: Records
    line: Words
    moves: Words
    ranks: np.ndarray
    homes: Words
    children: Words
    weights: Words
    table: Table
    history: np.ndarray
    passed: Numbers
    tally: Records
    knobs: np.ndarray
    cost: np.ndarray
    rng: Words
    spare: Words
    openings: Words


def prove(game: Kernels, proof: Proof, until: int) -> int:
    tally = proof.tally[0]
    while tally["positions"] < until:
        depth = int(tally["depth"])
        frame = proof.frames[depth]
        if frame["score"] == NONE:
            tally["positions"] += 1
            status = _open(game, proof, depth)
            if status != RUNNING:
                return status
        while _is_settled(proof, depth):
            _close(proof, depth)
            if depth == 0:
                return PROVED
            depth -= 1
            _absorb(proof, depth, int(proof.frames[depth + 1]["score"]))
            if not _succeeds(proof, depth):
                proof.frames[depth]["next"] += 1
        if depth + 1 == len(proof.frames):
            return TOO_DEEP
        make_move(game, proof.line[depth], _next_move(proof, depth), proof.line[depth + 1])
        proof.frames[depth + 1]["score"] = NONE
        tally["depth"] = depth + 1
    return RUNNING


def _succeeds(proof: Proof, depth: int) -> bool:
    frame = proof.frames[depth]
    return bool((frame["score"] >= proof.tally[0]["target"]) == (frame["is_ours"] != 0))


def _is_settled(proof: Proof, depth: int) -> bool:
    return _succeeds(proof, depth) or bool(
        proof.frames[depth]["next"] == proof.frames[depth]["stop"]
    )


def _absorb(proof: Proof, depth: int, score: int) -> None:
    frame = proof.frames[depth]
    frame["score"] = max(frame["score"], score) if frame["is_ours"] else min(frame["score"], score)


def _known(proof: Proof, note: int) -> int:
    target = proof.tally[0]["target"]
    if lower_of(note) >= target:
        return lower_of(note)
    return upper_of(note) if upper_of(note) < target else NONE


def _open(game: Kernels, proof: Proof, depth: int) -> int:
    tally, frame, position = proof.tally[0], proof.frames[depth], proof.line[depth]
    mover = mover_of(game, position)
    if mover == CHANCE:
        return MET_CHANCE
    place = digest(position) & len(proof.passed) - 1
    if proof.passed[place] < depth and same(proof.line[proof.passed[place]], position):
        return MET_REPETITION
    proof.passed[place] = depth
    first = int(proof.frames[depth - 1]["stop"]) if depth else 0
    if first + len(proof.weights) > len(proof.moves):
        return TOO_DEEP
    count = list_moves(game, position, proof.moves[first:], proof.weights)
    frame["first"], frame["next"], frame["stop"] = first, first, first
    frame["is_ours"] = tally["ours"] >> mover & 1
    frame["score"] = LOSS if frame["is_ours"] else WIN
    frame["started"], frame["advised"] = tally["positions"], 0
    K = proof.knobs
    if depth == 0 or proof.frames[depth - 1]["is_ours"] != frame["is_ours"]:
        proof.openings[frame["is_ours"]] = position[0] & 0xFFFFFF
    for i in range(count):
        child = proof.children[i]
        make_move(game, position, proof.moves[first + i], child)
        if is_over(child):
            _absorb(proof, depth, score_of(winners_of(child), int(tally["ours"])))
            if _succeeds(proof, depth):
                proof.moves[first] = proof.moves[first + i]
                return RUNNING
        else:
            proof.homes[i] = digest(child)
            prefetch(proof.table.notes[home(proof.table, proof.homes[i]) :])
    c0, c1, c2 = _context(proof, depth, 0), _context(proof, depth, 1), _context(proof, depth, 2)
    for i in range(count):
        child = proof.children[i]
        if is_over(child):
            continue
        move = proof.moves[first + i]
        score = _known(proof, recall(proof.table, proof.homes[i], child))
        if score != NONE:
            _absorb(proof, depth, score)
            if _succeeds(proof, depth):
                proof.moves[first] = move
                frame["next"] = first
                return RUNNING
            continue
        rank = 0.0
        if count > 1:
            h = proof.history[_slot(c0, move)]
            prior = (h[0] + 0.5) / (h[1] + 1)
            rank += K[0] * prior
            if K[1]:
                h = proof.history[_slot(c1, move)]
                rank += K[1] * (h[0] + prior) / (h[1] + 1)
            if K[2]:
                h = proof.history[_slot(c2, move)]
                rank += K[2] * (h[0] + prior) / (h[1] + 1)
            nxt = mover_of(game, child)
            if nxt != CHANCE and K[3]:
                if (tally["ours"] >> nxt & 1) == frame["is_ours"]:
                    rank += K[4]
                    child[0] = child[0] & ~0xFFFFFF | proof.openings[1 - frame["is_ours"]]
                theirs = count_moves(game, child)
                own = 0
                if K[5]:
                    child[0] = child[0] & ~0xFFFFFF | proof.openings[frame["is_ours"]]
                    own = count_moves(game, child)
                rank += K[3] / (theirs + K[6]) - K[5] / (own + K[6])
        proof.moves[frame["stop"]] = move
        proof.ranks[frame["stop"]] = rank
        frame["stop"] += 1
    return RUNNING


def _slot(context, move):
    return times(context ^ move, 0x2545_F491_4F6C_DD1D) >> 47


def _context(proof: Proof, depth: int, kind: int) -> int:
    mask = int(proof.knobs[15 + kind])
    key = stage_of(proof.line[depth]) * 4 + kind + (depth << 30 if mask & 1 else 0)
    for back in range(1, min(depth, 6) + 1):
        if mask >> back & 1:
            key = scramble(key) ^ proof.moves[proof.frames[depth - back]["next"]]
    return scramble(key)


def _next_move(proof: Proof, depth: int) -> int:
    frame = proof.frames[depth]
    at = best = int(frame["next"])
    for i in range(at + 1, frame["stop"]):
        if proof.ranks[i] > proof.ranks[best]:
            best = i
    proof.moves[at], proof.moves[best] = proof.moves[best], proof.moves[at]
    proof.ranks[at], proof.ranks[best] = proof.ranks[best], proof.ranks[at]
    return int(proof.moves[at])


def _close(proof: Proof, depth: int) -> None:
    tally, frame = proof.tally[0], proof.frames[depth]
    score, work = int(frame["score"]), int(tally["positions"] - frame["started"]) + 1
    reached = score >= tally["target"]
    remember(
        proof.table, proof.line[depth], score if reached else LOSS, WIN if reached else score, work
    )
    K = proof.knobs
    if _succeeds(proof, depth) and (frame["next"] < frame["stop"] or K[13]):
        for kind in range(3):
            c = _context(proof, depth, kind)
            for i in range(frame["first"], max(frame["next"] + 1, frame["stop"] if K[14] else 0)):
                h = proof.history[_slot(c, proof.moves[i])]
                w = 1.0 if i <= frame["next"] else K[14]
                h[0] = h[0] * (1 - K[9 + kind] * w) + (i == frame["next"])
                h[1] = h[1] * (1 - K[9 + kind] * w) + w
