"""One use of a name: with or without arguments, and with or without an owner."""

from dataclasses import dataclass, replace
from typing import assert_never

from rulerun import limits
from rulerun.check import entries, names, operators
from rulerun.check.builtins import WRONG_ARGUMENTS, Builtin, Site
from rulerun.check.coercion import WRONG_TYPE, Operand
from rulerun.check.context import (
    CIRCULAR,
    NO_PLAYER,
    Binding,
    Declared,
    Lower,
    Scope,
    Want,
    already_reported,
)
from rulerun.check.options import Option
from rulerun.check.pieces import layers_of
from rulerun.check.values import (
    Cell,
    Cells,
    Members,
    Number,
    Part,
    Pieces,
    Table,
    Truth,
    Value,
    Word,
    of_sort,
)
from rulerun.check.variables import storage_of
from rulerun.core import build, ir
from rulerun.diagnostics import Label, RuleError, Span, closest, past_limit
from rulerun.source.nodes import Mapping, Node
from rulerun.syntax import expression, tree


@dataclass(frozen=True)
class Use:
    node: tree.Name | tree.Call
    span: Span
    scope: Scope
    lower: Lower
    want: Want

    @property
    def name(self) -> tree.Name:
        return self.node.function if isinstance(self.node, tree.Call) else self.node

    @property
    def arguments(self) -> tuple[tree.Expression, ...]:
        return self.node.arguments if isinstance(self.node, tree.Call) else ()

    def unowned(self) -> Value:
        if isinstance(self.node, tree.Call):
            return self._value(names.resolve(self.name, self.scope, plain=False))
        return self._value(names.resolve(self.name, self.scope, self.want))

    def owned_by(self, owner: Operand) -> Value:
        meaning = names.resolve(self.name, self.scope, plain=False)
        if isinstance(owner.value, Cell | Cells | Pieces) and self._belongs_to(meaning) == "cell":
            return self._value(meaning, cell=owner.cell())
        if self._belongs_to(meaning) is None:
            message = f"`{self.name.text}` has no owner"
            is_piece = isinstance(meaning, Declared) and meaning.definition.kind == "piece"
            hint = f"write just `{self.name.text}`" + ", or give it `owned: true`" * is_piece
            declared = self.scope.context.declared.items()
            owned = (name for name, each in declared if self._belongs_to(each) == "player")
            if not is_piece and (near := closest(self.name.text, owned)):
                hint = f"did you mean `{near}`?"
            raise WRONG_TYPE.error(self.span, message, hint)
        if self._belongs_to(meaning) == "cell":
            raise owner.mismatch("a cell")
        if isinstance(owner.value, Cell | Cells | Pieces):
            raise owner.mismatch("a player", f"for what is on a cell, write `{self.name.text} on`")
        players = owner.members("player")
        cases = [
            (condition, Operand(self._value(meaning, seat), self.span))
            for seat, condition in (players.when or {0: build.FALSE}).items()
        ]
        return operators.gather(cases, players.is_single or len(cases) == 1)

    def _belongs_to(self, meaning: names.Meaning) -> str | None:
        if isinstance(meaning, Builtin):
            return meaning.belongs_to
        if not isinstance(meaning, Declared):
            return None
        match meaning.definition.kind:
            case "piece":
                return "player" if entries.flag_at(meaning.node, "owned") else None
            case "variable":
                per = entries.text_at(meaning.node, "per", "game")
                return None if per == "game" else per
        return "player" if meaning.definition.kind == "term" else None

    def _value(
        self, meaning: names.Meaning, seat: int | None = None, cell: ir.Expr | None = None
    ) -> Value:
        """`seat` or `cell` is the owner, if one was written."""
        scope, context = self.scope, self.scope.context
        if cell is None and isinstance(scope.it, Cell):
            cell = scope.it.expr
        match meaning:
            case Builtin():
                whose = scope.subject if seat is None else seat
                site = Site(meaning, self.span, self.arguments, scope, self.lower, whose, cell)
                return meaning.apply(site)
            case Declared() if meaning.definition.kind == "term":
                return self._term(meaning, seat)
            case Declared():
                value = self._declared(meaning, seat, cell)
            case Binding(_, bound):
                if bound is None:
                    raise already_reported()
                value = bound
            case names.Remembered():
                value = context.game.remembered(self.name, scope.phase)
            case Option():
                value = self._option(meaning)
            case names.Player(number):
                seated = build.TRUE if number in context.seats else build.FALSE
                value = Members("player", {number: seated}, is_single=True)
            case names.CellName(name):
                value = Cell(ir.Const(context.game.geometry().board.by_name[name].bit))
            case _:
                assert_never(meaning)
        if not isinstance(self.node, tree.Call):
            return value
        if not isinstance(value, Table):
            raise WRONG_ARGUMENTS.error(self.span, f"`{self.name.text}` takes no arguments")
        if len(self.arguments) != 1:
            raise WRONG_ARGUMENTS.error(self.span, "a table is read with one number")
        key = self.lower(self.arguments[0], scope, "number").number()
        return Number(operators.read_table(value.entries, key))

    def _option(self, option: Option) -> Value:
        match self.scope.context.configuration.options[option.name]:
            case bool() as flag:
                return Truth(ir.Const(int(flag)))
            case int() as number:
                return Number(ir.Const(number))
            case str() as text:
                return Word(text, tuple(map(str, option.choices)))
            case numbers:
                return Table(dict(enumerate(numbers, 1)), is_list=True)

    def _declared(self, declared: Declared, seat: int | None, cell: ir.Expr | None) -> Value:
        context, definition = self.scope.context, declared.definition
        match definition.kind:
            case "piece":
                layers = layers_of(declared, context, self.lower)
                anywhere = ir.Cells(context.game.geometry().board.mask)
                owned = layers if seat is None else [layers[seat]]
                return Pieces(tuple(Part(layer, anywhere, seat is not None) for layer in owned))
            case "variable":
                return self._variable(declared, self.scope.subject if seat is None else seat, cell)
            case "region":
                mask = context.game.region(declared)
                cells = ir.Cells(mask)
                return Cell(build.lowest(cells)) if mask.bit_count() == 1 else Cells(cells)
            case "dice":
                return context.game.dice(declared)
        return context.once(definition, "a table", definition.span, lambda: _table(declared.node))

    def _variable(self, declared: Declared, seat: int | None, cell: ir.Expr | None) -> Value:
        context, name = self.scope.context, self.name.text
        storage = storage_of(declared, context, self.lower)
        if storage.per == "player" and seat is None:
            hint = f"write `my {name}`, or `{name} of` and a player"
            raise NO_PLAYER.error(self.span, f"every player has their own `{name}`", hint)
        variable = storage.copies[seat if storage.per == "player" and seat else 0]
        if not variable.per_cell:
            return of_sort(variable.sort, build.simplify(ir.Load(variable.slot)), context.seats)
        if variable.sort == "truth":
            marked = ir.Load(variable.slot)
            return Cells(marked) if cell is None else Truth(build.has(marked, cell))
        if cell is None:
            hint = f"write `{name} of` and a cell"
            raise WRONG_TYPE.error(self.span, f"every cell has its own `{name}`", hint)
        return Number(build.simplify(ir.Counter(variable.slot, cell)))

    def _term(self, term: Declared, owner: int | None) -> Value:
        scope, name = self.scope, term.definition.name
        if len(self.arguments) != len(term.parameters):
            shown = ", ".join(parameter.text for parameter in term.parameters)
            raise WRONG_ARGUMENTS.error(
                self.span,
                f"the term `{name}` is written `{name}({shown})`"
                if shown
                else f"the term `{name}` takes no arguments",
                labels=(Label(term.definition.span, "defined here"),),
            )
        if name in scope.terms:
            chain = " uses ".join(f"`{t}`" for t in (*scope.terms[scope.terms.index(name) :], name))
            raise CIRCULAR.error(term.definition.span, f"the term `{name}` uses itself", chain)
        if len(scope.terms) >= limits.TERM_DEPTH.value:
            raise past_limit(self.span, limits.TERM_DEPTH)
        me = next((seat for seat in (owner, scope.subject, scope.me) if seat is not None), None)
        inner = Scope(scope.context, me, scope.phase, scope.choices, terms=(*scope.terms, name))
        for parameter, argument in zip(term.parameters, self.arguments, strict=True):
            inner = inner.naming(parameter, "parameter", self.lower(argument, scope).value)
        body = term.node
        if isinstance(body, Mapping):
            body = names.by_player(body, inner.mover(self.span), scope.context, f"`{name}`")
        try:
            value = self.lower(expression(entries.scalar(body)), inner, self.want).value
        except RuleError as error:
            raise RuleError(
                replace(d, labels=(*d.labels, Label(self.span, f"`{name}` is used here")))
                if d.code == NO_PLAYER.name or (term.parameters and d.code == WRONG_TYPE.name)
                else d
                for d in error.diagnostics
            ) from None
        if owner is not None and isinstance(value, Pieces):
            mine = (p for p in value.parts if p.claimed or p.layer.owner in (owner, None))
            return Pieces(tuple(replace(part, claimed=True) for part in mine))
        return value


def _table(node: Node) -> Table:
    if isinstance(node, Mapping):
        table = {entries.integer(key): entries.integer(item) for key, item in entries.pairs(node)}
    else:
        table = dict(enumerate(map(entries.integer, entries.scalars(node)), 1))
    if table and max(table) - min(table) >= limits.TABLE.value:
        raise past_limit(node.span, limits.TABLE)
    return Table(table, is_list=not isinstance(node, Mapping))
