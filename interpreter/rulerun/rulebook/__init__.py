"""A page to print, from which a game can be learnt and tried at a table.

The rules come in words from `rulerun.english`. `equipment` and `cards` say what they are played
with, `examples` finds a move to show for each action, `diagrams` draws on the board's picture, and
`sheets` cuts up the board at full size.
"""

from rulerun.rulebook.page import rulebook

__all__ = ["rulebook"]
