"""One reading of a text, from which an editor's questions are answered."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rulerun.assist.completion import Completions, complete
from rulerun.assist.cursor import Cursor, cursor_at
from rulerun.assist.outline import Symbol, outline
from rulerun.diagnostics import Diagnostic, Label, RuleError, Source, Span
from rulerun.diagnostics.record import moved
from rulerun.drawing.look import check_look
from rulerun.play import Game, internal
from rulerun.resolve.builtins import BUILTINS
from rulerun.source import Document, parse
from rulerun.source.decoding import ODD_SPACE


@dataclass(frozen=True)
class Hover:
    span: Span
    title: str
    about: str


@dataclass(frozen=True)
class Analysis:
    """Offsets count characters of the text, whose line ends are `\\n`.

    `document` is None while the text cannot be read; names then come from an earlier reading.
    `game` has the default settings, and is None if they do not compile.
    """

    source: Source
    document: Document | None
    game: Game | None
    diagnostics: tuple[Diagnostic, ...]
    declared: tuple[Symbol, ...]
    _resolved: dict[int, Span | None]  # by a use's offset: where the compiler found its meaning

    def complete(self, offset: int) -> Completions:
        return complete(cursor_at(self.source.text, offset), self.declared)

    def hover(self, offset: int) -> Hover | None:
        cursor = cursor_at(self.source.text, offset)
        span = Span(self.source, cursor.start, cursor.end)
        if not cursor.word or cursor.in_prose:
            return None
        if name := self._declared(cursor):
            return Hover(span, f"{name.kind} {name.detail or name.name}", name.about)
        if cursor.on_key:
            about = cursor.schema.child(cursor.word).description
            return Hover(span, cursor.word, about) if about else None
        if cursor.schema.format == "rule" and (builtin := BUILTINS.get(cursor.word)):
            return Hover(span, builtin.signature, f"{builtin.about} Example: `{builtin.example}`")
        return None

    def definition(self, offset: int) -> Span | None:
        """Where the name at `offset` is declared; on `extends`, the start of the parent."""
        if self.document is None:
            return None
        cursor = cursor_at(self.source.text, offset)
        if cursor.path == ("extends",) and len(self.document.sources) > 1:
            return Span(self.document.sources[1], 0, 0)
        name = self._declared(cursor)
        return self._resolved.get(cursor.start) or (name.span if name else None)

    def _declared(self, cursor: Cursor) -> Symbol | None:
        if cursor.in_prose or cursor.schema.format in ("text", "drawing"):
            return None
        if cursor.on_key and cursor.word in cursor.schema.keys:
            return None
        named = [name for name in self.declared if name.name == cursor.word]
        here = Span(self.source, cursor.start, cursor.end)
        target = self._resolved.get(cursor.start, here)
        if target is None:  # the compiler took it for a built-in
            return None
        for name in named:
            if (name.span.source.name, name.span.start) == (target.source.name, target.start):
                return name
        visible = [name for name in named if cursor.path[: len(name.scope)] == name.scope]
        return max(visible, key=lambda name: len(name.scope), default=None)


def analyse(
    text: str,
    name: str,
    folder: Path | None = None,
    *,
    previous: Analysis | None = None,
    document: Document | None = None,
) -> Analysis:
    """Read and compile `text` with its default options. Wrong rules raise nothing.

    `document` saves reading it again, if the caller has already done so.
    """
    source = Source(name, ODD_SPACE.sub(" ", text))
    found: list[Diagnostic] = []
    names = previous.declared if previous else ()
    resolved: dict[int, Span | None] = {}
    game = None
    try:
        document = document or parse(text, name, folder)
        found += document.warnings
        names = tuple(outline(document.root))
        game = Game(document)
        compiled = internal.compiled(game)
        own = document.sources[0]
        resolved = {
            use.span.start: use.definition
            for use in compiled.resolved.references
            if use.span.source is own
        }
        found += [*compiled.warnings, *check_look(document.root, compiled.program)]
        found += internal.notation_problems(game)
    except RuleError as error:
        found += error.diagnostics
    return Analysis(source, document, game, in_own_file(found, source), names, resolved)


def in_own_file(diagnostics: Iterable[Diagnostic], source: Source) -> tuple[Diagnostic, ...]:
    """The diagnostics, with those in a parent moved to a label here, or to the `extends` line."""
    start, end = 0, 0
    for line in source.text.split("\n"):
        if line.lstrip(" \"'").startswith("extends"):
            end = start + len(line)
            break
        start += len(line) + 1
    link = Span(source, start, end) if end else Span(source, 0, 0)
    return tuple(
        found
        if found.file == source.name
        else moved(
            found,
            next((x.span for x in found.labels if x.span.source.name == source.name), link),
            (Label(found.span, found.message), *found.labels),
        )
        for found in diagnostics
    )
