"""The same search, with its evaluator, runs as WebAssembly: made by llvmlite, with no linker."""

import re
import subprocess
from pathlib import Path

import numpy as np
import playwright
import pytest

from rulerun.engine.native import llvm
from rulerun.engine.native.emit.assembly import Features, Module
from rulerun.engine.native.emit.playing import write_playout
from rulerun.engine.native.emit.stepping import write_apply, write_count, write_moves
from rulerun.engine.native.layout import Layout
from rulerun.engine.native.restricted.translator import translate
from rulerun.engine.native.restricted.values import leaves_of, type_of
from rulerun.engine.native.target import Target
from rulerun.search import mcts
from rulerun.search.bot import Bot
from rulerun.search.runner import Runner
from tests.search.cases import game

NODE = next((Path(playwright.__file__).parent / "driver").glob("node*"))
BLOCK = 2**20  # the kernels' tables and the stack lie below
SIMULATIONS = 2_000


def webassembly(text, thorough):
    exported = re.sub(r"(define \S+ @(\w+)\(.*) {", r'\1 "wasm-export-name"="\2" {', text)
    return llvm.compile_object(exported, Target("wasm32-unknown-unknown"), thorough)


def kernels_of(program):
    module = Module(Features())
    for write in (write_moves, write_count, write_apply, write_playout):
        write(module, program, Layout(program))
    return webassembly(module.text(), False)


def memory_for(arguments):
    """The block of `translate`, then each array."""
    leaves = list(leaves_of(arguments))
    block, heap = np.zeros(1 + len(leaves), np.int64), b""
    for i, leaf in enumerate(leaves, 1):
        is_array = isinstance(leaf, np.ndarray)
        block[i] = BLOCK + block.nbytes + len(heap) if is_array else leaf
        heap += leaf.tobytes() if is_array else b""
    return bytes(BLOCK) + block.tobytes() + heap


@pytest.mark.parametrize("name", ["sputnik", "reversi"])
def test_node_grows_the_native_tree(name, tmp_path):
    played = game(name)
    runner = Runner(played._engine, "native")
    bot = Bot(runner, 1)
    bot._work.root[:] = runner.pack(played.start()._position)
    # An address in WebAssembly is an index into its table of functions.
    abroad = runner.game._replace(list_moves=1, count_moves=2, apply=3, playout=4)
    arguments = abroad, bot._tree, bot._work, bot._evaluator
    search = translate(mcts.search, list(map(type_of, arguments)))
    (tmp_path / "search.wasm").write_bytes(webassembly(search.text, True))
    (tmp_path / "kernels.wasm").write_bytes(kernels_of(played._program))
    (tmp_path / "memory").write_bytes(memory_for(arguments))
    script = Path(__file__).with_name("run_search.mjs")
    subprocess.run([NODE, script, tmp_path, str(BLOCK), str(SIMULATIONS)], check=True)

    bot._search(SIMULATIONS, 2**62)
    assert bot._counters["simulations"] == SIMULATIONS
    native = memory_for(arguments)
    is_same = (tmp_path / "memory").read_bytes()[BLOCK : len(native)] == native[BLOCK:]
    assert is_same
