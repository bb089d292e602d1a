"""The hash of `core.hashing`, in generated code."""

from collections.abc import Sequence

from rulerun.core.hashing import FACTOR, HASH_BITS, OFFSET, word_factor
from rulerun.engine.native.emit.assembly import Function
from rulerun.engine.native.emit.words import wide_product


def shared_mix(code: Function, seed: str, words: Sequence[str]) -> str:
    """Calls the module's one copy of `mix`."""
    module, purpose = code.module, (mix, len(words))
    if purpose not in module.routines:
        name = module.routines[purpose] = f"mix{len(words)}"
        given = [f"%word{index}" for index in range(len(words))]
        inner = module.function(name, *(f"i64 {ref}" for ref in ("%seed", *given)))
        inner.is_local = True
        inner.give(mix(inner, "%seed", given))
    return code.call(module.routines[purpose], *(f"i64 {ref}" for ref in (seed, *words)))


def mix(code: Function, seed: str, words: Sequence[str]) -> str:
    for index, word in enumerate(words):
        seed = code.op("xor", seed, _folded_product(code, word, word_factor(index)))
    return code.op(
        "lshr", _folded_product(code, code.op("xor", seed, OFFSET), FACTOR), 64 - HASH_BITS
    )


def _folded_product(code: Function, left: str, right: int) -> str:
    return code.op("xor", *wide_product(code, left, str(right)))
