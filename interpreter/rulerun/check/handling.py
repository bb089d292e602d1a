"""Lowers the statements that put, take, move and replace pieces."""

from dataclasses import dataclass, replace
from typing import TypeVar

from rulerun.check import names, pieces
from rulerun.check.coercion import Operand
from rulerun.check.context import NO_PLAYER, Binding, Context, Scope
from rulerun.check.expressions import lower, lower_all
from rulerun.check.values import Cell, Members, Part, Pieces
from rulerun.core import build, ir
from rulerun.core.facts import bounds, facts, is_set
from rulerun.diagnostics import Code, Span
from rulerun.syntax import tree

MISSING_PIECE = Code(
    "missing-piece",
    "In play, a rule took or moved a piece that was not there. Forbid such a move with `require`, "
    "or write `take all`, which takes whatever there is.",
)
CELL_FULL = Code(
    "cell-full",
    "In play, a rule put more pieces of one kind and owner on a cell than their `stack` allows. "
    "Without `stack`, that is one.",
)
OFF_BOARD = Code(
    "off-board",
    "In play, a rule needed one cell and had none or several: a step left the board, say, or a "
    "move began from `my piece` when there was more than one.",
)
NEGATIVE_AMOUNT = Code(
    "negative-amount", "In play, a rule put, took or moved an amount of pieces below 0."
)

Handling = TypeVar("Handling", tree.Put, tree.Take, tree.Move)


def literal(span: Span) -> str:
    """The text of a rule, safe inside a fault's template."""
    return " ".join(span.text.split()).replace("{", "{{").replace("}", "}}")


class Emitter:
    """Collects the IR of one statement."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.block: list[ir.Stmt] = []

    def hold(self, expr: ir.Expr) -> ir.Expr:
        """The expression's value now, unaffected by what the following statements change."""
        if isinstance(expr, ir.Const | ir.Cells | ir.Local):
            return expr
        if isinstance(expr, ir.Single):
            return build.single(self.hold(expr.cell))
        if not facts(expr).slots and facts(expr).size <= 4:
            return expr
        local = self.context.local(*bounds(expr), is_set(expr))
        self.block.append(ir.Bind(local, expr))
        return local

    def hold_members(self, members: Members) -> Members:
        return replace(members, when={m: self.hold(when) for m, when in members.when.items()})

    def require(self, condition: ir.Expr, fault: ir.Fault) -> None:
        self.block += build.require(condition, fault)

    def real_cell(self, operand: Operand) -> ir.Expr:
        cell = self.hold(operand.cell())
        what = "is off the board" if isinstance(operand.value, Cell) else "is not exactly one cell"
        fault = ir.Fault(OFF_BOARD, operand.span, f"`{literal(operand.span)}` {what}")
        self.require(build.compare("<=", build.ZERO, cell), fault)
        return cell

    def real_cells(self, operand: Operand) -> ir.Expr:
        """An empty set is no fault, but a single cell must exist."""
        if isinstance(operand.value, Cell):
            return build.single(self.real_cell(operand))
        return self.hold(operand.cells())


