"""Run board games from their rules."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulerun.diagnostics import Diagnostic, RuleError
    from rulerun.play import (
        AmbiguousMove,
        Game,
        IllegalMove,
        MalformedMove,
        Move,
        Result,
        State,
        load,
    )
    from rulerun.play.match import Match
    from rulerun.play.records import RecordError, read_record, save_record

__version__ = "0.1.0"

__all__ = [
    "AmbiguousMove",
    "Diagnostic",
    "Game",
    "IllegalMove",
    "MalformedMove",
    "Match",
    "Move",
    "RecordError",
    "Result",
    "RuleError",
    "State",
    "load",
    "read_record",
    "save_record",
]

# Each name is imported on first use, so that `rulerun --help` pays for none of them.
_HOMES = {
    "AmbiguousMove": "play",
    "Diagnostic": "diagnostics",
    "Game": "play",
    "IllegalMove": "play",
    "MalformedMove": "play",
    "Match": "play.match",
    "Move": "play",
    "RecordError": "play.records",
    "Result": "play",
    "RuleError": "diagnostics",
    "State": "play",
    "load": "play",
    "read_record": "play.records",
    "save_record": "play.records",
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'rulerun' has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(f"rulerun.{_HOMES[name]}"), name)
        return found

    def __dir__():
        return sorted({*globals(), *__all__})
