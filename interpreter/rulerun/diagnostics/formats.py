"""Diagnostics for programs: JSON, GitHub's workflow commands, SARIF 2.1.0 and JUnit XML."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

from rulerun.diagnostics.record import CODES, Diagnostic, moved
from rulerun.diagnostics.render import render
from rulerun.diagnostics.spans import Span
from rulerun.diagnostics.text import printable

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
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


def _from_here(name: str) -> Path:
    """CI services look for a file from the top of the checkout, where the command is run."""
    path = Path(os.path.normpath(name))
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _in_checkout(diagnostic: Diagnostic) -> Diagnostic:
    """Moves one that lies in an installed parent to its variant, where a CI service can show it."""
    inside = [x for x in diagnostic.labels if not _from_here(x.span.source.name).is_absolute()]
    if not inside or not _from_here(diagnostic.file).is_absolute():
        return diagnostic
    return moved(diagnostic, inside[0].span, tuple(inside[1:]))


def github(diagnostics: Iterable[Diagnostic]) -> str:
    """One workflow command a line, which GitHub Actions shows as an annotation."""
    return "".join(f"{_command(_in_checkout(diagnostic))}\n" for diagnostic in diagnostics)


def _command(diagnostic: Diagnostic) -> str:
    span = diagnostic.span
    last_line, last_column = span.source.position(max(span.start, span.end - 1))
    properties = {"file": _from_here(diagnostic.file).as_posix(), "line": span.line}
    if last_line == span.line:  # an annotation of several lines may not have columns
        properties |= {"col": span.column, "endColumn": last_column}
    properties |= {"endLine": last_line, "title": diagnostic.code}
    written = ",".join(
        f"{key}={printable(str(value)).translate(_COMMAND_PROPERTY)}"
        for key, value in properties.items()
    )
    return f"::{diagnostic.severity} {written}::{full_message(diagnostic).translate(_COMMAND_DATA)}"


def sarif(diagnostics: Iterable[Diagnostic], version: str) -> str:
    """A SARIF log of one run."""
    found = list(map(_in_checkout, diagnostics))
    codes = list(dict.fromkeys(diagnostic.code for diagnostic in found))
    driver = {"name": "rulerun", "version": version, "rules": [_rule(code) for code in codes]}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_result(diagnostic, codes.index(diagnostic.code)) for diagnostic in found],
    }
    return (
        json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"
    )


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


def _location(span: Span) -> dict[str, object]:
    path = _from_here(span.source.name)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    end_line, end_column = span.source.position(span.end)
    region = {"startLine": span.line, "startColumn": span.column}
    region |= {"endLine": end_line, "endColumn": end_column}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


@dataclass(frozen=True)
class Case:
    """One thing that was checked, and what was found."""

    name: str
    diagnostics: tuple[Diagnostic, ...] = ()


@dataclass(frozen=True)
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
    ElementTree.SubElement(element, "system-out").text = "\n\n".join(map(render, remarks))
    ElementTree.SubElement(element, "system-err")
    element.attrib |= {
        "tests": str(len(suite.cases)),
        "failures": str(len(element.findall("testcase/failure"))),
        "errors": "0",
        "time": "0",
        "timestamp": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S"),
        "hostname": "localhost",
    }
    return element
