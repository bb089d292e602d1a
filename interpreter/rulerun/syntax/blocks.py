"""Builds blocks of statements from the indentation of their lines."""

from dataclasses import dataclass, field, replace

from rulerun import limits
from rulerun.diagnostics import Diagnostic, RuleError, Span, past_limit
from rulerun.syntax import tree
from rulerun.syntax.builder import Else, Phrase
from rulerun.syntax.codes import INDENTATION, SYNTAX
from rulerun.syntax.lines import Line


@dataclass
class _Entry:
    """A line and those indented under it. `phrase` is None if the line is wrong."""

    line: Line
    phrase: Phrase | None
    under: list["_Entry"] = field(default_factory=list)


def assemble(parsed: list[tuple[Line, Phrase | None]], errors: list[Diagnostic]) -> tree.Block:
    """The block that the lines make. Mistakes of layout are added to `errors`."""
    top: list[_Entry] = []
    path: list[_Entry] = []
    for line, phrase in parsed:
        closed = None
        while path and line.indent <= path[-1].line.indent:
            closed = path.pop()
        siblings = path[-1].under if path else top
        if closed and line.indent not in (closed.line.indent, siblings[0].line.indent):
            message = "this line is not in line with any above it"
            hint = "indent it exactly as far as the statements that it belongs with"
            errors.append(INDENTATION.at(line.span, message, hint))
            phrase = None
        path.append(_Entry(line, phrase))
        siblings.append(path[-1])
        _within_limit(len(path), line.span)
    return _block(top, errors, 0)


def _within_limit(depth: int, span: Span) -> None:
    if depth > limits.RULE_DEPTH.value:
        raise past_limit(span, limits.RULE_DEPTH, "each `else if` counts as a level")


def _block(entries: list[_Entry], errors: list[Diagnostic], depth: int) -> tree.Block:
    chains: list[list[_Entry]] = []
    for entry in entries:
        if chains and entry.phrase and isinstance(entry.phrase.node, Else):
            chains[-1].append(entry)
        else:
            chains.append([entry])
    return tuple(each for chain in chains for each in _chain(chain, errors, depth))


def _chain(chain: list[_Entry], errors: list[Diagnostic], depth: int) -> tree.Block:
    """A statement with the `else` lines that follow it."""
    _within_limit(depth + len(chain), chain[-1].line.span)
    following: tree.Block = ()
    orphan: Span | None = None
    for place, entry in reversed(list(enumerate(chain))):
        body = _block(entry.under, errors, depth + place + 1)
        if entry.phrase is None:
            return ()
        try:
            block = _complete(entry, entry.phrase.node, body)
            following = _attach(block, following, orphan, entry) if orphan else block
        except RuleError as error:
            errors.extend(error.diagnostics)
        orphan = entry.phrase.span if isinstance(entry.phrase.node, Else) else None
    if orphan:
        errors.extend(_without_if(orphan).diagnostics)
    return following


def _complete(entry: _Entry, node: tree.Statement | Else | None, body: tree.Block) -> tree.Block:
    """Gives a header its indented lines. A bare `else` stands for just those."""
    if isinstance(node, Else):
        node = node.rest.node if node.rest else None
    match node:
        case Else():
            raise _without_if(node.span)
        case tree.If(then=()) | tree.For() | None if not entry.under:
            word = entry.line.words[0]
            hint = "put its statements on the next lines, indented further"
            if isinstance(node, tree.If):
                hint += ", or write `if ... then ...` on one line"
            raise INDENTATION.error(entry.line.span, f"this `{word}` has nothing to do", hint)
        case None:
            return body
        case tree.If(then=()):
            return (replace(node, then=body),)
        case tree.For():
            return (replace(node, body=body),)
    if entry.under:
        raise INDENTATION.error(
            entry.under[0].line.span,
            "this line is indented, but the line above it is a whole statement",
            "only the lines under an `if`, `else` or `for` with nothing after it are indented",
        )
    return (node,)


def _attach(block: tree.Block, otherwise: tree.Block, word: Span, entry: _Entry) -> tree.Block:
    words = entry.line.words
    if "if" not in words[:2] or not block or not isinstance(block[0], tree.If):
        raise _without_if(word)
    return (_with_else(block[0], otherwise, word),)


def _with_else(branch: tree.If, otherwise: tree.Block, word: Span) -> tree.If:
    match branch.otherwise:
        case ():
            return replace(branch, otherwise=otherwise)
        case (tree.If() as inner,):
            return replace(branch, otherwise=(_with_else(inner, otherwise, word),))
    raise _without_if(word)


def _without_if(word: Span) -> RuleError:
    hint = "an `else` comes straight after the statements of an `if`, and in line with that `if`"
    return SYNTAX.error(word, "this `else` has no `if`", hint)
