"""The hash of `core.hashing`, in generated code."""

from collections.abc import Sequence

from rulerun.core.hashing import FACTOR, HASH_BITS, OFFSET, word_factor
from rulerun.engine.native.emit.assembly import Function
from rulerun.engine.native.emit.words import wide_product


def mix(code: Function, seed: str, words: Sequence[str]) -> str:
    for index, word in enumerate(words):
        seed = code.op("xor", seed, _folded_product(code, word, word_factor(index)))
    return code.op(
        "lshr", _folded_product(code, code.op("xor", seed, OFFSET), FACTOR), 64 - HASH_BITS
    )


def _folded_product(code: Function, left: str, right: int) -> str:
    return code.op("xor", *wide_product(code, left, str(right)))
