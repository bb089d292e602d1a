"""Elements built as a tree, so that text from a rule file can only ever be text."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, tostring

from rulerun.diagnostics import printable
from rulerun.drawing.colours import ink


def element(
    tag: str, children: Iterable[Element] | str = (), /, **attributes: str | float | None
) -> Element:
    """An attribute's underscores become hyphens, and one that is None is left out."""
    made = Element(tag)
    for key, value in attributes.items():
        if value is not None:
            written = printable(value) if isinstance(value, str) else f"{round(value, 2):g}"
            made.set(key.replace("_", "-"), written)
    if isinstance(children, str):
        made.text = printable(children)
    else:
        made.extend(children)
    return made


def placed(children: Iterable[Element], x: float, y: float, scale: float = 1) -> Element:
    sized = f" scale({scale:.3g})" if scale != 1 else ""
    return element("g", children, transform=f"translate({x:.1f} {y:.1f}){sized}")


def label(
    text: str, x: float, y: float, size: float, colour: str, **more: str | float | None
) -> Element:
    """Text centred on a point."""
    return element("text", text, x=x, y=y + 0.35 * size, font_size=size, fill=colour, **more)


def badge(text: str, x: float, y: float, colour: str = "#26272d") -> Element:
    """A short text on a plate of its own, legible on any ground."""
    width = 14 + 13 * len(text)
    plate = element("rect", x=-width / 2, y=-13.5, width=width, height=27, rx=13.5, fill=colour)
    plate.attrib |= {"stroke": "#ffffff", "stroke-width": "1.5"}
    return placed([plate, label(text, 0, 0, 20, ink(colour), font_weight=700)], x, y)


def document(
    children: Iterable[Element], box: tuple[float, float, float, float], title: str, zoom: float
) -> str:
    """A whole picture of `box` (left, top, width, height), at `zoom` pixels to the unit."""
    root = element(
        "svg",
        children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(f"{side:.0f}" for side in box),
        width=round(box[2] * zoom),
        height=round(box[3] * zoom),
        role="img",
        aria_label=title,
        font_family="system-ui, sans-serif",
        text_anchor="middle",
        stroke_linejoin="round",
        stroke_linecap="round",
    )
    return tostring(root, encoding="unicode", short_empty_elements=True)
