"""Reads the shape of the board from the `board` key."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from rulerun import limits
from rulerun.core import board, geometry
from rulerun.core.geometry import Geometry, Vector
from rulerun.diagnostics import Code, RuleError, Span, did_you_mean, listing, past_limit
from rulerun.resolve import entries
from rulerun.resolve.declarations import Board, Grid, Size, Track
from rulerun.resolve.drawing import Mark, read_drawing, read_legend
from rulerun.resolve.expressions import ExpressionChecker
from rulerun.resolve.names import Scope
from rulerun.resolve.operators import expect
from rulerun.resolve.types import NUMBER
from rulerun.source.nodes import Mapping, Scalar

BAD_BOARD = Code(
    "bad-board",
    "The `board` does not describe one board. It needs exactly one of `grid`, `track` and "
    "`links`, only the keys that go with that one, and at least one cell.",
)

_BELONGS_WITH = {
    "map": ("grid",),
    "legend": ("grid",),
    "rows": ("grid",),
    "facing": ("grid",),
    "columns": ("grid", "track"),
    "shape": ("track",),
    "points": ("links",),
}


_WORD = r"[^\s,]+"


def hand_name(hand: str, player: str) -> str:
    """What one player's hand is called in moves."""
    return f"{player}_{hand}"


def named_cells(root: Mapping, players: Sequence[str]) -> dict[str, str]:
    """The stores and points that the author names, each with what it is."""
    node = entries.field(root, "board")
    found = {store.text: "store" for store in entries.scalars(entries.field(node, "stores"))}
    for hand in entries.scalars(entries.field(node, "hands")):
        found |= {hand_name(hand.text, player): "store" for player in players}
    if (links := entries.field(node, "links")) is not None:
        points = [key.text for key, _ in entries.pairs(entries.field(node, "points"))]
        linked = (w for chain in entries.scalars(links) for w in re.findall(_WORD, chain.text))
        found |= dict.fromkeys([*points, *linked], "cell")
    return found


def read_board(root: Mapping, values: ExpressionChecker) -> tuple[Board, dict[Vector, Mark]]:
    """The board, and what its drawing says is on each cell."""
    node, span = entries.field(root, "board"), root.keys.get("board", root.keys["name"]).span
    if not isinstance(node, Mapping):
        return Board(span, Geometry(board.Board("none")), {}, {}), {}

    def size(key: str, hint: str) -> Size:
        written = entries.scalar_at(node, key)
        if written is None:
            raise BAD_BOARD.error(span, f"this board needs `{key}`", hint)
        return Size(key, written.span, expect(values.written(written, Scope(), "number"), NUMBER))

    shape: Grid | Track | Geometry
    marks: dict[Vector, Mark] = {}
    match _kind(node, span):
        case "grid":
            marks, hint = _marks(node), "give `columns` and `rows`, or draw it in `map`"
            sizes = None if marks else (size("columns", hint), size("rows", hint))
            is_hex = entries.text_at(node, "grid") == "hex"
            shape = Grid("hex" if is_hex else "square", tuple(marks), sizes)
        case "track":
            form = entries.text_at(node, "shape", "line")
            hint = "a zigzag needs to know how many fields are in a row"
            columns = size("columns", hint) if form == "zigzag" else None
            shape = Track(size("track", ""), form, columns)
        case _:
            shape = _graph(node)
    stores = entries.scalars(entries.field(node, "stores"))
    for store in stores:
        if store.text in values.names.declared:
            raise name_in_use(store.text, store.span)
    entries.distinct_words(stores, "a store")
    hands = {hand.text: hand.span for hand in entries.scalars(entries.field(node, "hands"))}
    for hand, at in hands.items():
        for name in (hand_name(hand, player) for player in values.names.rules.player_names):
            if name in values.names.declared:
                raise name_in_use(name, at)
    return Board(span, shape, {store.text: store.span for store in stores}, hands), marks


def name_in_use(store: str, span: Span) -> RuleError:
    message = f"the name `{store}` is already in use"
    return entries.DUPLICATE_NAME.error(span, message, "give the store another name")


def _kind(node: Mapping, span: Span) -> str:
    keys = node.keys
    kinds = [key for key in keys if key in ("grid", "track", "links")]
    if not kinds:
        hint = "add `grid: square`, `grid: hex`, `track` with a number of fields, or `links`"
        raise BAD_BOARD.error(span, "the board does not say what kind it is", hint)
    if len(kinds) > 1:
        message = f"a board cannot have both `{kinds[0]}` and `{kinds[1]}`"
        raise BAD_BOARD.error(keys[kinds[1]].span, message)
    for key, owners in _BELONGS_WITH.items():
        if key in keys and kinds[0] not in owners:
            message = f"`{key}` belongs to a board with {listing(owners)}"
            raise BAD_BOARD.error(keys[key].span, message)
    return kinds[0]


def _marks(node: Mapping) -> dict[Vector, Mark]:
    """Nothing unless the grid is drawn."""
    keys, drawing = node.keys, entries.scalar_at(node, "map")
    if drawing is None:
        if "legend" in keys:
            raise BAD_BOARD.error(keys["legend"].span, "a `legend` needs a `map`")
        return {}
    if key := next((key for key in ("columns", "rows") if key in keys), None):
        hint = f"remove `{key}`; in a variant, write `{key}: null` or `map: null`"
        raise BAD_BOARD.error(keys["map"].span, f"a `map` and `{key}` both give the size", hint)
    legend = read_legend(entries.field(node, "legend"))
    marks = read_drawing(drawing, entries.text_at(node, "grid"), legend)
    if math.prod(max(axis) + 1 for axis in zip(*marks, strict=True)) > limits.BOARD_SPAN.value:
        raise past_limit(drawing.span, limits.BOARD_SPAN)
    return marks


def _graph(node: Mapping) -> Geometry:
    chains = [_words(chain) for chain in entries.scalars(node.entries["links"])]
    given = entries.pairs(entries.field(node, "points"))
    named: dict[str, Scalar] = {}
    for word in (word for chain in chains for word in chain):
        named.setdefault(word.text, word)
    if len(named) > limits.CELLS.value:
        raise past_limit(node.keys["links"].span, limits.CELLS)
    if not named and not given:
        raise BAD_BOARD.error(node.keys["links"].span, "the board has no points")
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
        for m in re.finditer(_WORD, chain.text)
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
