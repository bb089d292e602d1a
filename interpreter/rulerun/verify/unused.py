"""Names that a file gives and then never uses."""

from collections import defaultdict
from collections.abc import Iterator

from rulerun.diagnostics import Code, Diagnostic, Span, closest
from rulerun.play import Game

UNUSED = Code(
    "unused-name",
    "No rule uses this option, piece, variable, term, table, region or set of dice. Perhaps a "
    "rule is missing, or uses another name by mistake. What a variant inherits is not "
    "reported.",
    "warning",
)

_KINDS = ("option", "piece", "variable", "term", "table", "dice", "region")


class Uses:
    """The names that one file gives, and those that its rules use under any settings."""

    def __init__(self, game: Game) -> None:
        self._own = game._document.sources[0]
        self._defined: dict[Span, tuple[str, str]] = {}  # the kind and the name
        self._used: set[Span | None] = set()
        self.add(game)

    def add(self, game: Game) -> None:
        self._defined |= {each.span: (each.kind, each.name) for each in game._compiled.definitions}
        self._used.update(each.definition for each in game._compiled.references)

    def unused(self, *, only_misspelt: bool = False) -> Iterator[Diagnostic]:
        inherited = defaultdict(list)
        for span, (kind, name) in self._defined.items():
            if span.source != self._own:
                inherited[kind].append(name)
        for span, (kind, name) in self._defined.items():
            if kind in _KINDS and span not in self._used and span.source == self._own:
                message = f"no rule uses the {kind} `{name}`"
                if near := closest(name, inherited[kind]):
                    yield UNUSED.at(span, message, f"did you mean to change the parent's `{near}`?")
                elif not only_misspelt:
                    yield UNUSED.at(span, message, "use it, or remove it")
