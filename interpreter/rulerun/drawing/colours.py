"""Colours by name, and the arithmetic that keeps a drawing legible in any of them."""

import re

NAMED = {
    "red": "#d9453b",
    "orange": "#ec8a2f",
    "gold": "#f0b32e",
    "yellow": "#f7d23e",
    "green": "#35a061",
    "teal": "#1f9c9c",
    "blue": "#3579dc",
    "navy": "#1c2852",
    "purple": "#9658d3",
    "pink": "#ee82b0",
    "brown": "#80553a",
    "wood": "#dfbb85",
    "sand": "#ecdcb9",
    "silver": "#c3cad6",
    "grey": "#868c96",
    "gray": "#868c96",
    "black": "#26272d",
    "dark": "#3a3130",
    "white": "#f8f6f0",
    "light": "#f5ecd7",
}

_HEX = re.compile(r"#(?:[0-9a-f]{3}){1,2}")


def parse(text: str) -> str | None:
    """A name, `#rgb` or `#rrggbb`, as `#rrggbb`; None for anything else."""
    text = text.lower()
    if not _HEX.fullmatch(text):
        return NAMED.get(text)
    return text if len(text) == 7 else "#" + "".join(2 * digit for digit in text[1:])


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def mix(colour: str, other: str, share: float) -> str:
    """`colour` with a share, from 0 to 1, of `other` stirred in."""
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def darker(colour: str, share: float) -> str:
    return mix(colour, "#000000", share)


def lighter(colour: str, share: float) -> str:
    return mix(colour, "#ffffff", share)


def luminance(colour: str) -> float:
    """Relative luminance, as WCAG 2 defines it."""
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else float(((c + 0.055) / 1.055) ** 2.4)
        for c in (channel / 255 for channel in _channels(colour))
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(first: str, second: str) -> float:
    """The WCAG 2 ratio: 1 for equal lightness, 21 for black on white."""
    low, high = sorted((luminance(first), luminance(second)))
    return (high + 0.05) / (low + 0.05)


def ink(ground: str) -> str:
    """A colour to write in on `ground`."""
    return "#ffffff" if luminance(ground) < 0.3 else "#1d1b19"
