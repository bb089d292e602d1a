"""The one place where a failure becomes a message and an exit status."""

import os
import sys
from collections.abc import Callable, Sequence

import click

from rulerun.cli.output import note, print_json, wants_colour
from rulerun.diagnostics import Diagnostic, RuleError

WRONG = 1
USAGE = 2
INTERRUPTED = 130
BROKEN_PIPE = 141  # what a shell reports for a program that SIGPIPE ended

# The library's errors whose text says it all. They are named, not imported: one that was raised
# is loaded already, and the rest would only slow the start.
_EXPLAINED = {
    ("rulerun.play", "IllegalMove"): WRONG,
    ("rulerun.play.records", "RecordError"): WRONG,
    ("rulerun.engine.perft", "EndlessTurn"): WRONG,
    ("rulerun.search.agents", "AgentFault"): WRONG,
    ("rulerun.search.agents", "UnknownAgent"): USAGE,
    ("rulerun.engine.native", "NativeUnavailable"): USAGE,
}


class Failure(click.ClickException):
    """Something the user gave is wrong: `raise Failure("cause", hint="what to do")`."""

    def __init__(self, message: str, hint: str | None = None, status: int = WRONG) -> None:
        super().__init__(message)
        self.hint = hint
        self.status = status


def exit_status(command: Callable[[], object], *, as_json: bool) -> int:
    """Run a command, report whatever stops it, and return the status to exit with."""
    try:
        return _reported(command, as_json)
    except BrokenPipeError:
        return _reader_left()


def _reported(command: Callable[[], object], as_json: bool) -> int:
    try:
        status = command()
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except (KeyboardInterrupt, click.Abort):
        note("\ninterrupted")
        return INTERRUPTED
    except RuleError as error:
        return _report_rules(error.diagnostics, as_json)
    except Failure as failure:
        return _report(failure.message, failure.hint, failure.status, as_json)
    except click.UsageError as error:
        hint = f"see `{error.ctx.command_path} --help`" if error.ctx else None
        return _report(error.format_message(), hint, USAGE, as_json)
    except click.ClickException as error:
        return _report(error.format_message(), None, error.exit_code, as_json)
    except BrokenPipeError:
        raise
    except OSError as error:
        return _report(describe(error), None, USAGE, as_json)
    except Exception as error:
        for (module, name), explained in _EXPLAINED.items():
            if module in sys.modules and isinstance(error, getattr(sys.modules[module], name)):
                return _report(str(error), None, explained, as_json)
        raise
    return status if isinstance(status, int) else 0


def describe(error: OSError) -> str:
    """`path: cause`, without Python's error number."""
    cause = error.strerror or str(error)
    cause = cause[:1].lower() + cause[1:]
    return f"{error.filename}: {cause}" if error.filename else cause


def _report(message: str, hint: str | None, status: int, as_json: bool) -> int:
    note(f"error: {message}" + (f"\n  = hint: {hint}" if hint else ""))
    if as_json:
        print_json({"error": message, "hint": hint, "diagnostics": []})
    return status


def _report_rules(diagnostics: Sequence[Diagnostic], as_json: bool) -> int:
    from rulerun.diagnostics.formats import as_json as diagnostic_json
    from rulerun.diagnostics.render import render

    colour = wants_colour(sys.stderr)
    click.echo("\n\n".join(render(each, colour=colour) for each in diagnostics), err=True)
    if as_json:
        found = [diagnostic_json(each) for each in diagnostics]
        print_json(
            {"error": diagnostics[0].message, "hint": diagnostics[0].hint, "diagnostics": found}
        )
    return WRONG


def _reader_left() -> int:
    # Python flushes standard output on its way out, and would complain of the pipe again.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return BROKEN_PIPE
