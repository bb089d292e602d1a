"""Both engines count the same steps, so a move that takes too many is a fault in both."""

from dataclasses import replace

import pytest

from rulerun import RuleError, limits, play, source
from rulerun.engine.native import Native
from rulerun.engine.reference import Reference
from rulerun.engine.rng import stream
from tests.engine.native.agreement import outcome
from tests.engine.native.inventor import Inventor

COSTLY = """\
language: 1
name: Costly
players: [one]
board: {grid: square, columns: 40, rows: 40}
pieces: {stone: {}}
terms:
  pull(spot): sum(stone, sum(stone, row of it * row of spot))
  tension: sum(stone, pull(it))
turn:
  play:
    wait: {}
    fill: {do: put stone on empty}
end: if tension > 0 then draw
"""


def hardest_move(program):
    """Of a short random game: its steps, the position before it, the move, and its draw."""
    engine, rng, found = Reference(program), stream(0, 0), []
    position = engine.start()
    while len(found) < 12 and engine.count(position):
        draw, move = rng.after(0), engine.random_move(position, rng)
        engine.steps = 0
        if isinstance(after := outcome(engine.apply, position, move), list):
            break
        found.append((engine.steps, position, move, draw))
        position = after
    return max(found, key=lambda each: each[0], default=None)


def test_the_engines_run_out_at_the_very_same_step(monkeypatch):
    compared = 0
    for seed in range(14):
        monkeypatch.undo()
        try:
            game = play.Game(source.parse(Inventor(seed).rules(), "invented.game", None))
            program = replace(game._program, may_run_out=True)
            hardest = hardest_move(program)
        except RuleError:
            continue
        if hardest is None:
            continue
        steps, position, move, draw = hardest
        for most, faults in (steps, False), (steps - 1, True):
            monkeypatch.setattr(limits, "WORK", limits.Limit(most, "steps"))
            native = Native(program)
            assert isinstance(outcome(native.advance, position, move), list) == faults, seed
            assert isinstance(outcome(native.playout, position, draw.after(0), 1), list) == faults
        compared += 1
    assert compared >= 8


@pytest.mark.parametrize("engine", [Reference, Native])
def test_the_error_names_the_costly_term_and_cheap_moves_still_play(engine):
    game = play.Game(source.parse(COSTLY, "a.game", None))
    start, playing = game.start()._position, engine(game._program)
    assert playing.advance(start, (0,)) == (start, True)
    with pytest.raises(RuleError) as caught:
        playing.advance(start, (1,))
    [found] = caught.value.diagnostics
    assert (found.message, found.line) == (limits.WORK.refusal, 7)
    assert "`pull`" in found.hint
