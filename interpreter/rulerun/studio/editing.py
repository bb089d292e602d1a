"""Diagnostics, completion and hover, in the terms of the page's editor."""

from rulerun.assist import Analysis, analyse
from rulerun.diagnostics import Diagnostic, Span, closest
from rulerun.studio.rulefile import RuleFile


def _units(text: str, offset: int) -> int:
    """JavaScript counts in UTF-16 code units, and Python in code points."""
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def _points(text: str, units: int) -> int:
    before = text.encode("utf-16-le", "surrogatepass")[: 2 * units]
    return len(before.decode("utf-16-le", "surrogatepass"))


def place(span: Span) -> dict[str, object]:
    """With `quote`, the page can tell whether the text that it shows is still the one meant."""
    text = span.source.text
    return {
        "file": span.source.name,
        "line": span.line,
        "quote": span.text,
        "from": _units(text, span.start),
        "to": _units(text, span.end),
    }


def problem(diagnostic: Diagnostic) -> dict[str, object]:
    return place(diagnostic.span) | {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
    }


class Assistant:
    """Remembers its last analysis, so that names still complete while the text is broken."""

    def __init__(self, file: RuleFile) -> None:
        self._file = file
        self._last: tuple[tuple[str, str], Analysis] | None = None

    def _analysis(self, text: str) -> Analysis:
        key, last, path = (text, self._file.parents_version()), self._last, self._file.path
        if last is None or last[0] != key:
            previous = last[1] if last else None
            self._last = last = key, analyse(text, path.name, path.parent, previous=previous)
        return last[1]

    def check(self, text: str) -> list[dict[str, object]]:
        return [problem(diagnostic) for diagnostic in self._analysis(text).diagnostics]

    def complete(self, text: str, offset: int) -> dict[str, object]:
        found = self._analysis(text).complete(_points(text, offset))
        labels = (item.label for item in found.items)
        return {
            "from": _units(text, found.start),
            "closest": closest(text[found.start : found.end], labels),
            "options": [
                {
                    "label": item.label,
                    "detail": item.detail or item.kind,
                    "info": item.about,
                    "boost": -1 if item.kind in ("keyword", "built-in") else 1,
                }
                for item in found.items
            ],
        }

    def hover(self, text: str, offset: int) -> dict[str, object] | None:
        found = self._analysis(text).hover(_points(text, offset))
        return place(found.span) | {"title": found.title, "about": found.about} if found else None
