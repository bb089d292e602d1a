import subprocess
import sys

import pytest

import rulerun
from rulerun.engine.native import Native, choose_engine
from rulerun.engine.native.choice import WORTHWHILE

WITHOUT_LLVM = """
import sys
sys.modules["llvmlite"] = None
import rulerun
from rulerun.engine.native import NativeUnavailable, choose_engine
program = rulerun.load("nim")._program
print(choose_engine(program, notify=print), choose_engine(program, notify=print))
try:
    choose_engine(program, "native")
except NativeUnavailable as error:
    print("refused:", error)
"""


def test_auto_goes_native_when_the_work_repays_it():
    program = rulerun.load("nim")._program
    assert choose_engine(program, "auto", moves=WORTHWHILE - 1) is None
    assert choose_engine(program, "auto", moves=WORTHWHILE) is Native.of(program)
    assert choose_engine(program, "native", moves=1) is Native.of(program)
    assert choose_engine(program, "reference") is None
    with pytest.raises(ValueError, match="not `quick`"):
        choose_engine(program, "quick")


def test_without_llvm_auto_says_so_once_and_native_refuses():
    said = subprocess.check_output([sys.executable, "-c", WITHOUT_LLVM], text=True)
    note, chosen, refusal = said.splitlines()
    assert note.startswith("the native engine cannot run here: ")
    assert "playtests, bots and solving" in note
    assert chosen == "None None"
    assert refusal.startswith("refused: the native engine cannot run here: ")
