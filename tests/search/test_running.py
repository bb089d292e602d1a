"""How compiled search code lives with its machine: caches, missing libraries, Ctrl-C."""

import _thread
import subprocess
import sys
import textwrap
import threading

import numba
import pytest
from numba.core import caching

import rulerun
from rulerun.search import compiled, kernels
from rulerun.search.agents import make_agent
from tests.search.cases import FOLDER, game


def python(script):
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.fixture
def compile_afresh(tmp_path, monkeypatch):
    """Compiles a small function as a new process would, with an empty cache at first."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def run():
        monkeypatch.setattr(compiled, "_entries", {})
        entry = compiled.compiled(kernels.scramble, (-7,))
        assert entry((-7,)) == kernels.scramble(-7)
        return sum(entry.stats.cache_hits.values())

    return run


@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_mended(compile_afresh, tmp_path, damaged):
    assert [compile_afresh(), compile_afresh()] == [0, 1]
    [file] = tmp_path.rglob(damaged)
    file.write_bytes(file.read_bytes()[:40])
    assert [compile_afresh(), compile_afresh()] == [0, 1]


def test_nowhere_to_write_a_cache(compile_afresh, monkeypatch):
    def refuse(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    assert [compile_afresh(), compile_afresh()] == [0, 0]


@pytest.mark.parametrize(
    "obstacle",
    [
        "sys.modules['llvmlite'] = None",
        "sys.modules['numba'] = None",
        "os.environ['NUMBA_DISABLE_JIT'] = '1'",
    ],
)
def test_search_runs_without_a_compiler(obstacle):
    done = python(f"""
        import os, sys
        {obstacle}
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
