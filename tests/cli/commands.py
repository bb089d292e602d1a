"""Running a command line in this process."""

import contextlib
import io
import json
import shlex
from dataclasses import dataclass
from unittest import mock

from rulerun.cli import run


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def rulerun(line, typed=""):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch("sys.stdin", io.StringIO(typed)),
    ):
        status = run(shlex.split(line))
    return Outcome(status, out.getvalue(), err.getvalue())
