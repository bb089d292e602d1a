"""Checks names and types, and lowers a rule file to the core IR for one configuration."""

from rulerun.check.compiled import Compiled, compile_rules
from rulerun.check.configuration import Configuration, configure
from rulerun.check.context import Definition, Reference
from rulerun.check.options import Option, OptionValue
from rulerun.check.rules import Rules, declare

__all__ = [
    "Compiled",
    "Configuration",
    "Definition",
    "Option",
    "OptionValue",
    "Reference",
    "Rules",
    "compile_rules",
    "configure",
    "declare",
]
