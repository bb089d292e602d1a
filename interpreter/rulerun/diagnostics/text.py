"""Text from a rule file, made safe for a terminal."""

import re

# Control characters, line separators, direction overrides, surrogates and non-characters.
UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """The text with `�` for each control character but the line end, and a space for a tab."""
    return UNPRINTABLE.sub("\ufffd", text).replace("\t", " ")
