"""Builds the board that the `board` key describes."""

import math
import re
from itertools import pairwise

from rulerun import limits
from rulerun.check import entries
from rulerun.check.board import geometry
from rulerun.check.board.drawing import Mark, read_drawing, read_legend
from rulerun.check.board.geometry import BAD_BOARD, Geometry, Vector
from rulerun.check.context import Context, Lower, Scope
from rulerun.core.board import Board
from rulerun.diagnostics import Span, did_you_mean, listing, past_limit
from rulerun.source.nodes import Mapping, Scalar
from rulerun.syntax import expression

_BELONGS_WITH = {
    "map": ("grid",),
    "legend": ("grid",),
    "rows": ("grid",),
    "facing": ("grid",),
    "columns": ("grid", "track"),
    "shape": ("track",),
    "points": ("links",),
}


def read_board(context: Context, lower: Lower) -> tuple[Geometry, dict[Vector, Mark]]:
    """The board, and what its drawing says is on each cell."""
    node = entries.field(context.rules.root, "board")
    if not isinstance(node, Mapping):
        return Geometry(Board("none")), {}
    reader = _Reader(node, context, lower)
    stores = entries.scalars(entries.field(node, "stores"))
    marks: dict[Vector, Mark] = {}
    match reader.kind():
        case "grid":
            marks = reader.marks()
            kind = entries.text_at(node, "grid")
            laid = geometry.grid("hex" if kind == "hex" else "square", marks, len(stores))
        case "track":
            laid = reader.track()
        case _:
            laid = reader.graph()
    taken = {cell.name.casefold() for cell in laid.board.cells}
    for store in stores:
        if store.text.casefold() in taken or store.text in context.declared:
            message = f"the name `{store.text}` is already in use"
            raise entries.DUPLICATE_NAME.error(store.span, message, "give the store another name")
    laid = laid.with_stores(entries.distinct_words(stores, "a store"))
    if len(laid.board.cells) > limits.CELLS.value:
        raise past_limit(reader.span, limits.CELLS)
    return laid, marks


class _Reader:
    def __init__(self, node: Mapping, context: Context, lower: Lower) -> None:
        self.node, self.context, self.lower = node, context, lower
        self.span = context.rules.root.keys["board"].span

    def kind(self) -> str:
        keys = self.node.keys
        kinds = [key for key in keys if key in ("grid", "track", "links")]
        if not kinds:
            hint = "add `grid: square`, `grid: hex`, `track` with a number of fields, or `links`"
            raise BAD_BOARD.error(self.span, "the board does not say what kind it is", hint)
        if len(kinds) > 1:
            message = f"a board cannot have both `{kinds[0]}` and `{kinds[1]}`"
            raise BAD_BOARD.error(keys[kinds[1]].span, message)
        for key, owners in _BELONGS_WITH.items():
            if key in keys and kinds[0] not in owners:
                message = f"`{key}` belongs to a board with {listing(owners)}"
                raise BAD_BOARD.error(keys[key].span, message)
        return kinds[0]

    def size(self, key: str, hint: str) -> int:
        written = entries.scalar_at(self.node, key)
        if written is None:
            raise BAD_BOARD.error(self.span, f"this board needs `{key}`", hint)
        size = self.lower(expression(written), Scope(self.context), "number").constant()
        if size < 1:
            raise BAD_BOARD.error(written.span, f"`{key}` is {size}, but must be at least 1")
        if size > limits.CELLS.value:
            raise past_limit(written.span, limits.CELLS)
        return size

    def marks(self) -> dict[Vector, Mark]:
        keys, drawing = self.node.keys, entries.scalar_at(self.node, "map")
        if drawing is None:
            if "legend" in keys:
                raise BAD_BOARD.error(keys["legend"].span, "a `legend` needs a `map`")
            hint = "give `columns` and `rows`, or draw it in `map`"
            columns, rows = self.size("columns", hint), self.size("rows", hint)
            if columns * rows > limits.CELLS.value:
                raise past_limit(self.node.entries["rows"].span, limits.CELLS)
            return {(x, y): Mark() for y in range(rows) for x in range(columns)}
        if key := next((key for key in ("columns", "rows") if key in keys), None):
            hint = f"remove `{key}`; in a variant, write `{key}: null` or `map: null`"
            raise BAD_BOARD.error(keys["map"].span, f"a `map` and `{key}` both give the size", hint)
        legend = read_legend(entries.field(self.node, "legend"))
        marks = read_drawing(drawing, entries.text_at(self.node, "grid"), legend)
        if math.prod(max(axis) + 1 for axis in zip(*marks, strict=True)) > limits.BOARD_SPAN.value:
            raise past_limit(drawing.span, limits.BOARD_SPAN)
        return marks

    def track(self) -> Geometry:
        shape = entries.text_at(self.node, "shape", "line")
        hint = "a zigzag needs to know how many fields are in a row"
        columns = self.size("columns", hint) if shape == "zigzag" else 1
        return geometry.track(self.size("track", ""), shape, columns)

    def graph(self) -> Geometry:
        chains = [_words(chain) for chain in entries.scalars(self.node.entries["links"])]
        given = entries.pairs(entries.field(self.node, "points"))
        named: dict[str, Scalar] = {}
        for word in (word for chain in chains for word in chain):
            named.setdefault(word.text, word)
        if len(named) > limits.CELLS.value:
            raise past_limit(self.node.keys["links"].span, limits.CELLS)
        if not named and not given:
            raise BAD_BOARD.error(self.node.keys["links"].span, "the board has no points")
        names = entries.distinct_words([key for key, _ in given] or named.values(), "a point")
        for text, word in named.items():
            if text not in names:
                message = f"`points` does not say where `{text}` is"
                raise BAD_BOARD.error(word.span, message, did_you_mean(text, names))
        if given:
            points = {key.text: _point(entries.scalars(at), at.span) for key, at in given}
        elif all(re.fullmatch(r"[a-z][1-9][0-9]?", name) for name in names):
            at = {name: (ord(name[0]) - ord("a"), int(name[1:]) - 1) for name in names}
            points = {name: at[name] for name in sorted(names, key=lambda name: at[name][::-1])}
        else:
            points = geometry.on_a_circle(names)
        return geometry.graph(points, [[word.text for word in chain] for chain in chains])


def _words(chain: Scalar) -> list[Scalar]:
    words = [
        Scalar(m[0], m[0], chain.part(*m.span()), chain.offsets[m.start() : m.end() + 1])
        for m in re.finditer(r"[^\s,]+", chain.text)
    ]
    for earlier, word in pairwise(words):
        if earlier.text == word.text:
            raise BAD_BOARD.error(word.span, f"`{word.text}` cannot be linked to itself")
    return words


def _point(pair: list[Scalar], span: Span) -> tuple[float, float]:
    numbers = [item.value for item in pair if isinstance(item.value, int | float)]
    if len(numbers) != 2 or len(pair) != 2:
        raise BAD_BOARD.error(span, "a point's place is two numbers", "write it like `[0, 1.5]`")
    if not all(abs(number) <= limits.POINT.value for number in numbers):
        raise past_limit(span, limits.POINT)
    return float(numbers[0]), float(numbers[1])
