"""What the reference engine tells beyond a move's outcome."""

import pytest

import rulerun


def advance(state, text):
    """Whether the turn ended, and the phases that were stuck."""
    engine, raw = state.game._engine, state.move(text)._raw
    _, _, stuck = engine.trace(state._position, raw)
    stages = state.game._program.stages
    return engine.advance(state._position, raw)[1], [stages[each[0]].phase for each in stuck]


def test_a_throw_that_cannot_be_used_is_stuck_but_keeps_the_turn():
    state = rulerun.load("totolospi", options={"animals": 1}).start()
    for move in ["throw 2", "advance 0", "throw 2", "advance 2"]:
        state = state.play(move)
    assert advance(state, "throw 0") == (True, [])
    assert advance(state, "throw 1") == (False, ["race"])
    assert advance(state, "throw 2") == (False, [])


def test_a_fault_quotes_its_rule_as_written(tmp_path):
    path = tmp_path / "braces.game"
    path.write_text(
        "extends: tic-tac-toe\nsetup: |\n  put mark of x on a1\n"
        "  move mark of x from a1 to step(a1, # {0}\n    south)\n"
    )
    with pytest.raises(rulerun.RuleError, match=r"# \{0\} south"):
        rulerun.load(path).start()
