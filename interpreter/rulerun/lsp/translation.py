"""Spans, diagnostics and completions in the protocol's terms."""

from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from rulerun.assist import Completions, Hover
from rulerun.diagnostics import Diagnostic, Source, Span, printable
from rulerun.diagnostics.formats import full_message

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "keyword": types.CompletionItemKind.Keyword,
    "built-in": types.CompletionItemKind.Function,
    "term": types.CompletionItemKind.Function,
    "game": types.CompletionItemKind.File,
    "piece": types.CompletionItemKind.Class,
    "player": types.CompletionItemKind.Constant,
    "option": types.CompletionItemKind.Constant,
    "phase": types.CompletionItemKind.Event,
    "action": types.CompletionItemKind.Method,
}


@dataclass(frozen=True)
class Translator:
    """For one open file. The client counts columns in the units of `codec`, UTF-16 as a rule."""

    uri: str
    source: Source
    codec: PositionCodec

    def offset(self, position: types.Position) -> int:
        lines = self.source.text.split("\n")
        if position.line >= len(lines):
            return len(self.source.text)
        offset, units = sum(len(line) + 1 for line in lines[: position.line]), 0
        for character in lines[position.line]:
            units += self.codec.client_num_units(character)
            if units > position.character:
                break
            offset += 1
        return offset

    def range(self, span: Span) -> types.Range:
        # The compiled copy has plain spaces, which are shorter in UTF-8 than some of the client's.
        source = self.source if span.source.name == self.source.name else span.source
        return types.Range(self._position(source, span.start), self._position(source, span.end))

    def _position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        before = source.text[offset - column + 1 : offset]
        return types.Position(line - 1, self.codec.client_num_units(before))

    def location(self, span: Span) -> types.Location:
        own = span.source.name == self.source.name
        uri = self.uri if own else Path(span.source.name).absolute().as_uri()
        return types.Location(uri, self.range(span))

    def diagnostic(self, found: Diagnostic) -> types.Diagnostic:
        return types.Diagnostic(
            range=self.range(found.span),
            message=full_message(found),
            severity=_SEVERITIES[found.severity],
            code=found.code,
            source="rulerun",
            related_information=[
                types.DiagnosticRelatedInformation(self.location(label.span), printable(label.text))
                for label in found.labels
            ],
        )

    def completions(self, offer: Completions) -> list[types.CompletionItem]:
        replaced = self.range(Span(self.source, offer.start, offer.end))
        return [
            types.CompletionItem(
                label=item.label,
                kind=_KINDS.get(item.kind, types.CompletionItemKind.Variable),
                detail=item.detail or item.kind,
                documentation=item.about or None,
                sort_text=f"{rank:05}",
                text_edit=types.TextEdit(replaced, item.label + ": " * (item.kind == "key")),
            )
            for rank, item in enumerate(offer.items)
        ]

    def hover(self, hover: Hover) -> types.Hover:
        # Plain text, so that an author's `about` cannot bring links or images with it.
        text = printable(f"{hover.title}\n\n{hover.about}".strip())
        content = types.MarkupContent(types.MarkupKind.PlainText, text)
        return types.Hover(content, self.range(hover.span))
