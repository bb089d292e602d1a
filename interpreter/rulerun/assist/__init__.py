"""What an editor asks about a rule file, whichever editor it is."""

from rulerun.assist.analysis import Analysis, Hover, analyse, in_own_file
from rulerun.assist.completion import Completion, Completions

__all__ = ["Analysis", "Completion", "Completions", "Hover", "analyse", "in_own_file"]
