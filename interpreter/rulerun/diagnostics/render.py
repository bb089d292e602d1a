"""A diagnostic as people read it: the message, the quoted line, and what to do."""

from collections.abc import Iterator

from rulerun.diagnostics.record import Diagnostic
from rulerun.diagnostics.spans import Span
from rulerun.diagnostics.text import printable
from rulerun.frozen import frozen

_LONGEST_LINE = 110
_CONTEXT = 40  # characters kept before the underline when a long line is cut
_LONGEST_MESSAGE = 2_000
_STYLES = {"error": "1;31", "warning": "1;33", "frame": "1;34", "message": "1", "hint": "1;36"}


@frozen
class _Pen:
    colour: bool
    gutter: int

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour else text

    def margin(self, mark: str, number: int | str = "") -> str:
        return self.paint(f"{number:>{self.gutter}} {mark}", "frame")


def render(diagnostic: Diagnostic, *, colour: bool = False) -> str:
    """The text form, with no final line end. `colour` adds ANSI styles."""
    spans = [diagnostic.span, *(label.span for label in diagnostic.labels)]
    pen = _Pen(colour, max(len(str(span.line)) for span in spans))
    title = pen.paint(f"{diagnostic.severity}[{diagnostic.code}]", diagnostic.severity)
    lines = [f"{title}: {pen.paint(_sentence(diagnostic.message), 'message')}"]
    lines += _quotes(diagnostic, pen)
    if diagnostic.hint:
        lines.append(f"{pen.margin('=')} {pen.paint('hint', 'hint')}: {_sentence(diagnostic.hint)}")
    for note in diagnostic.notes:
        indent = " " * (pen.gutter + 3)
        lines.append("")
        lines += ((indent + line).rstrip() for line in printable(note).strip("\n").split("\n"))
    return "\n".join(lines)


def _sentence(text: str) -> str:
    """One line, so that quoted text cannot pose as a line of the report."""
    line = printable(text).strip().replace("\n", " ")
    return line if len(line) <= _LONGEST_MESSAGE else line[:_LONGEST_MESSAGE] + "..."


def _quotes(diagnostic: Diagnostic, pen: _Pen) -> Iterator[str]:
    """The marked lines, file by file, the diagnostic's own file first."""
    marks = [(diagnostic.span, "^", "")]
    marks += [(label.span, "-", label.text) for label in diagnostic.labels]
    for name in dict.fromkeys(span.source.name for span, _, _ in marks):
        here = [mark for mark in marks if mark[0].source.name == name]
        first = here[0][0]
        arrow = " " * pen.gutter + pen.paint("-->", "frame")
        yield f"{arrow} {_sentence(name)}:{first.line}:{first.column}"
        yield pen.margin("|")
        shown = (0, "")
        for span, stroke, text in sorted(here, key=lambda mark: mark[0].line):
            before, marked, after = _excerpt(span)
            line = (before + marked + after).rstrip()
            if shown[0] and span.line > shown[0] + 1:
                yield pen.margin(":")
            if (span.line, line) != shown:
                yield f"{pen.margin('|', span.line)} {line}".rstrip()
            shown = (span.line, line)
            underline = f"{stroke * max(1, _width(marked))} {_sentence(text)}".rstrip()
            style = diagnostic.severity if stroke == "^" else "frame"
            yield f"{pen.margin('|')} {' ' * _width(before)}{pen.paint(underline, style)}"


def _excerpt(span: Span) -> tuple[str, str, str]:
    """The span's first line, split round the span and cut down to a readable length."""
    text = span.source.text
    begin = text.rfind("\n", 0, span.start) + 1
    stop = text.find("\n", span.start)
    stop = len(text) if stop < 0 else stop
    end = max(span.start, min(span.end, stop))
    before, marked, after = text[begin : span.start], text[span.start : end], text[end:stop]
    if stop - begin > _LONGEST_LINE:
        if len(before) > _CONTEXT + 3 and end - begin > _LONGEST_LINE - _CONTEXT:
            before = "..." + before[-_CONTEXT:]
        room = _LONGEST_LINE - len(before)
        if len(marked) + len(after) > room:
            marked, after = marked[:room], after[: max(0, room - len(marked))] + "..."
    return printable(before), printable(marked), printable(after)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, wcswidth(text))
