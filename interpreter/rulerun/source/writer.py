"""Nodes written out again as a rule file."""

import yaml

from rulerun.source.nodes import Mapping, Node, Scalar, Sequence
from rulerun.source.scalars import core_value

_TAG = "tag:yaml.org,2002:str"


class _Dumper(yaml.SafeDumper):
    """Leaves types to `_node`, which knows YAML 1.2's, so that no tag is ever written."""

    def resolve(self, kind: object, value: object, implicit: object) -> str:
        return _TAG

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def write(root: Mapping) -> str:
    """Text that reads back as the same keys and values. Comments are not kept."""
    text: str = yaml.serialize(_node(root), Dumper=_Dumper, allow_unicode=True, width=10**9)
    return text


def _node(node: Node) -> yaml.Node:
    match node:
        case Mapping():
            pairs = [(_key(node.keys[key]), _node(value)) for key, value in node.entries.items()]
            return yaml.MappingNode(_TAG, pairs, flow_style=not pairs)
        case Sequence():
            short = all(isinstance(item, Scalar) and item.text.isalnum() for item in node.items)
            return yaml.SequenceNode(_TAG, [_node(item) for item in node.items], flow_style=short)
        case Scalar(value=None):
            return yaml.ScalarNode(_TAG, "null")
        case Scalar(value=str(text)):
            style = "|" if "\n" in text else None
            if core_value(text) != text or (node.style and not text[:1].isalnum() and not style):
                style = "'"
            return yaml.ScalarNode(_TAG, text, style='"' if _altered_by_reading(text) else style)
        case Scalar():
            return yaml.ScalarNode(_TAG, node.text)


def _key(key: Scalar) -> yaml.Node:
    needs_quotes = key.style and not key.text[:1].isalnum()  # curly ones would be refused bare
    return yaml.ScalarNode(_TAG, key.text, style="'" if needs_quotes else None)


def _altered_by_reading(text: str) -> bool:
    """Blocks lose their trailing spaces and blank lines."""
    return " \n" in text or text.endswith("\n\n")
