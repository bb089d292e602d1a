"""A game's `notation:` section, compiled. Nothing in it can stop a game from loading."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from string import ascii_letters
from typing import TypeAlias

from rulerun import limits, syntax
from rulerun.compiler import Compiled
from rulerun.core import ir
from rulerun.core.board import Board
from rulerun.core.facts import bounds, facts, subexpressions
from rulerun.core.program import Action, Position, RawMove, Stage
from rulerun.diagnostics import Diagnostic, RuleError, Span, counted, did_you_mean, past_limit
from rulerun.engine.reference import Reference
from rulerun.lower import Operand, values
from rulerun.play.notation import plain_names
from rulerun.play.transcripts import patterns
from rulerun.play.transcripts.patterns import Digits, Hole, Optional, Part, Pattern, Value, Words
from rulerun.play.transcripts.tags import Tag, read_tag
from rulerun.play.transcripts.templates import BAD_NOTATION, Template, excerpt, parse_template
from rulerun.resolve import types
from rulerun.resolve.entries import field, pairs, scalar, scalar_at, scalars, text_at
from rulerun.source.nodes import Mapping, Node, Scalar

_AS_LETTER = re.compile(r"\sas\s+letter\s*$")
_WORD = re.compile(r"[^\s,;{]+")
_KEPT = 4_096  # values of one hole

# A sign for the end of a turn, and its test in the position after it. None stands for a win.
Mark: TypeAlias = tuple[str, Value | None]


def cell_names(root: Mapping, board: Board) -> dict[int, str]:
    """What `notation: cells:` calls each cell, by its bit. Nothing if it does not fit the board."""
    try:
        return _drawn_names(scalar_at(field(root, "notation"), "cells"), board)
    except RuleError:
        return {}


def _drawn_names(drawing: Scalar | None, board: Board) -> dict[int, str]:
    if drawing is None:
        return {}
    fields = sorted(board.fields, key=lambda cell: (-cell.y, cell.x))
    rows = [list(row) for _, row in groupby(fields, key=lambda cell: cell.y)]
    lines = [line for line in re.finditer(r".+", drawing.text) if line[0].strip()]
    if len(lines) != len(rows):
        message = f"this has {counted(len(lines), 'row')}, but the board has {len(rows)}"
        raise BAD_NOTATION.error(drawing.span, message)
    bits: dict[str, int] = {}
    for line, row in zip(lines, rows, strict=True):
        if len(names := line[0].split()) != len(row):
            message = f"this row has {counted(len(names), 'cell')}, but the board's has {len(row)}"
            hint = "put spaces between the names, and `.` for a cell that has none"
            raise BAD_NOTATION.error(drawing.part(*line.span()), message, hint)
        for name, cell in zip(names, row, strict=True):
            if name != "." and bits.setdefault(name, cell.bit) != cell.bit:
                message = f"another cell is called `{name}` already"
                raise BAD_NOTATION.error(drawing.part(*line.span()), message)
    return {bit: name for name, bit in bits.items()}


def _has_spaces(part: Pattern | Part) -> bool:
    if isinstance(part, Pattern | Optional):
        return any(map(_has_spaces, part.parts))
    return isinstance(part, str) and " " in part


class Notation:
    """`declared`, `usual`, `unwritten` and `marks` have an item for each stage.

    A wrong entry is left out, and is among the `problems` unless it was inherited.
    """

    def __init__(self, root: Mapping, compiled: Compiled, engine: Reference) -> None:
        self._compiled, self._engine, self._own = compiled, engine, root.span.source
        self.problems: list[Diagnostic] = []
        section, stages = field(root, "notation"), compiled.program.stages
        self.layout = text_at(section, "layout", "pgn")

        plain, own = plain_names(compiled.program), self._names(section)
        self._words = {
            sort: Words([*own.get(sort, {}).items(), *names.items()])
            for sort, names in plain.items()
        }
        either = {
            sort: Words([*names.items(), *own.get(sort, {}).items()])
            for sort, names in plain.items()
        }
        self.usual = [
            [
                pattern
                for number, action in enumerate(stage.actions)
                for pattern in patterns.usual_patterns(number, action, either)
            ]
            for stage in stages
        ]
        moves, unwritten = field(section, "moves"), scalars(field(section, "unwritten"))
        for name in [*(key for key, _ in pairs(moves)), *unwritten]:
            with self._checking(name):
                self._check_action(name)
        self.declared = [list(self._patterns(stage, moves)) for stage in stages]
        self.has_spaces = any(map(_has_spaces, (p for each in self.declared for p in each)))
        silent = {name.text for name in unwritten}
        self.unwritten = [
            {number for number, action in enumerate(stage.actions) if action.name in silent}
            for stage in stages
        ]
        self.marks = [list(self._marks(stage, field(section, "marks"))) for stage in stages]
        self.tags: list[Tag] = []
        for key, node in pairs(field(section, "tags")):
            with self._checking(node):
                default = text_at(field(section, "defaults"), key.text)
                self.tags.append(read_tag(key, scalar(node), default, compiled.resolved.rules))
        for key, node in pairs(field(section, "defaults")):
            with self._checking(node):
                if not field(field(section, "tags"), key.text):
                    raise BAD_NOTATION.error(key.span, f"`{key.text}` is not among the `tags`")

    @contextmanager
    def _checking(self, entry: Node) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            if entry.span.source is self._own:
                self.problems += [each for each in error.diagnostics if each not in self.problems]

    def _names(self, section: Node | None) -> dict[ir.Sort, dict[str, int]]:
        program, own = self._compiled.program, dict[ir.Sort, dict[str, int]]()
        if drawing := scalar_at(section, "cells"):
            with self._checking(drawing):
                drawn = _drawn_names(drawing, program.board)
                own["cell"] = {name: bit for bit, name in drawn.items()}
        plain = plain_names(program)
        for key, node in pairs(field(section, "names")):
            with self._checking(node):
                word = scalar(node).text
                if not (sorts := [sort for sort, names in plain.items() if key.text in names]):
                    message = f"no piece, player, direction or cell is called `{key.text}`"
                    known = (name for names in plain.values() for name in names)
                    raise BAD_NOTATION.error(key.span, message, did_you_mean(key.text, known))
                if not _WORD.fullmatch(word):
                    message = "a name is one word, with no comma, `;` or `{`"
                    raise BAD_NOTATION.error(node.span, message)
                for sort in sorts:
                    value = plain[sort][key.text]
                    if own.setdefault(sort, {}).setdefault(word, value) != value:
                        message = f"another {sort} is called `{word}` already"
                        raise BAD_NOTATION.error(node.span, message)
        return own

    def _check_action(self, name: Scalar) -> None:
        known = [
            each for phase in self._compiled.resolved.phases.values() for each in phase.actions
        ]
        if name.text not in known:
            message = f"no action is called `{name.text}`"
            raise BAD_NOTATION.error(name.span, message, did_you_mean(name.text, known))

    def _patterns(self, stage: Stage, moves: Node | None) -> Iterator[Pattern]:
        for number, action in enumerate(stage.actions):
            for count, written in enumerate(scalars(field(moves, action.name)), 1):
                with self._checking(written):
                    if count > limits.PATTERN.value:
                        raise past_limit(written.span, limits.PATTERN)
                    parts, condition = self._template(parse_template(written), stage, action)
                    yield Pattern(number, parts, condition, patterns.origin_of(action, parts))

    def _marks(self, stage: Stage, marks: Node | None) -> Iterator[Mark]:
        for sign, node in pairs(marks) if stage.player is not None else ():
            with self._checking(node):
                if not _WORD.fullmatch(sign.text):
                    message = "a mark is one word, with no comma, `;` or `{`"
                    raise BAD_NOTATION.error(sign.span, message)
                rule = scalar(node)
                yield sign.text, None if rule.text == "win" else self._test(rule, stage, None)

    def _template(
        self, template: Template, stage: Stage, action: Action
    ) -> tuple[tuple[Part, ...], Value | None]:
        parts: list[Part] = []
        for part in template.parts:
            if isinstance(part, Template):
                parts.append(Optional(*self._template(part, stage, action)))
            else:
                parts.append(part if isinstance(part, str) else self._hole(part, stage, action))
        condition = template.condition
        return tuple(parts), self._test(condition, stage, action) if condition else None

    def _hole(self, written: Scalar, stage: Stage, action: Action) -> Hole:
        words: Words | Digits
        if lettered := _AS_LETTER.search(written.text):
            written = excerpt(written, 0, lettered.start())
        operand = self._rule(written, stage, action)
        if lettered:
            low, high = bounds(expr := operand.number())
            words = Words((sign, n) for n, sign in enumerate(ascii_letters, 1) if low <= n <= high)
        elif isinstance(operand.value, values.Number):
            low, high = bounds(expr := operand.number())
            words = Digits(range(low, high + 1))
        elif isinstance(operand.value, values.Members):
            expr, words = operand.value.index, self._words[operand.value.sort]
        elif isinstance(operand.value, values.Cell | values.Cells | values.Pieces):
            chosen = [(choice.name, choice.sort) for choice in action.choices]
            typed = self._compiled.resolved.expression(syntax.expression(written), chosen)
            is_card = typed.type in (types.CARD, types.CARDS)
            expr, words = operand.cell(), self._words["card" if is_card else "cell"]
        else:
            raise operand.mismatch("a cell, a number, a card, a kind, a player or a direction")
        names = [choice.name for choice in action.choices]
        if written.text.strip() in names:
            return patterns.choice_hole(1 + names.index(written.text.strip()), words)
        cost = 2 if facts(expr).slots else 1
        return Hole(self._value(expr, written.span, action), words, cost=cost)

    def _test(self, written: Scalar, stage: Stage, action: Action | None) -> Value:
        return self._value(self._rule(written, stage, action).truth(), written.span, action)

    def _rule(self, written: Scalar, stage: Stage, action: Action | None) -> Operand:
        choices = action.choices if action else ()
        return self._compiled.expression(syntax.expression(written), stage.player, choices)

    def _value(self, expr: ir.Expr, span: Span, action: Action | None) -> Value:
        if any(isinstance(node, ir.Call) for node in subexpressions([expr])):
            raise BAD_NOTATION.error(span, "a rule of the notation cannot look ahead")
        code, evaluate = self._compiled.runnable(expr, span), self._engine.evaluate
        chosen = [choice.local for choice in action.choices] if action else []

        def value(position: Position, move: RawMove) -> int:
            return evaluate(code, position, span, dict(zip(chosen, move[1:], strict=False)))

        if facts(code).slots:
            return value
        fixed = lru_cache(_KEPT)(lambda move: value((), move))
        return lambda _, move: fixed(move)
