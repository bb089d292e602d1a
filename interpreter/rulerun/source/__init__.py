"""From a file's bytes to a merged, valid document in which every character knows its place."""

from rulerun.source.document import Document, parse, parse_resolved, read
from rulerun.source.nodes import Mapping, Node, Scalar, Sequence

__all__ = ["Document", "Mapping", "Node", "Scalar", "Sequence", "parse", "parse_resolved", "read"]
