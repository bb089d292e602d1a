"""Small rule files, checked from their text."""

from textwrap import dedent

from rulerun import source
from rulerun.verify import check_document

HEAD = "language: 1\nname: Trial\n"

DOTS = """
players: [one, two]
board: {grid: square, columns: 3, rows: 2}
pieces:
  dot: {owned: true}
turn:
  play:
    mark:
      choose: spot in cells
      require: spot not in dot else "that cell is taken"
      do: put my dot on spot
    stuck: draw
end: if count(my dot on (a1 or b1)) is 2 then I win
"""


def document(*parts):
    return source.parse(HEAD + "".join(map(dedent, parts)), "trial.game")


def checked(*parts, sample=True):
    return check_document(document(*parts), sample=sample).diagnostics


def found(*parts, sample=True):
    """Each diagnostic's code, and the text that it underlines."""
    return [(each.code, each.span.text) for each in checked(*parts, sample=sample)]
