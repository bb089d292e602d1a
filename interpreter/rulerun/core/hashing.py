"""The hash by which a game tells that a position has occurred before."""

HASH_BITS = 61
_WORD = (1 << 64) - 1

# Odd numbers with no pattern in their bits: the first 64 binary places of the roots of 3, 5 and 7.
OFFSET, FACTOR, _STRIDE = 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1


def word_factor(index: int) -> int:
    return (2 * index + 1) * _STRIDE & _WORD


def mix(seed: int, value: int) -> int:
    """`value` is a set of any length, or a number. Its words that are zero add nothing."""
    rest, index = value & _WORD if value < 0 else value, 0
    while rest:
        seed ^= _folded_product(rest & _WORD, word_factor(index))
        rest, index = rest >> 64, index + 1
    return _folded_product(seed ^ OFFSET, FACTOR) >> 64 - HASH_BITS


def _folded_product(left: int, right: int) -> int:
    return (left * right >> 64) ^ (left * right & _WORD)
