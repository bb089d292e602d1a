"""The kinds of mistake in how a rule is written."""

from rulerun.diagnostics import Code

SYNTAX = Code(
    "syntax",
    "A rule is not a sentence of the rule language: a word is missing, left over or out of place. "
    "The message says what could have come there.",
)
SPELLING = Code(
    "spelling",
    "A rule uses a sign or a word from a programming language, such as `==`, `&&` or `elif`. "
    "Rules are written in words, and the hint gives the right ones.",
)
AMBIGUOUS = Code(
    "needs-parentheses",
    "A rule mixes `and`, `or` and `except`, so that a reader could take it in two ways. "
    "Parentheses say which is meant.",
)
INDENTATION = Code(
    "indentation",
    "The lines that belong to an `if`, `else` or `for` stand under it, all indented alike and "
    "further than it. No other statement is indented.",
)
