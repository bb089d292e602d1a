"""Why a file is not YAML, in the words of its author."""

import re

import yaml

from rulerun.diagnostics import Code, Label, RuleError, Source, Span

LAYOUT = Code(
    "layout",
    "The file cannot be read as YAML, the notation of keys, lists and indentation that rule files "
    "are written in. The message names the slip, such as a bracket or quote left open.",
)
INDENTATION = Code(
    "out-of-line",
    "A line does not line up with the others of its section. Keys of one section start in the "
    "same column, and what belongs to a key is indented further than the key.",
)
COLON = Code(
    "colon-in-text",
    "Outside a `|` block, a colon followed by a space starts a new key, even inside a sentence or "
    "a quoted reason. Put the text in a `|` block on the lines below its key.",
)
MISSING_COLON = Code(
    "missing-colon",
    "A key needs a colon and then a space before its value: `stack: 4`, not `stack 4` or "
    "`stack:4`.",
)

BLOCK_HINT = "write `|` after the key, and put the text on the next line, indented"
_KEY = re.compile(r"(- +)*[^\s:\"#][^:\"#]*:( |$)")
_TIGHT_KEY = re.compile(r"[\w()]+:(?=\S)")


def colon_in_text(span: Span) -> RuleError:
    line = span.source.text[span.start - span.column + 1 : span.start]
    rule = line.rpartition(": ")[2].lstrip("- ")
    if rule.startswith(("if ", "else if ")) and '"' not in rule:
        return COLON.error(
            span, "a colon cannot follow `if` here", "write `if ... then ...`, with no colon"
        )
    return COLON.error(span, "a colon and a space inside text are read as a new key", BLOCK_HINT)


def no_space(span: Span) -> RuleError:
    key, _, value = span.text.partition("\n")[0].partition(":")
    return MISSING_COLON.error(
        span, f"the colon after `{key}` needs a space after it", f"write `{key}: {value}`"
    )


def explain(error: yaml.MarkedYAMLError, source: Source) -> RuleError:
    problem, context = error.problem or "", error.context or ""
    here = _character(source, error.problem_mark.index if error.problem_mark else 0)
    opening = _character(source, error.context_mark.index) if error.context_mark else here
    if "escape" in problem:
        return LAYOUT.error(
            here,
            "inside double quotes, a backslash gives the next character a special meaning",
            "use single quotes, or write the backslash twice",
        )
    if "quoted scalar" in context:
        return LAYOUT.error(
            opening, "this quote is never closed", f"end the text with {opening.text}"
        )
    if "flow" in context:
        return _in_brackets(here, opening)
    if "block scalar" in context:
        return LAYOUT.error(
            here,
            f"only a comment may follow `{opening.text}` on its line",
            "start the text on the next line, indented",
        )
    if "simple key" in context:
        return _no_colon(_line(opening))
    if "mapping values" in problem:
        return _stray_colon(here)
    if "block end" in problem and here.start == _line(here).start:
        return _out_of_line(here, opening)
    if "block end" in problem:
        return _left_over(here)
    if "document start" in problem and here.start == _line(here).start:
        first = re.search(r"^ *(?!---)([^\s#])", source.text, re.MULTILINE)
        start = _line(_character(source, first.start(1) if first else 0))
        return _out_of_line(here, start) if _KEY.match(start.text) else _no_colon(start)
    sign = opening if re.search("tag|anchor|alias|directive", context + problem) else here
    return special_sign(sign)


def special_sign(sign: Span) -> RuleError:
    if sign.source.text.startswith("```", sign.start):
        message = "this is the fence round a Markdown code block, not part of the rules"
        return LAYOUT.error(_line(sign), message, "delete this line and the closing one")
    if sign.text == "!":
        hint = "for the opposite of a condition write `not`; put any other such text in quotes"
    else:
        hint = "put the text in quotes, or in a `|` block on the next line"
    return LAYOUT.error(sign, f"a key or value cannot begin with `{sign.text}`", hint)


