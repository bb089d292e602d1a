"""A program plays alike when its parts are functions over a position in memory."""

from pathlib import Path

import pytest

import rulerun
from rulerun.engine.native import Native, llvm
from rulerun.engine.native.emit import outlining
from rulerun.engine.native.emit.kernels import assembly
from tests.engine.native.agreement import agree_move_by_move, agree_on_playouts
from tests.engine.native.test_invented import compare

CASES = Path(__file__).parents[2] / "compiler" / "cases"


@pytest.fixture
def all_in_parts(monkeypatch):
    for name, lines in ("_LARGE_PROGRAM", 0), ("_LONG_BLOCK", 4), ("_LONG_EXPRESSION", 4):
        monkeypatch.setattr(outlining, name, lines)


@pytest.mark.parametrize(
    ("seed", "board"),
    [*((seed, None) for seed in range(6)), (2, {"track": 65}), (4, {"track": 129})],
)
def test_invented_rules(all_in_parts, seed, board):
    assert compare(seed, board) != "refused"


@pytest.mark.parametrize("name", ["lookahead", "must", "repetition", "owners"])
def test_rules_that_look_ahead_or_index_by_player(all_in_parts, name):
    native = Native(rulerun.load(CASES / f"{name}.game")._program)
    assert outlining.Outline.of(native.program).is_large
    agree_move_by_move(native, 2, 20)
    agree_on_playouts(native, 3, 40)


@pytest.mark.parametrize("name", ["chess", "shogi"])
def test_a_kernel_holds_no_copy_of_the_parts(name):
    program, features = rulerun.load(name)._program, llvm.host().fast
    alone, whole = (assembly(program, "apply", features, (), whole=flag) for flag in (False, True))
    assert alone.count("\ndefine") == 1
    assert 3 * alone.count("\n") < whole.count("\n")
