"""Parses the rule language. Each function reads one value of a rule file, or raises `RuleError`.

The rules are compiled again for each number of players and each option, so trees are remembered.
"""

from functools import lru_cache
from typing import Any, cast

from rulerun.diagnostics import Diagnostic, RuleError
from rulerun.source.nodes import Scalar
from rulerun.syntax import tree
from rulerun.syntax.blocks import assemble
from rulerun.syntax.codes import SYNTAX
from rulerun.syntax.habits import FORMS_OF_VALUES
from rulerun.syntax.lines import Line, lines, whole
from rulerun.syntax.parsing import parse
from rulerun.syntax.words import KEYWORDS, RESERVED, is_name

__all__ = [
    "KEYWORDS",
    "RESERVED",
    "choices",
    "conditions",
    "destination",
    "expression",
    "expressions",
    "is_name",
    "must",
    "placements",
    "rolls",
    "signature",
    "statements",
]

_REMEMBERED = 2_048
_MOST_ERRORS = 20  # in one value: after so many, it is probably not rules at all


def expression(scalar: Scalar) -> tree.Expression:
    return cast(tree.Expression, _one(scalar, "value"))


def expressions(scalar: Scalar) -> tuple[tree.Expression, ...]:
    """With commas between them."""
    return tuple(_one(scalar, "values"))


def rolls(scalar: Scalar) -> tuple[tree.Choice, ...]:
    """One roll may go on over lines that are not indented, so a line must start as one does."""
    written = lines(scalar, hanging=True)
    if len(written) > 1 and all(line.words[1:2] in (["from"], [","]) for line in written):
        return tuple(roll for each in _several(scalar, "roll") for roll in each)
    return cast(tuple[tree.Choice, ...], _one(scalar, "roll"))


def must(scalar: Scalar) -> tuple[tree.Must]:
    return (_one(scalar, "must"),)


def destination(scalar: Scalar) -> tree.Block:
    """An action's `then`, as the statements that it stands for."""
    return (_one(scalar, "destination").node,)


def signature(scalar: Scalar) -> tree.Signature:
    return cast(tree.Signature, _one(scalar, "signature"))


def placements(scalar: Scalar) -> tuple[tree.Placement, ...]:
    return tuple(_one(scalar, "placements"))


def conditions(scalar: Scalar) -> tuple[tree.Condition, ...]:
    return _several(scalar, "condition")


def choices(scalar: Scalar) -> tuple[tree.Choice, ...]:
    return _several(scalar, "choice")


@lru_cache(_REMEMBERED)
def statements(scalar: Scalar) -> tree.Block:
    parsed, errors = _each(lines(scalar, hanging=False), "line")
    block = assemble(parsed, errors)
    if errors:
        raise RuleError(sorted(errors, key=lambda error: error.span.start)[:_MOST_ERRORS])
    return block


@lru_cache(_REMEMBERED)
def _one(scalar: Scalar, start: str) -> Any:
    line = whole(scalar)
    if not line.words:
        hint = FORMS_OF_VALUES.get(start, "write a name, a number or a rule")
        raise SYNTAX.error(scalar.span, "nothing is written here", hint)
    return parse(line, start)


@lru_cache(_REMEMBERED)
def _several(scalar: Scalar, start: str) -> tuple[Any, ...]:
    parsed, errors = _each(lines(scalar, hanging=True), start)
    if errors:
        raise RuleError(errors)
    return tuple(node for _, node in parsed)


def _each(written: list[Line], start: str) -> tuple[list[tuple[Line, Any]], list[Diagnostic]]:
    """Each line with what it parses to, or with None, and the errors."""
    parsed = []
    errors: list[Diagnostic] = []
    for line in written:
        try:
            parsed.append((line, parse(line, start)))
        except RuleError as error:
            errors += error.diagnostics
            if len(errors) >= _MOST_ERRORS:
                raise RuleError(errors) from None
            parsed.append((line, None))
    return parsed, errors
