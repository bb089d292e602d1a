"""Checks blocks of statements, and lowers them to the IR."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import assert_never

from rulerun.check import names, outcomes
from rulerun.check.assignment import assign
from rulerun.check.coercion import Operand
from rulerun.check.context import Scope
from rulerun.check.expressions import lower
from rulerun.check.handling import Emitter, Handler
from rulerun.check.values import (
    Cell,
    Cells,
    Members,
    Number,
    Numbers,
    Pieces,
    Truth,
    Value,
    only,
)
from rulerun.core import build, ir
from rulerun.core.program import Verdict
from rulerun.diagnostics import Code, RuleError, Span
from rulerun.syntax import tree

MISPLACED = Code(
    "misplaced-statement",
    "This statement cannot stand here. `setup` only arranges the position; `end` cannot say who "
    "plays next; and nothing runs after a statement that ends the turn or the game.",
)

Leave = Callable[[tree.GoTo | tree.EndTurn, Scope], ir.Block]


@dataclass(frozen=True)
class Exits:
    """How a block may be left. `endings` gives the number of each statement that ends the game."""

    place: str
    leave: Leave | None = None
    verdict: Verdict | None = None
    endings: dict[Span, int] | None = None


def always_leaves(block: tree.Block) -> bool:
    match block[-1:]:
        case (tree.GoTo() | tree.EndTurn() | tree.Outcome(),):
            return True
        case (tree.If(_, _, then, otherwise),):
            return always_leaves(then) and always_leaves(otherwise)
    return False


def lower_block(block: tree.Block, scope: Scope, exits: Exits) -> ir.Block:
    context, lowered = scope.context, list[ir.Stmt]()
    for index, statement in enumerate(block):
        if always_leaves(block[index - 1 : index]):
            hint = "move it above the line that ends the turn or the game"
            context.report(MISPLACED.error(statement.span, "this can never be reached", hint))
            break
        out, value = Emitter(context), None
        with context.recovering():
            context.spend(statement.span)
            with context.deeper(statement.span):
                value = _lower(statement, scope, exits, out)
            context.spend(statement.span, len(out.block))
            lowered += out.block
        if isinstance(statement, tree.Let):
            scope = scope.naming(statement.name, "name", value)
    return reachable(tuple(lowered))


def reachable(block: ir.Block) -> ir.Block:
    """Without what follows an exit, which folding a condition can leave behind."""
    ends = (i for i, statement in enumerate(block) if isinstance(statement, ir.Goto | ir.Finish))
    return block[: next(ends, len(block)) + 1]


def _lower(node: tree.Statement, scope: Scope, exits: Exits, out: Emitter) -> Value | None:
    handler = Handler(scope, node.span, out)
    match node:
        case tree.Put():
            handler.put(node)
        case tree.Take():
            handler.take(node)
        case tree.Move():
            handler.move(node)
        case tree.Replace():
            handler.swap(node)
        case tree.Assign():
            assign(node, scope, out)
        case tree.Let(_, name, value):
            names.claim(name, "value", scope.context)
            return _held(lower(value, scope).value, out)
        case tree.If(_, condition, then, otherwise):
            test: ir.Expr = build.TRUE
            with scope.context.recovering():
                test = lower(condition, scope).truth()
            arms = lower_block(then, scope, exits), lower_block(otherwise, scope, exits)
            out.block += build.branch(test, *arms)
        case tree.For():
            _loop(node, scope, exits, out)
        case tree.Eliminate():
            if not scope.context.out or exits.verdict is None:
                raise _misplaced(node, exits)
            outcomes.eliminate(node, scope, out)
        case tree.GoTo() | tree.EndTurn():
            if exits.leave is None:
                raise _misplaced(node, exits)
            out.block += exits.leave(node, scope)
        case tree.Outcome():
            if exits.verdict is None or exits.endings is None:
                raise _misplaced(node, exits)
            outcomes.finish(node, scope, exits.verdict, exits.endings[node.span], out)
        case _:
            assert_never(node)
    return None


def _misplaced(node: tree.Statement, exits: Exits) -> RuleError:
    message = f"`{node.span.text}` cannot be used in {exits.place}"
    return MISPLACED.error(node.span, message, "it belongs in an action's `do`, or in `stuck`")


def _held(value: Value, out: Emitter) -> Value:
    """The value as it is now. Pieces become the cells that they are on."""
    match value:
        case Number() | Truth() | Cell() | Cells():
            return replace(value, expr=out.hold(value.expr))
        case Pieces():
            return Cells(out.hold(value.expr))
        case Members():
            return out.hold_members(value)
        case Numbers(runs):
            return Numbers(tuple((out.hold(low), out.hold(high)) for low, high in runs))
    return value


def domain_of(operand: Operand, what: str) -> ir.Domain:
    """The numbers or cells that a loop or a choice runs over."""
    if isinstance(operand.value, Numbers):
        return operand.value.hull
    if isinstance(operand.value, Cell | Cells | Pieces):
        return operand.cells()
    hint = f"`1..{operand.text}` is a range" if isinstance(operand.value, Number) else None
    raise operand.mismatch(f"a set or a range to {what}", hint)


def _loop(node: tree.For, scope: Scope, exits: Exits, out: Emitter) -> None:
    context = scope.context

    def body(value: Value | None) -> ir.Block:
        return lower_block(node.body, scope.naming(node.name, "name", value), exits)

    try:
        names.claim(node.name, "loop", context)
        among = lower(node.domain, scope)
        if not isinstance(among.value, Members):
            domain = domain_of(among, "go through")
    except RuleError:
        body(None)
        raise
    if isinstance(among.value, Cell | Cells | Pieces):
        each = context.local_over(domain)
        out.block.append(ir.For(each, domain, body(Cell(each))))
    elif isinstance(members := _held(among.value, out), Numbers):
        each = context.local_over(members.hull)
        kept = build.branch(members.keeps(each), body(Number(each)))
        out.block.append(ir.For(each, members.hull, kept))
    elif isinstance(members, Members):
        for member, condition in members.when.items():
            out.block += build.branch(condition, body(only(members.sort, member)))
