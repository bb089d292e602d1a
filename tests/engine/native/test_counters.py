"""Loops over counters that become vectors and tables do what the loops do."""

import pytest

from rulerun import play, source
from rulerun.core.program import value
from rulerun.engine.native import Native, llvm
from rulerun.engine.native.emit.kernels import assembly
from rulerun.engine.rng import stream
from tests.engine.native.agreement import agree_move_by_move, agree_on_playouts, agree_on_totals

SOWING = """\
language: 1
name: Sowing
players: [one]
board: {{track: {fields}, circular: {circular}}}
pieces: {{seed: {{stack: {stack}}}}}
variables: {{won: {{start: 0, range: 0..9999}}}}
setup: put 3 seed on cells
turn:
  play:
    sow:
      choose: pit in 1..4
      do: |
        let handful be min(count(seed on along(pit)) + 2, 20) - {short}
        for n in 1..handful
          if n mod 5 is not 0 then put 2 seed on along(pit + 2 * n)
        let ripe be cells where count(seed on it) in ({ripe})
        set won to (won + count(seed on ripe) + (handful - 9) / 4 + (handful - 9) mod 4) mod 9999
        take all seed from ripe
"""

WANDERING = """\
language: 1
name: Wandering
players: [one, two]
board: {{track: 3}}
pieces: {{token: {{}}}}
repetition: {{turns: {turns}}}
setup: put token on field(0)
turn:
  play:
    go:
      choose: spot in cells
      do: move token to spot
end: if repetitions > 999 then draw
"""


def loaded(text):
    return play.Game(source.parse(text, "counters.game", None))


@pytest.mark.parametrize(
    ("fields", "circular", "stack", "short", "ripe", "faults"),
    [
        (7, "true", 60, 0, "9..60", False),
        (15, "true", 254, 3, "6..9 or 40..254", False),
        (16, "true", 100, 4, "11..100", False),
        (31, "true", 20, 0, "6..6", True),  # a cell overflows
        (12, "false", 60, 0, "9..60", True),  # the seeds go off the board
    ],
)
def test_sowing_and_reaping(fields, circular, stack, short, ripe, faults):
    game = loaded(SOWING.format(**locals()))
    for target in llvm.host(), llvm.host().without("bmi2", "avx2"):
        assert "uadd.sat" in assembly(game._program, "apply", target.fast, ())
        native = Native(game._program, target)
        agree_move_by_move(native, 2, 40)
        agree_on_playouts(native, 3, 60)
        assert isinstance(agree_on_totals(native, 3, 60), list) == faults


@pytest.mark.parametrize("turns", [1, 3, 4, 16, 37])
def test_repetitions_as_the_history_wraps_round(turns):
    game = loaded(WANDERING.format(turns=turns))
    program, position, rng = game._program, game.start()._position, stream(turns, 0)
    native, token = Native(program), program.layers[0].planes[0]
    seen = [(0, value(position, token))]
    for turn in range(1, 120):
        move = game._engine.random_move(position, rng)
        position, same = native.advance(position, move)[0], game._engine.apply(position, move)
        now = turn % 2, value(position, token)
        assert position == same
        assert value(position, program.repetitions) == 1 + seen[-turns:].count(now)
        seen.append(now)