@dataclass(frozen=True)
class Handler:
    scope: Scope
    span: Span
    out: Emitter

    @property
    def context(self) -> Context:
        return self.scope.context

    def owner_last(self, node: Handling) -> Handling:
        """`white token` is parsed like `n token`, and only the first name can tell them apart."""
        first = node.amount
        narrowed = node.piece if isinstance(node.piece, tree.Binary) else None
        kind = narrowed.left if narrowed else node.piece
        if not isinstance(first, tree.Name) or not isinstance(kind, tree.Name):
            return node
        meaning = names.resolve(first, self.scope, "player")
        held = meaning.value if isinstance(meaning, Binding) else None
        if not isinstance(meaning, names.Player) and not isinstance(held, Members):
            return node
        ends = sorted((first.span, kind.span), key=lambda span: span.start)
        owned = tree.Of(ends[0].through(ends[1]), kind, first)
        return replace(
            node, amount=None, piece=replace(narrowed, left=owned) if narrowed else owned
        )

    def put(self, node: tree.Put) -> None:
        node = self.owner_last(node)
        piece, where = lower_all((node.piece, node.cells), self.scope, "cell")
        self.place(piece, self.out.real_cells(where), self.amount(node.amount))

    def take(self, node: tree.Take) -> None:
        node = self.owner_last(node)
        piece, *where = lower_all([node.piece, *filter(None, [node.cells])], self.scope, "cell")
        if node.amount == "all":
            cells = self.out.hold(where[0].cells()) if where else None
            for part in self.held(piece.pieces(), cells):
                self.out.block += pieces.clear(part.layer, part.within, self.context)
            return
        if where:
            cells = self.out.real_cells(where[0])
        else:
            cells = self.out.hold(piece.cells())
            fault = ir.Fault(
                MISSING_PIECE, self.span, f"there is no `{literal(piece.span)}` to take"
            )
            self.out.require(build.some(cells), fault)
        self.lift(piece, cells, self.amount(node.amount), None, checked=bool(where or node.amount))

    def move(self, node: tree.Move) -> None:
        node = self.owner_last(node)
        nodes = [node.piece, node.target, *filter(None, [node.origin])]
        piece, target, *origin = lower_all(nodes, self.scope, "cell")
        piece.pieces()
        to = build.single(self.out.real_cell(target))
        if node.amount == "all":
            parts = self.held(piece.pieces(), self.out.hold(origin[0].cells()) if origin else None)
            for part in parts:
                moved = self.out.hold(pieces.count_part(part, self.context))
                self.out.block += pieces.clear(part.layer, part.within, self.context)
                self.add(part, to, moved)
            return
        if origin:
            cells = self.out.real_cells(origin[0])
        else:
            cells = self.out.hold(piece.cells())
            message = f"`{literal(piece.span)}` is on {{0}} cells, and this needs it on exactly one"
            many = build.count(cells)
            hint = "say where it moves `from`"
            fault = ir.Fault(OFF_BOARD, self.span, message, hint, (("number", many),))
            self.out.require(build.compare("==", many, build.ONE), fault)
        alone = not origin or isinstance(origin[0].value, Cell)
        amount = self.amount(node.amount)
        self.lift(piece, cells, amount, (to, alone), checked=bool(origin or node.amount))

    def swap(self, node: tree.Replace) -> None:
        old, where, new = lower_all((node.old, node.cells, node.new), self.scope, "cell")
        if node.every:
            self.swap_all(old, where, new)
            return
        cells = self.out.real_cells(where)
        parts = self.placeable(new)
        self.lift(old, cells, build.ONE, None, checked=True)
        for part in parts:
            self.add(part, part.among(cells), build.ONE)

    def swap_all(self, old: Operand, where: Operand, new: Operand) -> None:
        olds, news = self.held(old.pieces(), self.out.hold(where.cells())), self.placeable(new)
        cells = self.out.hold(Pieces(tuple(olds)).expr)
        cell, loop = pieces.each_cell(cells, self.context)
        each, here = replace(self, out=Emitter(self.context)), build.single(cell)
        stack = Pieces(tuple(part.on(here) for part in olds))
        height = each.out.hold(pieces.count_pieces(stack, self.context))
        for part in stack.parts:
            each.out.block += pieces.clear(part.layer, part.within, self.context)
        for part in news:
            each.add(part, part.among(here), height)
        self.out.block += [ir.For(loop, cells, tuple(each.out.block))] if loop else each.out.block

    def amount(self, node: tree.Amount) -> ir.Expr:
        if node is None or node == "all":
            return build.ONE
        amount = self.out.hold(lower(node, self.scope, "number").number())
        message = f"`{literal(node.span)}` is {{0}}, but an amount cannot be below 0"
        fault = ir.Fault(NEGATIVE_AMOUNT, node.span, message, None, (("number", amount),))
        self.out.require(build.compare("<=", build.ZERO, amount), fault)
        return build.arithmetic("max", amount, build.ZERO)

    def held(self, value: Pieces, cells: ir.Expr | None = None) -> list[Part]:
        parts = []
        for part in value.parts:
            within = part.within if cells is None else part.among(cells)
            parts.append(replace(part, within=self.out.hold(within)))
        return parts

    def placeable(self, piece: Operand) -> list[Part]:
        parts = piece.pieces().parts
        if len(parts) > 1 and any(p.layer.owner is not None and not p.claimed for p in parts):
            hint = f"write `my {piece.text}`, or `{piece.text} of` and a player"
            raise NO_PLAYER.error(piece.span, f"this does not say whose `{piece.text}`", hint)
        certain = (p for p in parts if isinstance(p.within, ir.Cells) and p.within.mask)
        if len({part.layer.kind for part in certain}) > 1:
            raise piece.mismatch("one kind of piece")
        return self.held(piece.pieces())

    def place(self, piece: Operand, cells: ir.Expr, amount: ir.Expr) -> None:
        for part in self.placeable(piece):
            self.add(part, part.among(cells), amount)

    def add(self, part: Part, cells: ir.Expr, amount: ir.Expr) -> None:
        layer = part.layer
        whose = "" if layer.owner is None else f" of {self.context.players[layer.owner]}"
        room = f"only {layer.capacity} can be stacked" if layer.capacity > 1 else "one is there"
        full = ir.Fault(
            CELL_FULL,
            self.span,
            f"there is no room for another `{layer.kind}{whose}` on {{0}}: {room}",
            "forbid the move with `require`, or give the piece a larger `stack`",
            (("cells", cells),),
        )
        self.out.block += pieces.add(layer, cells, amount, full, self.context)

    def lift(
        self,
        piece: Operand,
        cells: ir.Expr,
        amount: ir.Expr,
        onto: tuple[ir.Expr, bool] | None,
        checked: bool,
    ) -> None:
        """Takes `amount` from each cell, first from the kind that is named first.

        `onto` is the cell that receives them, and whether they are known to come from one cell.
        """
        out, context, parts = self.out, self.context, self.held(piece.pieces())
        if checked:
            self.require_enough(piece, parts, cells, amount)
        if len(parts) == 1:
            out.block += pieces.remove(parts[0].layer, cells, amount, context)
            if onto:
                places = build.ONE if onto[1] else build.count(cells)
                self.add(parts[0], onto[0], build.arithmetic("*", places, amount))
            return
        once = replace(self, out=Emitter(context))
        left, taken = cells, []
        for part in parts:
            here = once.out.hold(build.intersection(left, part.cells))
            once.out.block += pieces.remove(part.layer, here, build.ONE, context)
            left = build.difference(left, here)
            taken.append(build.some(here) if onto and onto[1] else build.count(here))
        if onto:
            for part, moved in zip(parts, taken, strict=True):
                once.add(part, onto[0], moved)
        most = sum(part.layer.capacity for part in parts)
        out.block += pieces.repeat(amount, most, tuple(once.out.block), context)

    def require_enough(
        self, piece: Operand, parts: list[Part], cells: ir.Expr, amount: ir.Expr
    ) -> None:
        name = literal(piece.span)
        if amount == build.ONE:
            lacking = build.difference(cells, Pieces(tuple(parts)).expr)
            message = f"there is no `{name}` on {{0}}"
            fault = ir.Fault(MISSING_PIECE, self.span, message, None, (("cells", lacking),))
            self.out.require(build.negate(build.some(lacking)), fault)
            return
        cell, loop = pieces.each_cell(cells, self.context)
        here = (part.on(build.single(cell)) for part in parts)
        height = pieces.count_pieces(Pieces(tuple(here)), self.context)
        fault = ir.Fault(
            MISSING_PIECE,
            self.span,
            f"this takes {{0}} of `{name}` from {{1}}, which has {{2}}",
            details=(("number", amount), ("cell", cell), ("number", height)),
        )
        enough = build.require(build.compare("<=", amount, height), fault)
        self.out.block += (ir.For(loop, cells, enough),) if loop else enough
