"""`rulerun check`: validates rule files, runs their tests and plays sample games."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulerun import __version__
from rulerun.cli.errors import USAGE, WRONG, Failure, describe
from rulerun.cli.options import format_option
from rulerun.cli.output import note, print_json, say, wants_colour
from rulerun.diagnostics import Diagnostic, counted, formats
from rulerun.diagnostics.render import render

if TYPE_CHECKING:
    from rulerun.verify import Report


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--resolved", is_flag=True, help="Print one file's rules merged with its parents'.")
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Check this many files at a time.  [default: one for each core]",
)
@format_option("github", "sarif", "junit")
def command(
    paths: tuple[str, ...], strict: bool, resolved: bool, jobs: int | None, output_format: str
) -> int:
    """Validate rule files and run their tests.

    PATH is a rule file, a folder to search for .game files, or a shipped game. Each file is
    checked and played with every number of players and every value of each option.
    """
    if resolved:
        return _print_resolved(paths, output_format)
    from rulerun.verify.folders import check_files

    reports: list[Report] = []
    found: dict[object, Diagnostic] = {}
    unreadable: list[str] = []
    for report in check_files(_files(paths), jobs):
        if isinstance(report, OSError):
            unreadable.append(describe(report))
            note(f"error: {unreadable[-1]}")
            continue
        reports.append(report)
        for diagnostic in report.diagnostics:
            if found.setdefault(_identity(diagnostic), diagnostic) is diagnostic:
                _show(diagnostic, output_format)
    _conclude(reports, list(found.values()), unreadable, output_format, strict)
    if unreadable:
        return USAGE
    return 0 if all(report.passes(strict=strict) for report in reports) else WRONG


def _files(paths: Sequence[str]) -> list[Path]:
    from rulerun import shipped
    from rulerun.source.document import locate
    from rulerun.verify.folders import rule_files

    files: dict[str, Path] = {}
    for path in paths:
        inside = list(rule_files(Path(path))) if os.path.isdir(path) else [locate(path)]
        if not inside and path in shipped.games():
            inside = [locate(path)]
        if not inside:
            hint = "the name of a rule file ends in `.game`"
            raise Failure(f"there is no rule file in {path}", hint, USAGE)
        for file in inside:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _identity(diagnostic: Diagnostic) -> object:
    """A mistake in a parent is reported once, not again for each of its variants."""
    file = os.path.realpath(diagnostic.file)
    return file, diagnostic.span.start, diagnostic.code, diagnostic.message


def _show(diagnostic: Diagnostic, output_format: str) -> None:
    if output_format == "text":
        click.echo(render(diagnostic, colour=wants_colour(sys.stdout)) + "\n")


def _conclude(
    reports: Sequence["Report"],
    found: Sequence[Diagnostic],
    unreadable: Sequence[str],
    output_format: str,
    strict: bool,
) -> None:
    if output_format == "json":
        files = [_as_json(report, strict) for report in reports]
        diagnostics = [formats.as_json(each) for each in found]
        print_json({"diagnostics": diagnostics, "files": files, "unreadable": unreadable})
    elif output_format == "github":
        _write(formats.github(found))
    elif output_format == "sarif":
        _write(formats.sarif(found, __version__))
    elif output_format == "junit":
        _write(formats.junit(map(_as_suite, reports), strict=strict))
    (say if output_format == "text" else note)(_summary(reports, found))


def _as_json(report: "Report", strict: bool) -> dict[str, object]:
    tests = [
        {"name": test.name, "line": test.span.line, "passed": not test.failures}
        for test in report.tests
    ]
    return {"file": report.file, "passed": report.passes(strict=strict), "tests": tests}


def _as_suite(report: "Report") -> formats.Suite:
    of_tests = {failure for test in report.tests for failure in test.failures}
    rules = formats.Case("rules", tuple(d for d in report.diagnostics if d not in of_tests))
    tests = (formats.Case(test.name, test.failures) for test in report.tests)
    return formats.Suite(report.file, (rules, *tests))


def _summary(reports: Sequence["Report"], found: Iterable[Diagnostic]) -> str:
    checked = [counted(len(reports), "file")]
    if tests := sum(len(report.tests) for report in reports):
        checked.append(counted(tests, "test"))
    severities = Counter(diagnostic.severity for diagnostic in found)
    problems = [counted(count, severity) for severity, count in sorted(severities.items())]
    return f"Checked {' and '.join(checked)}: {', '.join(problems) or 'no problems'}."


def _print_resolved(paths: Sequence[str], output_format: str) -> int:
    from rulerun.source import read

    if len(paths) > 1 or output_format not in ("text", "json"):
        raise click.UsageError("--resolved takes one file, and prints it as text or json")
    rules = read(paths[0]).resolved()
    if output_format == "json":
        print_json({"resolved": rules, "diagnostics": []})
    else:
        _write(rules)
    return 0


def _write(text: str) -> None:
    """What is redirected to a file is read back as UTF-8, whatever the locale."""
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        sys.stdout.write(text)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="replace"))
