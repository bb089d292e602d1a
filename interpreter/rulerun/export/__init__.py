"""A game as one web page that needs no server, and a folder of games as a gallery.

The page is the shared table (`rulerun.table`) with a host of its own in `page/`. Where the studio's
host asks Python, this one asks WebAssembly: the game's kernels, and the restricted Python that
arranges pieces, finds objections and searches. `edition` gathers what one setting of a game needs.
"""

from rulerun.export.gallery import gallery
from rulerun.export.webpage import web_page

__all__ = ["gallery", "web_page"]
