"""Names that a file gives and then never uses."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rulerun.diagnostics import Code, Diagnostic, closest
from rulerun.drawing.look import entry_at
from rulerun.resolve import Resolved
from rulerun.resolve.entries import scalars
from rulerun.source.nodes import Mapping

UNUSED = Code(
    "unused-name",
    "No rule uses this option, piece, variable, term, table, region or set of dice. Perhaps a "
    "rule is missing, or uses another name by mistake. What a variant inherits is not "
    "reported, nor a region that `look` shows.",
    "warning",
)

_KINDS = ("option", "piece", "variable", "term", "table", "dice", "region")


def unused_names(game: Resolved, *, only_misspelt: bool = False) -> Iterator[Diagnostic]:
    own, used = game.rules.root.span.source, {each.definition for each in game.references}
    drawn = entry_at(game.rules.root, "look", "regions")
    if isinstance(drawn, Mapping):
        used |= {d.span for d in game.definitions if d.kind == "region" and d.name in drawn.entries}
    for key in "require", "do":
        for text in scalars(entry_at(game.rules.root, "notation", "position", key)):
            words = set(re.findall(r"\w+", text.text))
            used |= {each.span for each in game.definitions if each.name in words}
    inherited = defaultdict(list)
    for each in game.definitions:
        if each.span.source != own:
            inherited[each.kind].append(each.name)
    for each in game.definitions:
        if each.kind in _KINDS and each.span not in used and each.span.source == own:
            message = f"no rule uses the {each.kind} `{each.name}`"
            if near := closest(each.name, inherited[each.kind]):
                yield UNUSED.at(
                    each.span, message, f"did you mean to change the parent's `{near}`?"
                )
            elif not only_misspelt:
                yield UNUSED.at(each.span, message, "use it, or remove it")
