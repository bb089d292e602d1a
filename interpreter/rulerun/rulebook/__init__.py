"""A page to print, so that a game can be tried at a table."""

from rulerun.rulebook.page import rulebook

__all__ = ["rulebook"]
