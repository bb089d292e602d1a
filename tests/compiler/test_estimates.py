"""Passing whole sets of moves by an estimate leaves just those that the written rules allow."""

import random
from itertools import product

import pytest

from rulerun import play, source
from rulerun.core.program import OVER, stage_of
from rulerun.engine.native import Native
from rulerun.engine.reference import Reference
from rulerun.engine.rng import stream
from tests.engine.native.agreement import agree_move_by_move

RULES = """\
language: 1
name: Trial
players: [one, two]
board:
  grid: square
  map: |
    a . b k a
    . b . . .
    . . . . .
    . A . B .
    B . K . A
  legend: {{a: two ant, b: two bee, k: two king, A: one ant, B: one bee, K: one king}}
pieces: {{ant: {{owned: true, stack: {stack}}}, bee: {{owned: true}}, king: {{owned: true}}}}
variables: {{mark: {{start: c3}}, tally: {{start: 0, range: 0..3}}}}
terms:
  piece: ant or bee or king
turn:
  play:
    go:
      choose: |
        origin in my piece
        target in ({reach}) except my piece
      require: afterwards {condition}
      do: |
        {before}
        take all enemy piece from target
        move my piece from origin to target
        {after}
    stuck: draw
"""
REACHES = "sight(origin)", "neighbours(origin)", "cells", "sight(origin) and edge(forward)"
EXTRAS = (
    "set tally to 0",
    "set mark to target",
    "if target in enemy ant then set tally to min(tally + 1, 3)",
    "if origin in bee then take all enemy ant from neighbours(target)",
    "for near in neighbours(origin) and enemy bee\n          take all enemy bee from near",
    "if step(target, north) in empty then take all enemy bee from row(3)",
    "take all enemy ant from step(target, east)",
)
CELLS = (
    "my king",
    "my bee",
    "enemy ant",
    "enemy piece",
    "empty",
    "mark or a1",
    "target or e5",
    "origin or c3",
)


def cells(rng, depth):
    if not depth:
        return f"({rng.choice(CELLS)})"
    forms = (
        "({} or {})", "({} and {})", "({} except {})", "sight({})", "neighbours({})",
        "ray({}, orthogonal, {})", "step({}, forward)", "({} if tally > 0 else {})",
    )  # fmt: skip
    return rng.choice(forms).format(cells(rng, depth - 1), cells(rng, rng.randrange(depth)))


def condition(rng):
    forms = "no (my king and {0})", "no ({0} and {1})", "some {0}", "no {0} or target in {1}"
    return "(" + rng.choice(forms).format(cells(rng, 2), cells(rng, 1)) + ")"


def invented(seed):
    rng = random.Random(seed)
    text = RULES.format(
        stack=rng.choice([1, 2, 20]),
        reach=rng.choice(REACHES),
        condition=condition(rng),
        before=rng.choice(EXTRAS),
        after=rng.choice(EXTRAS),
    )
    return play.Game(source.parse(text, "trial.game", None))._program


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_the_moves_are_those_that_no_guard_refuses(first):
    estimated = 0
    for seed in range(first, first + 20):
        program = invented(seed)
        estimated += any(p.is_set for routine in program.routines for p in routine.parameters)
        engine, rng = Reference(program), stream(seed, 0)
        position = engine.start()
        for _ in range(6):
            if stage_of(position) == OVER:
                break
            every = ((0, *pair) for pair in product(program.board.by_bit, repeat=2))
            legal = [move for move in every if engine.refusal(position, move) is None]
            assert sorted(engine.moves(position)) == sorted(legal), seed
            position = engine.apply(position, engine.random_move(position, rng))
    assert estimated >= 10


@pytest.mark.parametrize("seed", range(3))
def test_the_engines_agree(seed):
    agree_move_by_move(Native(invented(seed)), 1, 12)
