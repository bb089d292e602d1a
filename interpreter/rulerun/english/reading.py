"""Finds what there is to say of an expression under one setting of players and options."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from rulerun import limits
from rulerun.resolve import Configuration, typed, types
from rulerun.resolve.typed import Expression

_LONGEST_WRITTEN_OUT = 7  # nodes of a term; a longer one is named, and explained by itself

_OPERATIONS: dict[str, Callable[[Any, Any], int | bool]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv,
    "mod": operator.mod, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "is": operator.eq, "is not": operator.ne, "min": min, "max": max,
}  # fmt: skip


@dataclass(frozen=True)
class Context:
    """`names` say what bound names are called, or give the arguments of a term that is written out.

    `it` is the type of that, and `owner` whoever the thing in hand is said to belong to.
    """

    names: tuple[tuple[str, "str | Read"], ...] = ()
    it: types.Type | None = None
    owner: "Read | None" = None

    def calling(self, name: str, called: str) -> "Context":
        return replace(self, names=(*self.names, (name, called)))

    def meaning(self, name: str) -> "str | Read | None":
        return dict(self.names).get(name)


class Read(NamedTuple):
    """An expression where it stands."""

    node: Expression
    context: Context

    def part(self, node: Expression) -> "Read":
        return Read(node, replace(self.context, owner=None))


class Reader:
    """`worded` are the terms that the author explains, which are never written out."""

    def __init__(self, setting: Configuration, worded: frozenset[str]) -> None:
        self._setting, self._worded = setting, worded
        self._terms: dict[typed.Term, int | str | None] = {}

    def fixed(self, read: Read) -> int | str | None:
        """The number, truth or word that it is in every position, as far as that is plain."""
        node = read.node
        match node:
            case typed.Constant():
                return node.value
            case typed.Name(kind="option"):
                option = self._setting.options[node.text]
                return option if isinstance(option, int | str) else None
            case typed.Name(kind="bound"):
                given = read.context.meaning(node.text)
                return self.fixed(given) if isinstance(given, Read) else None
            case typed.TermUse(term=term) if not isinstance(term.bodies, tuple):
                if term not in self._terms:
                    self._terms[term] = self.fixed(Read(term.bodies, Context()))
                return self._terms[term]
            case typed.BuiltinUse():
                return self._fixed_builtin(node, read)
            case typed.Unary(operator="not" | "-"):
                if isinstance(held := self.fixed(read.part(node.operand)), int):
                    return not held if node.operator == "not" else -held
            case typed.Binary():
                return self._combined(node.operator, node.type, read, node.left, node.right)
            case typed.Conditional():
                if (test := self.fixed(read.part(node.condition))) is not None:
                    return self.fixed(read.part(node.chosen if test else node.otherwise))
        return None

    def _fixed_builtin(self, node: typed.BuiltinUse, read: Read) -> int | str | None:
        match node.builtin.name, node.arguments:
            case "true" | "false" as truth, _:
                return truth == "true"
            case "count", [typed.BuiltinUse(builtin=counted)] if counted.name == "players":
                return self._setting.players
            case "min" | "max" as which, [one, other]:
                return self._combined(which, node.type, read, one, other)
        return None

    def _combined(
        self, word: str, type: types.Type, read: Read, *sides: Expression
    ) -> int | bool | None:
        left, right = (self.fixed(read.part(side)) for side in sides)
        if word in ("and", "or") and type == types.TRUTH:
            deciding = word == "or"
            if deciding in (left, right):
                return deciding
            return None if None in (left, right) else not deciding
        if None in (left, right) or word not in _OPERATIONS:
            return None
        try:
            held = _OPERATIONS[word](left, right)
        except (TypeError, ZeroDivisionError):  # in a wrong rule that this setting never reaches
            return None
        return held if abs(held) <= limits.INTERMEDIATE.value else None

    def settled(self, read: Read) -> Read:
        """The same value, without what the setting decides, and with an owner in the context."""
        node, context = read
        match node:
            case typed.Name(kind="bound") if isinstance(given := context.meaning(node.text), Read):
                return self.settled(given)
            case typed.Owned():
                return self.settled(Read(node.thing, replace(context, owner=read.part(node.owner))))
            case typed.Conditional():
                if (test := self.fixed(read.part(node.condition))) is not None:
                    return self.settled(read.part(node.chosen if test else node.otherwise))
            case typed.Binary(operator="and" | "or", type=types.TRUTH):
                for side, other in (node.left, node.right), (node.right, node.left):
                    if self.fixed(read.part(side)) is (node.operator == "and"):
                        return self.settled(read.part(other))
            case typed.TermUse(term=term) if self._is_written_out(node, context):
                assert not isinstance(term.bodies, tuple)
                arguments = tuple(zip(term.parameters, map(read.part, node.arguments), strict=True))
                return self.settled(Read(term.bodies, Context(arguments)))
        return read

    def _is_written_out(self, use: typed.TermUse, context: Context) -> bool:
        """Another player's term keeps its name, because "you" in it would be that player."""
        term = use.term
        if isinstance(term.bodies, tuple) or term.name in self._worded or term.type == types.PIECES:
            return False
        owner = context.owner.node if context.owner else None
        is_mine = isinstance(owner, typed.Side) and owner.whose == "my"
        if not is_mine and (owner or context.it == types.PLAYER):
            return False
        nodes = list(typed.walk([term.bodies], into_terms=False))
        # With a term among its arguments, writing it out could double the text at each level.
        return len(nodes) <= _LONGEST_WRITTEN_OUT and not any(
            isinstance(each, typed.TermUse | typed.Each)
            for each in (*nodes, *typed.walk(use.arguments, into_terms=False))
        )
