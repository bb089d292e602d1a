"""The page keeps a game's moves, so one that is not public reaches it sealed.

The key is the seed, which the page does not show until the end. So a seal keeps a secret from the
players at a table, and not from someone who sets out to break it.
"""

import hashlib
from base64 import b64decode, b64encode

from rulerun.play import Move, State, internal

_MARK = "~"
_BLOCK = 96  # bytes; a seal is a multiple of it, so that its length tells nothing


def sealed(state: State, move: Move, seed: int, made: int) -> str:
    """A legal move that follows the first `made` of a game."""
    text = str(move)
    if internal.seen_move(state, move, None) == text:
        return text
    padded = text.encode() + b" " * (-len(text.encode()) % _BLOCK)
    return _MARK + b64encode(_masked(padded, seed, made)).decode()


def unsealed(text: str, seed: int, made: int) -> str:
    """Any other text is as it was. A damaged seal gives what is no move."""
    if not text.startswith(_MARK):
        return text
    try:
        return _masked(b64decode(text[1:]), seed, made).decode().rstrip()
    except ValueError:
        return _MARK


def _masked(content: bytes, seed: int, made: int) -> bytes:
    mask = hashlib.shake_256(f"{seed % 2**64} {made}".encode()).digest(len(content))
    return bytes(a ^ b for a, b in zip(content, mask, strict=True))
