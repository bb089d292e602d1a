"""Set forms and groups must offer just what the conditions allow, read one cell at a time."""

import random
from itertools import product

import pytest

from rulerun import play, source
from rulerun.core import ir
from rulerun.core.blocks import operands, walk
from rulerun.core.facts import children
from rulerun.engine.reference import Reference
from rulerun.engine.rng import stream
from tests.engine.native.agreement import outcome
from tests.engine.native.inventor import Inventor

BOARDS = [
    "{grid: square, columns: 4, rows: 4}",
    "{grid: square, columns: 2, rows: 6}",
    "{grid: square, columns: 8, rows: 1}",
    "{grid: square, map: '.-...'}",
    '{grid: square, map: ". . - .\\n. - . .\\n. . . .\\n. . . -"}',
    "{grid: hex, columns: 4, rows: 3, facing: {a: east, b: west}}",
]

RULES = """\
language: 1
name: Random
players: [a, b]
board: {board}
pieces:
  man: {{owned: true}}
  wall: {{stack: 2}}
variables:
  n: {{start: {n}, range: 0..3}}
  mark: {{start: a1}}
setup: |
{setup}
turn:
  play:
    go:
      choose: |
        p in {origins}
        q in {targets}
      require: |
        {first}
        {second}
    stuck: draw
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, depth, leaves, branches, names):
        form = self.random.choice(branches if depth and self.random.random() < 0.85 else leaves)
        while "<" in form and ">" in form and (hole := _hole(form)):
            form = form.replace(f"<{hole}>", getattr(self, hole)(max(0, depth - 1), names), 1)
        return form

    def ways(self, depth, names):
        leaves = ["east", "forward", "forward_left", "directions", "leaps(2, 1)", "northwest"]
        return self.pick(
            depth, leaves, ["(<ways> or <ways>)", "(<ways> if <test> else <ways>)"], names
        )

    def number(self, depth, names):
        branches = ["row of <cell>", "count(<cells>)", "(<number> + <number>)", "column of <cell>"]
        return self.pick(depth, ["n", "1", "2"], branches, names)

    def cell(self, depth, names):
        branches = [
            "step(<cell>, forward)",
            "step(<cell>, southwest, n)",
            "midpoint(<cell>, <cell>)",
            "(<cell> if <test> else <cell>)",
        ]
        return self.pick(
            depth and self.random.randrange(2), [*names, *names, "mark"], branches, names
        )

    def cells(self, depth, names):
        branches = [
            "(<cells> or <cells>)",
            "(<cells> and <cells>)",
            "(<cells> except <cells>)",
            "(<cells> if <test> else <cells>)",
            "step(<cell>, <ways>)",
            "step(<cells>, <ways>, 2)",
            "neighbours(<cell>)",
            "ray(<cell>, <ways>)",
            "sight(<cell>, <ways>, <cells>)",
            "flood(<cell>, <cells>)",
            "enclosed(<cell>, <cells>, <cells>)",
            "line(<cells>, 2)",
        ]
        return self.pick(depth, ["empty", "my man", "enemy man", "wall", "cells"], branches, names)

    def test(self, depth, names):
        branches = [
            "(<cell> in <cells>)",
            "(<cell> not in <cells>)",
            "(some <cells>)",
            "(<cell> is <cell>)",
            "(<test> or <test>)",
            "(not <test>)",
            "(<number> <= <number>)",
        ]
        return self.pick(depth, ["(n is 1)", "(<cell> in man)"], branches, names)


def _hole(form):
    return next((h for h in ("ways", "number", "cell", "cells", "test") if f"<{h}>" in form), None)


def load(seed):
    write = Writer(seed)
    setup = [
        f"  put {piece} on at({x}, {y}) and cells"
        for piece, x, y in product(("man of a", "man of b", "wall"), range(1, 9), range(1, 7))
        if write.random.random() < 0.25 and (x < 5 or y == 1)
    ]
    near = write.random.random() < 0.6
    text = RULES.format(
        board=BOARDS[seed % len(BOARDS)],
        n=seed % 4,
        setup="\n".join(setup),
        origins=write.cells(seed % 2, []),
        targets=f"step(p, {write.ways(2, ['p'])})" if near else write.cells(2, ["p"]),
        first=" or ".join(write.test(depth, ["p", "q"]) for depth in (3, 1)),
        second=f"{write.test(2, ['q'])} or {write.test(2, ['p'])}",
    )
    return play.Game(source.parse(text, f"seed-{seed}.game", None)), text


@pytest.mark.parametrize("batch", range(4))
def test_groups_offer_what_the_guards_allow(batch):
    offered = 0
    for seed in range(batch * 30, batch * 30 + 30):
        game, text = load(seed)
        engine, program = game._engine, game._program
        # Where nothing is offered the game is over at once, so put it back in its first stage.
        position = (0, *engine.start()[1:])
        pairs = product(program.board.by_bit, repeat=2)
        allowed = [(0, *pair) for pair in pairs if not engine.refusal(position, (0, *pair))]
        assert sorted(engine.moves(position)) == allowed, text
        offered += bool(allowed)
    assert offered >= 6


def loops_in(block):
    pending = [operand for statement in walk(block) for operand in operands(statement)]
    found = [statement for statement in walk(block) if isinstance(statement, ir.For)]
    while pending:
        node = pending.pop()
        found += [node] if isinstance(node, ir.Gather | ir.Sum | ir.Exists) else []
        pending += children(node)
    return found


@pytest.mark.parametrize(
    ("name", "groups"),
    [("breakthrough", 3), ("connect-four", 1), ("draughts", 8), ("reversi", 2), ("sputnik", 2)],
)
def test_readable_conditions_become_set_operations(name, groups):
    moves = play.Game(source.read(name))._program.stages[0].moves
    assert loops_in(moves) == []
    assert sum(isinstance(statement, ir.Offer) for statement in walk(moves)) == groups


@pytest.mark.parametrize("seed", range(12))
def test_optimising_changes_nothing_but_the_order_of_moves(seed):
    game = play.Game(source.parse(Inventor(seed).rules(), "invented.game", None))
    plain, rng = Reference(game._compiled._lowered.program), stream(seed, 0)
    position = outcome(game._engine.start)
    assert outcome(plain.start) == position
    for _ in range(15):
        if isinstance(position, list) or not (moves := game._engine.moves(position)):
            break
        assert sorted(plain.moves(position)) == sorted(moves)
        move = game._engine.random_move(position, rng)
        before, position = position, outcome(game._engine.apply, position, move)
        assert outcome(plain.apply, before, move) == position
