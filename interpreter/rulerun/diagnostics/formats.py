"""Diagnostics for programs: JSON, GitHub's workflow commands, SARIF 2.1.0 and JUnit XML."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from time import gmtime, strftime
from urllib.parse import quote
from xml.etree import ElementTree

from rulerun.diagnostics.record import CODES, Diagnostic, moved
from rulerun.diagnostics.render import render
from rulerun.diagnostics.spans import Span
from rulerun.diagnostics.text import printable
from rulerun.frozen import frozen

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_NOT_CHECKED = "not-checked"
_COMMAND_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_COMMAND_PROPERTY = {**_COMMAND_DATA, **str.maketrans({":": "%3A", ",": "%2C"})}
_SARIF_TEXT = str.maketrans({"{": "{{", "}": "}}"})


def as_json(diagnostic: Diagnostic) -> dict[str, object]:
    """Lines and columns count characters from 1. The end is the first place after the span."""
    return {
        **_json_place(diagnostic.span),
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": printable(diagnostic.message),
        "hint": diagnostic.hint and printable(diagnostic.hint),
        "labels": [
            {**_json_place(label.span), "text": printable(label.text)}
            for label in diagnostic.labels
        ],
        "notes": [printable(note) for note in diagnostic.notes],
    }


def _json_place(span: Span) -> dict[str, object]:
    end_line, end_column = span.source.position(span.end)
    start = {"file": span.source.name, "line": span.line, "column": span.column}
    return {**start, "end_line": end_line, "end_column": end_column}


def full_message(diagnostic: Diagnostic) -> str:
    """The message with its hint and notes, for a tool that quotes the line itself."""
    hint = [f"hint: {diagnostic.hint}"] if diagnostic.hint else []
    return printable("\n".join([diagnostic.message, *hint, *diagnostic.notes]))


@frozen
class Unchecked:
    """A path that was to be checked and was not, which no report may pass over."""

    file: str
    reason: str
    hint: str | None = None

    def __str__(self) -> str:
        return f"{self.file}: not checked: {self.reason}"


def _checkout() -> Path:
    """The top of the repository in which the command is run; without one, the working folder."""
    here = Path.cwd()
    workspace = os.environ.get("GITHUB_WORKSPACE")  # a checkout made without Git has no `.git`
    tops = (
        folder
        for folder in (here, *here.parents)
        if os.path.exists(folder / ".git") or (workspace and folder == Path(workspace))
    )
    return next(tops, here)


def _from_top(name: str) -> Path:
    """As CI services look for a file. It stays absolute if it is no part of the checkout."""
    path, top = Path(os.path.abspath(name)), _checkout()
    if path.is_relative_to(top) and "site-packages" not in path.relative_to(top).parts:
        return path.relative_to(top)
    return path


def _in_checkout(diagnostic: Diagnostic) -> Diagnostic:
    """Moves one that lies in an installed parent to its variant, where a CI service can show it."""
    inside = [x for x in diagnostic.labels if not _from_top(x.span.source.name).is_absolute()]
    if not inside or not _from_top(diagnostic.file).is_absolute():
        return diagnostic
    return moved(diagnostic, inside[0].span, tuple(inside[1:]))


def github(diagnostics: Iterable[Diagnostic], unchecked: Iterable[Unchecked] = ()) -> str:
    """One workflow command a line, which GitHub Actions shows as an annotation.

    It shows only the first ten errors, and logs just the message of each. So a message begins with
    its place, and the files that were not checked come first.
    """
    lines = []
    for each in unchecked:
        file = _from_top(each.file).as_posix()
        message = str(replace(each, file=file))
        lines.append(_command("error", {"file": file, "title": _NOT_CHECKED}, message))
    return "".join([*lines, *map(_annotation, map(_in_checkout, diagnostics))])


def _annotation(diagnostic: Diagnostic) -> str:
    span, file = diagnostic.span, _from_top(diagnostic.file).as_posix()
    last_line, last_column = span.source.position(max(span.start, span.end - 1))
    properties: dict[str, object] = {"file": file, "line": span.line}
    if last_line == span.line:  # an annotation of several lines may not have columns
        properties |= {"col": span.column, "endColumn": last_column}
    properties |= {"endLine": last_line, "title": diagnostic.code}
    message = f"{file}:{span.line}:{span.column}: {full_message(diagnostic)}"
    return _command(diagnostic.severity, properties, message)


def _command(name: str, properties: dict[str, object], message: str) -> str:
    written = ",".join(
        f"{key}={printable(str(value)).translate(_COMMAND_PROPERTY)}"
        for key, value in properties.items()
    )
    return f"::{name} {written}::{printable(message).translate(_COMMAND_DATA)}\n"


def sarif(
    diagnostics: Iterable[Diagnostic], version: str, unchecked: Sequence[Unchecked] = ()
) -> str:
    """A SARIF log of one run."""
    found = list(map(_in_checkout, diagnostics))
    codes = list(dict.fromkeys(diagnostic.code for diagnostic in found))
    driver = {"name": "rulerun", "version": version, "rules": [_rule(code) for code in codes]}
    invocation = {
        "executionSuccessful": not unchecked,
        "toolExecutionNotifications": [_notification(each) for each in unchecked],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(diagnostic, codes.index(diagnostic.code)) for diagnostic in found],
    }
    return (
        json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"
    )


def _notification(unchecked: Unchecked) -> dict[str, object]:
    return {
        "level": "error",
        "message": _sarif_text(str(unchecked)),
        "locations": [{"physicalLocation": {"artifactLocation": _artifact(unchecked.file)}}],
    }


def _sarif_text(text: str) -> dict[str, str]:
    """Braces would be placeholders, and `[text](target)` a link."""
    return {"text": printable(text).translate(_SARIF_TEXT).replace("](", "] (")}


def _rule(name: str) -> dict[str, object]:
    code = CODES[name]
    return {
        "id": name,
        "shortDescription": _sarif_text(code.about.partition(". ")[0].removesuffix(".") + "."),
        "fullDescription": _sarif_text(code.about),
        "help": _sarif_text(code.about),
        "defaultConfiguration": {"level": code.severity},
    }


def _result(diagnostic: Diagnostic, rule_index: int) -> dict[str, object]:
    return {
        "ruleId": diagnostic.code,
        "ruleIndex": rule_index,
        "level": diagnostic.severity,
        "message": _sarif_text(full_message(diagnostic)),
        "locations": [_location(diagnostic.span)],
        "relatedLocations": [
            {"id": number, **_location(label.span), "message": _sarif_text(label.text)}
            for number, label in enumerate(diagnostic.labels)
        ],
    }


def _artifact(name: str) -> dict[str, str]:
    path = _from_top(name)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _location(span: Span) -> dict[str, object]:
    end_line, end_column = span.source.position(span.end)
    region = {"startLine": span.line, "startColumn": span.column}
    region |= {"endLine": end_line, "endColumn": end_column}
    return {"physicalLocation": {"artifactLocation": _artifact(span.source.name), "region": region}}


@frozen
class Case:
    """One thing that was to be checked, and what was found, or else why it was not checked."""

    name: str
    diagnostics: tuple[Diagnostic, ...] = ()
    unchecked: Unchecked | None = None


@frozen
class Suite:
    """The cases of one file."""

    name: str
    cases: tuple[Case, ...]


def junit(suites: Iterable[Suite], *, strict: bool = False) -> str:
    """A JUnit report. A case fails on an error; if `strict`, on a warning too."""
    root = ElementTree.Element("testsuites")
    root.extend([_suite(suite, number, strict) for number, suite in enumerate(suites)])
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="us-ascii").decode("ascii")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _suite(suite: Suite, number: int, strict: bool) -> ElementTree.Element:
    name = printable(suite.name)
    element = ElementTree.Element("testsuite", name=name, package=name, id=str(number))
    ElementTree.SubElement(element, "properties")
    remarks: list[Diagnostic] = []
    for case in suite.cases:
        attributes = {"name": printable(case.name), "classname": name, "time": "0"}
        test = ElementTree.SubElement(element, "testcase", attributes)
        faults = [found for found in case.diagnostics if strict or found.severity == "error"]
        remarks += (found for found in case.diagnostics if found not in faults)
        if faults:
            attributes = {"type": faults[0].code, "message": printable(faults[0].message)}
            failure = ElementTree.SubElement(test, "failure", attributes)
            failure.text = "\n\n".join(map(render, faults))
        if case.unchecked:
            message = printable(str(case.unchecked))
            ElementTree.SubElement(test, "error", type=_NOT_CHECKED, message=message).text = message
    ElementTree.SubElement(element, "system-out").text = "\n\n".join(map(render, remarks))
    ElementTree.SubElement(element, "system-err")
    element.attrib |= {
        "tests": str(len(suite.cases)),
        "failures": str(len(element.findall("testcase/failure"))),
        "errors": str(len(element.findall("testcase/error"))),
        "time": "0",
        "timestamp": strftime("%Y-%m-%dT%H:%M:%S", gmtime()),
        "hostname": "localhost",
    }
    return element
