"""Names that a file gives and then never uses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rulerun.diagnostics import Code, Diagnostic, closest
from rulerun.play import Game

UNUSED = Code(
    "unused-name",
    "No rule uses this option, piece, variable, term, table, region or set of dice. Perhaps a "
    "rule is missing, or uses another name by mistake. What a variant inherits is not "
    "reported.",
    "warning",
)

_KINDS = ("option", "piece", "variable", "term", "table", "dice", "region")


def unused_names(games: Sequence[Game], *, only_misspelt: bool = False) -> Iterator[Diagnostic]:
    """Those that no rule uses under any of the settings."""
    document = games[0]._document
    used = {each.definition for game in games for each in game._compiled.references}
    defined = {each.span: each for game in games for each in game._compiled.definitions}
    inherited = defaultdict(list)
    for span, definition in defined.items():
        if span.source != document.sources[0]:
            inherited[definition.kind].append(definition.name)
    for span, definition in defined.items():
        if definition.kind in _KINDS and span not in used and span.source == document.sources[0]:
            message = f"no rule uses the {definition.kind} `{definition.name}`"
            near = closest(definition.name, inherited[definition.kind])
            if near:
                yield UNUSED.at(span, message, f"did you mean to change the parent's `{near}`?")
            elif not only_misspelt:
                yield UNUSED.at(span, message, "use it, or remove it")
