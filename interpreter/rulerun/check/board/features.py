"""What is marked out on a board: paths, regions, seats and the way that each player faces."""

from dataclasses import replace
from functools import cached_property

from rulerun import syntax
from rulerun.check import entries, names
from rulerun.check.board.drawing import Mark
from rulerun.check.board.geometry import BAD_BOARD, COMPASS, Geometry, Vector, with_stores_placed
from rulerun.check.board.reader import read_board
from rulerun.check.board.runs import fixed_cell, straight_run
from rulerun.check.builtins.table import WRONG_BOARD
from rulerun.check.coercion import Operand
from rulerun.check.context import Context, Declared, Scope
from rulerun.check.expressions import lower
from rulerun.check.values import Number
from rulerun.core.bits import mask_of
from rulerun.core.board import Board
from rulerun.diagnostics import Span, did_you_mean
from rulerun.source.nodes import Mapping, Node, Scalar
from rulerun.syntax import tree


class Features:
    def __init__(self, context: Context) -> None:
        self.context = context
        root = context.rules.root
        self.node = entries.field(root, "board")
        self.span = root.keys.get("board", root.keys["name"]).span
        self._stores = {store.text for store in entries.scalars(entries.field(self.node, "stores"))}

    def names_a_cell(self, name: str) -> bool:
        """Whether the author gave a store or a point this name. A grid's size may be asking."""
        is_graph = entries.field(self.node, "links") is not None
        return name in (self.geometry().board.by_name if is_graph else self._stores)

    @cached_property
    def _read(self) -> tuple[Geometry, dict[Vector, Mark]]:
        context = self.context
        return context.once("board", "the board", self.span, lambda: read_board(context, lower))

    def geometry(self) -> Geometry:
        return self._read[0]

    def marks(self) -> dict[Vector, Mark]:
        return self._read[1]

    def finished_board(self) -> Board:
        """Checks every feature, whether or not a rule uses it."""
        context, regions = self.context, {}
        for declared in context.declared.values():
            if declared.definition.kind == "region":
                with context.recovering():
                    regions[declared.definition.name] = self.region(declared)
        for key, check in ("seats", self.seat), ("facing", self.facing):
            for seat in context.seats if entries.field(self.node, key) else ():
                with context.recovering():
                    check(seat, self.span)
        board = replace(self.geometry().board, regions=regions, paths=self._paths())
        return with_stores_placed(board)

    def region(self, declared: Declared) -> int:
        name, span = declared.definition.name, declared.definition.span

        def make() -> int:
            if not isinstance(declared.node, Mapping):
                return self._cells(declared.node)
            drawn = self.marks().items()  # the node is the legend, which names the region
            places = (at for at, mark in drawn if any(r.text == name for r in mark.regions))
            return mask_of(map(self.geometry().bit_at.__getitem__, places))

        return self.context.once(declared.definition, f"the region `{name}`", span, make)

    def _cells(self, node: Node, seat: int | None = None) -> int:
        mask = 0
        for item in (e for text in entries.scalars(node) for e in syntax.expressions(text)):
            if isinstance(item, tree.Binary) and item.operator == "..":
                mask |= mask_of(self._run(item, seat))
            elif isinstance((found := self._lower(item, seat)).value, Number):
                mask |= 1 << fixed_cell(found, self.geometry())
            else:
                mask |= found.fixed(found.cells())
        return mask

    def _lower(self, item: tree.Expression, seat: int | None) -> Operand:
        return lower(item, Scope(self.context, seat), "cell")

    def seat(self, player: int, span: Span) -> int:
        listed, count = entries.field(self.node, "seats"), len(self.context.seats)
        if listed is None:
            hint = "list where each player starts, as in `seats: [a1, d4]`"
            raise WRONG_BOARD.error(span, "the board has no `seats`", hint)

        def make(node: Node) -> list[int]:
            if isinstance(node, Mapping):
                by_count = {entries.integer(key): value for key, value in entries.pairs(node)}
                if count not in by_count:
                    message = f"`seats` says nothing for {count} players"
                    raise BAD_BOARD.error(self._key("seats"), message)
                node = by_count[count]
            seats = entries.scalars(node)
            if len(seats) < count:
                message = f"{count} players need {count} seats, and this has {len(seats)}"
                raise BAD_BOARD.error(node.span, message)
            return [self._cells(seat) for seat in seats[:count]]

        return self.context.once("seats", "`seats`", span, lambda: make(listed))[player]

    def _key(self, key: str) -> Span:
        assert isinstance(self.node, Mapping)
        return self.node.keys[key].span

    def facing(self, player: int, span: Span) -> Vector:
        compass = COMPASS[self.geometry().board.kind]
        node, context = entries.field(self.node, "facing"), self.context
        if node is None:
            if "north" not in compass or len(set(context.sides)) > 2:
                hint = f"add `facing` to the board, as in `facing: {{{context.players[0]}: east}}`"
                raise WRONG_BOARD.error(span, "nothing says which way each player faces", hint)
            return compass["south" if context.sides[player] else "north"]
        word = entries.scalar(names.by_player(node, player, context, "`facing`"))
        if word.text not in compass:
            message = f"`{word.text}` is not a direction of this grid"
            raise BAD_BOARD.error(word.span, message, did_you_mean(word.text, compass))
        return compass[word.text]

    def is_circular(self) -> bool:
        written = entries.field(self.node, "path") or entries.field(self.node, "paths")
        is_loop = entries.text_at(self.node, "shape") == "loop"
        return entries.flag_at(self.node, "circular", is_loop and written is None)

    def paths(self, span: Span) -> tuple[tuple[int, ...], ...]:
        if not (paths := self._paths()):
            hint = "give it a `path` for everyone, or `paths` by player"
            raise WRONG_BOARD.error(span, "the board has no path", hint)
        return paths

    def _paths(self) -> tuple[tuple[int, ...], ...]:
        context = self.context
        shared, each = entries.field(self.node, "path"), entries.field(self.node, "paths")

        def make() -> tuple[tuple[int, ...], ...]:
            if shared is not None and each is not None:
                raise BAD_BOARD.error(self._key("paths"), "a board has `path` or `paths`, not both")
            if (node := shared or each) is not None:
                return tuple(
                    self._path(shared or names.by_player(node, seat, context, "`paths`"), seat)
                    for seat in context.seats
                )
            if self.geometry().board.kind != "track":
                return ()
            return (tuple(range(self.geometry().on_board.bit_length())),) * len(context.seats)

        return context.once("paths", "the path", self.span, make)

    def _path(self, node: Node, seat: int) -> tuple[int, ...]:
        path: dict[int, None] = {}
        texts: list[Scalar] = entries.scalars(node)
        for item in (e for text in texts for e in syntax.expressions(text)):
            for bit in self._run(item, seat):
                if bit in path:
                    message = f"the path passes `{self.geometry().board.by_bit[bit].name}` twice"
                    hint = "for a path that comes round again, say `circular: true`"
                    raise BAD_BOARD.error(item.span, message, hint)
                path[bit] = None
        if not path:
            raise BAD_BOARD.error(node.span, "a path needs at least one cell")
        return tuple(path)

    def _run(self, item: tree.Expression, seat: int | None) -> list[int]:
        """The cells of `a..b` in order, or just one cell."""
        if isinstance(item, tree.Binary) and item.operator == "..":
            first, last = self._lower(item.left, seat), self._lower(item.right, seat)
            return straight_run(first, last, self.geometry())
        return [fixed_cell(self._lower(item, seat), self.geometry())]
