"""Rule text in, and trees out as bracketed text that a test can spell."""

import dataclasses

import pytest

from rulerun import syntax
from rulerun.diagnostics import RuleError, Source, Span
from rulerun.source import Scalar
from rulerun.syntax import tree


def scalar(text):
    return Scalar(text, text, Span(Source("rule", text), 0, len(text)), range(len(text) + 1))


def parsed(kind, text):
    return getattr(syntax, kind)(scalar(text))


def errors(kind, text):
    with pytest.raises(RuleError) as caught:
        parsed(kind, text)
    return caught.value.diagnostics


def bracketed(node):
    match node:
        case tree.Name():
            return f"{node.namespace}:{node.text}" if node.namespace else node.text
        case tree.Number():
            return str(node.value)
        case tree.Binary():
            return f"({bracketed(node.left)} {node.operator} {bracketed(node.right)})"
        case tree.Unary():
            return f"({node.operator} {bracketed(node.operand)})"
        case tuple():
            return f"[{' '.join(map(bracketed, node))}]"
        case None:
            return "_"
        case str() | bool():
            return str(node)
    fields = (bracketed(getattr(node, field.name)) for field in dataclasses.fields(node)[1:])
    return f"{type(node).__name__}({' '.join(fields)})"