def _character(source: Source, offset: int) -> Span:
    """The character at `offset`, or the last one of the file."""
    start = max(0, min(offset, len(source.text.rstrip()) - 1))
    return Span(source, start, min(start + 1, len(source.text)))


def _line(span: Span) -> Span:
    """The line that a span starts on, without its indentation and comment."""
    begin = span.start - span.column + 1
    line = span.source.text[begin:].partition("\n")[0]
    start = begin + len(line) - len(line.lstrip())
    line = line.lstrip().partition("  # ")[0]
    return Span(span.source, start, start + len(line.strip()))


def _line_above(span: Span) -> Span | None:
    """The nearest earlier line that is neither blank nor a comment."""
    end = span.start - span.column
    for line in reversed(span.source.text[: max(end, 0)].split("\n")):
        if line.strip() and not line.lstrip().startswith("#"):
            return _line(Span(span.source, end - len(line), end))
        end -= len(line) + 1
    return None


def _in_brackets(here: Span, opening: Span) -> RuleError:
    closer = {"[": "]", "{": "}"}.get(opening.text)
    if closer is None:
        return LAYOUT.error(
            here,
            "a value is missing before this, or a bracket above is never closed",
            "inside brackets, put one comma between values, and quotes round any sign",
        )
    if here.line > opening.line or here.end >= len(here.source.text.rstrip()):
        hint = f"close it with `{closer}`, and put a comma between its entries"
        return LAYOUT.error(opening, f"this `{opening.text}` is never closed", hint)
    if here.text in "]}":
        return LAYOUT.error(here, f"`{here.text}` cannot close `{opening.text}`", f"use `{closer}`")
    return LAYOUT.error(
        here,
        f"`{here.text}` cannot come here, inside `{opening.text}...{closer}`",
        "put a comma between entries, and quotes round text that has signs in it",
    )


def _no_colon(line: Span) -> RuleError:
    if _TIGHT_KEY.match(line.text):
        return no_space(line)
    return MISSING_COLON.error(
        line,
        "this line stands where a key should, but has no colon",
        "write `key: value`; if it goes on from the line above, indent it further",
    )


def _stray_colon(colon: Span) -> RuleError:
    """A key's colon where the value of another key is still being read."""
    line, above = _line(colon), _line_above(colon)
    before = colon.source.text[line.start : colon.start]
    if above is None or ": " in before or not re.fullmatch(r"\w+(\(.*\))? *", before):
        return colon_in_text(colon)
    if not _KEY.match(above.text) and not above.text.startswith("- "):
        return _no_colon(above) if above.column <= line.column else colon_in_text(colon)
    return INDENTATION.error(
        Span(line.source, line.start, colon.start),
        f"`{before}` is indented further than the key above, which already has its value",
        "line the two keys up",
        (Label(above, "the key above"),),
    )


def _out_of_line(here: Span, section: Span) -> RuleError:
    line, first = _line(here), _line(section)
    if line.column == first.column:
        return LAYOUT.error(
            line,
            "keys and list items are mixed in one section",
            "start every line of a list with `- `, and no line of a section of keys",
            (Label(first, "the section begins here"),),
        )
    above = _line_above(here)
    if above and not _KEY.match(line.text) and line.column > above.column:
        return LAYOUT.error(line, "this line is left over: the value above has ended", BLOCK_HINT)
    return INDENTATION.error(
        line,
        "this line does not line up with the lines above it",
        "keys of one section start in the same column",
        (Label(above, f"indented by {above.column - 1}, against {line.column - 1}"),)
        if above
        else (),
    )


def _left_over(here: Span) -> RuleError:
    rest = Span(here.source, here.start, max(here.end, _line(here).end))
    before = here.source.text[: here.start].rstrip()[-1:]
    if before not in ('"', "'", "]", "}"):
        return special_sign(here)
    sign = "quote" if before in "\"'" else "bracket"
    return LAYOUT.error(
        rest,
        f"a value that begins with a {sign} ends at the closing {sign}, so this is left over",
        f"remove it; or, if it is all one text, {BLOCK_HINT}",
    )
