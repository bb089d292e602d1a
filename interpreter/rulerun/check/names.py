"""Finds what a name stands for, among the several namespaces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from rulerun import syntax
from rulerun.check import entries
from rulerun.check.builtins import BUILTINS, Builtin
from rulerun.check.context import (
    Binding,
    Context,
    Declared,
    Definition,
    Reference,
    Scope,
    Want,
    already_reported,
)
from rulerun.check.options import Option
from rulerun.diagnostics import Code, Label, RuleError, closest
from rulerun.source.nodes import Node
from rulerun.syntax import tree

UNKNOWN_NAME = Code(
    "unknown-name",
    "Nothing that a rule can use here has this name. It may be misspelt, or not declared yet.",
)

_FIXED_WORDS = frozenset({"true", "false", "me", "I", "it", "nowhere", "nobody"})

_HABITS = {
    "we": "write `my team`",
    "you": "rules speak as the player whose turn it is: `me`, `I` and `my`",
    "up": "write `north`, or `forward` for the way that a player faces",
    "down": "write `south`, or `backward` for the way that a player faces",
    "none": "write `nowhere` for no cell, `nobody` for no player, or test a set with `no`",
    "everyone": "write `players`",
}


@dataclass(frozen=True)
class Player:
    seat: int


@dataclass(frozen=True)
class Remembered:
    """A roll or choice of an earlier phase."""

    definition: Definition


@dataclass(frozen=True)
class CellName:
    name: str


Meaning: TypeAlias = Binding | Declared | Remembered | Option | Builtin | Player | CellName


def claim(name: tree.Name, kind: str, context: Context) -> None:
    """Refuses a new name that would hide a declared one or a word of the language."""
    if name.text in syntax.RESERVED or name.text in _FIXED_WORDS:
        raise entries.BAD_NAME.error(
            name.span,
            f"`{name.text}` is a word of the rule language, so it cannot name this {kind}",
            "choose another name",
        )
    if earlier := context.declared.get(name.text):
        raise entries.DUPLICATE_NAME.error(
            name.span,
            f"`{name.text}` is already the name of {_with_article(earlier.definition.kind)}",
            f"give this {kind} another name",
            (Label(earlier.definition.span, "first named here"),),
        )


def _with_article(kind: str) -> str:
    return "a set of dice" if kind == "dice" else f"a {kind}"


def declare_name(
    name: tree.Name, kind: str, node: Node, context: Context, parameters: tuple[tree.Name, ...] = ()
) -> None:
    claim(name, kind, context)
    earlier: set[str] = set()
    for parameter in parameters:
        if parameter.text in earlier:
            message = f"`{name.text}` already has a parameter called `{parameter.text}`"
            raise entries.DUPLICATE_NAME.error(parameter.span, message)
        earlier.add(parameter.text)
    about = entries.text_at(node, "about") if kind in ("piece", "variable", "dice") else ""
    definition = context.define(name.text, kind, name.span, about)
    context.declared[name.text] = Declared(definition, node, parameters)


def resolve(name: tree.Name, scope: Scope, want: Want = None, plain: bool = True) -> Meaning:
    """`want` settles a word that two namespaces share. A name that is called, or that has an
    owner, is not `plain`: it is never a choice, a player or a cell."""
    context = scope.context
    meanings = list(_meanings(name, scope, plain))
    may_be_cell = plain and name.namespace is None and (want == "cell" or not meanings)
    if may_be_cell and name.text in context.game.geometry().board.by_name:
        meanings.append(CellName(name.text))
    if not meanings:
        raise _unknown(name, scope, plain)
    found = meanings[0]
    if _gives_way(found, want):
        found = next((meaning for meaning in meanings if _suits(meaning, want)), found)
    _record(name, found, context)
    return found


def _gives_way(meaning: Meaning, want: Want) -> bool:
    """Whether it is certain not to be what is wanted, unless it is the only thing of that name."""
    if isinstance(meaning, Declared):
        return meaning.definition.kind == "piece" and want in ("player", "number")
    return not isinstance(meaning, Binding | Remembered)


def _meanings(name: tree.Name, scope: Scope, plain: bool) -> Iterator[Meaning]:
    context, text = scope.context, name.text
    if name.namespace is None:
        if plain and (binding := scope.names.get(text) or scope.choices.get(text)):
            yield binding
        if text in context.declared:
            yield context.declared[text]
        if plain and text in context.chosen:
            yield Remembered(context.chosen[text])
        if text in _FIXED_WORDS:
            yield BUILTINS[text]
    option = context.rules.options.get(text) if name.namespace != "player" else None
    if option and (plain or isinstance(option.default, tuple) or text not in BUILTINS):
        yield option
    if plain and name.namespace is None and context.game.names_a_cell(text):
        yield CellName(text)
    builtin = BUILTINS.get(text) if name.namespace is None else None
    is_player = plain and name.namespace != "option" and text in context.rules.player_names
    if builtin and not (is_player and builtin.required):
        yield builtin
    if is_player:
        yield Player(context.rules.player_names.index(text))


def _suits(meaning: Meaning, want: Want) -> bool:
    match want:
        case "player":
            return isinstance(meaning, Player)
        case "direction":
            return isinstance(meaning, Builtin) and meaning.topic == "Directions"
        case "number":
            return isinstance(meaning, Option)
        case "cell":
            is_bare = isinstance(meaning, Builtin) and not meaning.required
            return is_bare or isinstance(meaning, CellName)
    return False


def _record(name: tree.Name, meaning: Meaning, context: Context) -> None:
    match meaning:
        case Binding() | Declared() | Remembered():
            context.refer(name.span, meaning.definition)
        case Option():
            context.refer(name.span, context.definitions[meaning.span])
        case Player(seat):
            context.refer(name.span, context.definitions[context.rules.players.spans[seat]])
        case Builtin():
            about = f"{meaning.signature}: {meaning.about}"
            context.references[name.span] = Reference(name.span, name.text, "builtin", None, about)
        case CellName():
            context.references[name.span] = Reference(name.span, name.text, "cell", None)


def _unknown(name: tree.Name, scope: Scope, plain: bool) -> RuleError:
    context, text = scope.context, name.text
    if text in context.unreadable:
        return already_reported()
    kinds = (
        dict.fromkeys(context.rules.player_names, "player") if name.namespace != "option" else {}
    )
    if name.namespace != "player":
        kinds |= dict.fromkeys(context.rules.options, "option")
    if name.namespace is None:
        cells = context.game.geometry().board.cells
        kinds |= {cell.name: "store" for cell in cells if cell.is_store}
        kinds |= dict.fromkeys(BUILTINS, "built-in") | dict.fromkeys(context.chosen, "choice")
        kinds |= {word: each.definition.kind for word, each in context.declared.items()}
        kinds |= dict.fromkeys(scope.names, "name")
        if text in kinds and not plain:
            message = f"the {kinds[text]} `{text}` stands alone: it has no owner or arguments"
            hint = "to choose a kind of piece, give each kind an action" * (text in context.chosen)
            return UNKNOWN_NAME.error(name.span, message, hint or None)
        if cells and re.fullmatch(r"[a-z]{1,2}[0-9]+", text):
            ends = [cell.name for cell in cells if not cell.is_store]
            hint = f"its cells go from `{ends[0]}` to `{ends[-1]}`"
            return UNKNOWN_NAME.error(name.span, f"the board has no cell `{text}`", hint)
    if text in _HABITS and name.namespace is None:
        return UNKNOWN_NAME.error(name.span, f"nothing is called `{text}`", _HABITS[text])
    what = f"no {name.namespace}" if name.namespace else "nothing"
    return UNKNOWN_NAME.error(name.span, f"{what} is called `{text}`", _suggestion(text, kinds))


def _suggestion(text: str, kinds: dict[str, str]) -> str | None:
    near = closest(text, kinds)
    return f"did you mean the {kinds[near]} `{near}`?" if near else None


def by_player(node: Node, seat: int, context: Context, what: str) -> Node:
    """A player's entry in a mapping by player; a team-mate's serves if they have none."""
    names, sides = context.rules.player_names, context.rules.players.sides
    listed = {}
    for key, value in entries.pairs(node):
        if key.text not in names:
            hint = _suggestion(key.text, dict.fromkeys(names, "player"))
            raise UNKNOWN_NAME.error(key.span, f"no player is called `{key.text}`", hint)
        listed[names.index(key.text)] = value
    for candidate in seat, *listed:
        if candidate in listed and sides[candidate] == sides[seat]:
            return listed[candidate]
    message = f"{what} says nothing for `{names[seat]}`"
    raise entries.BAD_VALUE.error(node.span, message, "give every player, or team, an entry")
