"""How compiled search code lives with its machine: caches, missing libraries, Ctrl-C."""

import _thread
import subprocess
import sys
import textwrap
import threading

import pytest

import rulerun
from rulerun.search.agents import make_agent
from tests.search.cases import FOLDER, game


def python(script):
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_a_second_run_compiles_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("RULERUN_CACHE", str(tmp_path))
    script = """
        import rulerun
        from rulerun.engine.native import llvm
        from rulerun.search.agents import hint
        made, real = [], llvm.compile_object
        llvm.compile_object = lambda *given: made.append(1) or real(*given)
        hint(rulerun.load("nim").start())
        print(bool(made))
    """
    assert [python(script).stdout for _ in range(2)] == ["True\n", "False\n"]


def test_search_runs_without_a_compiler():
    done = python(f"""
        import sys
        sys.modules['llvmlite'] = None
        import rulerun
        from rulerun.search.agents import make_agent
        game = rulerun.load({str(FOLDER / "pile.game")!r})
        notes = []
        solution = rulerun.solve(game, notify=notes.append)
        move = make_agent("mcts", game, 1)(game.start())
        print(solution.engine, *solution.best, len(notes), move)
        rulerun.solve(game, engine="native")
    """)
    assert done.stdout == "reference grab 1 1 grab 1\n"
    assert "NativeUnavailable" in done.stderr


@pytest.mark.parametrize("task", ["solve", "think"])
def test_ctrl_c_gets_through(task):
    start = game("connect-four").start()
    rulerun.solve(start, seconds=0.1)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        rulerun.solve(start) if task == "solve" else make_agent("mcts:100s", start.game, 1)(start)


def test_a_program_may_end_while_it_warms_up():
    done = python("""
        import time, rulerun
        from rulerun.search.agents import warm_up
        warm_up(rulerun.load("tic-tac-toe"))
        time.sleep(0.5)
    """)
    assert (done.returncode, done.stderr) == (0, "")
