"""The generator of `engine.rng`, in generated code."""

from rulerun.engine.native.emit.assembly import Function, Variable
from rulerun.engine.native.emit.words import wide_product
from rulerun.engine.rng import INCREMENT, SCRAMBLE


def below(code: Function, rng: Variable, bound: str) -> str:
    code.add_to(rng, INCREMENT)
    return wide_product(code, _scrambled(code, code.get(rng)), bound)[0]


def first_draw(code: Function, state: str) -> str:
    return _scrambled(code, code.op("add", state, INCREMENT))


def _scrambled(code: Function, state: str) -> str:
    return code.op("xor", *wide_product(code, state, code.op("xor", state, SCRAMBLE)))
