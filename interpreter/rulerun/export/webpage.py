"""Fills in the page's template: the table, its host, and each setting that is offered."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from rulerun import limits
from rulerun.drawing.svg import player_picture
from rulerun.drawing.templates import fill
from rulerun.export.edition import edition
from rulerun.export.scripts import bundle
from rulerun.play import Game, internal
from rulerun.play.settings import option_text
from rulerun.search.learning.botfile import TrainedBot
from rulerun.table.description import fingerprint

PAGE = Path(__file__).with_name("page")
_TABLE = PAGE.parent.with_name("table") / "page"


def web_page(games: Sequence[Game], bots: Sequence[TrainedBot] = ()) -> str:
    """One HTML page that plays some settings of one game, of which the first is the usual one.

    Each setting has the first of the `bots` that was trained for it, if any.
    Raises `NativeUnavailable` without LLVM.
    """
    first, script = games[0], bundle(PAGE / "main.js")
    icon = player_picture(internal.program(first), internal.look(first), 0)
    sheets = _TABLE / "controls.css", _TABLE / "table.css", PAGE / "theme.css", PAGE / "page.css"
    return fill(
        PAGE / "page.html",
        game=first,
        icon=base64.b64encode(icon.encode()).decode(),
        style=Markup("\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        cargo=cargo(games, bots),
    )


def cargo(games: Sequence[Game], bots: Sequence[TrainedBot] = ()) -> dict[str, object]:
    """What the page's script reads. An edition's modules are places in `modules`, to be shared."""
    editions, modules = [], dict[bytes, int]()
    for game, choices in zip(games, _choices(games), strict=True):
        made = edition(game, next((bot.model for bot in bots if not bot.objection(game)), None))
        places = {name: modules.setdefault(m, len(modules)) for name, m in made.modules.items()}
        editions.append(
            {
                "fingerprint": fingerprint(game),
                "settings": made.data["settings"],
                "choices": choices,
                "data": _packed(json.dumps(made.data, separators=(",", ":")).encode()),
                "modules": places,
            }
        )
    return {
        "editions": editions,
        "modules": [*map(_packed, modules)],
        "worker": _packed(bundle(PAGE / "worker.js").encode()),
        "secrets": any(map(internal.has_secrets, games)),
        "longestLink": limits.PAGE_LINK.value,
    }


def _choices(games: Sequence[Game]) -> list[list[tuple[str, str]]]:
    """For each game, the settings in which they are not all alike."""
    rows = [
        [
            ("players", str(len(game.players))),
            *((n, option_text(v)) for n, v in game.options.items()),
        ]
        for game in games
    ]
    varied = [len(set(column)) > 1 for column in zip(*rows, strict=True)]
    return [[each for each, varies in zip(row, varied, strict=True) if varies] for row in rows]


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, mtime=0)).decode()
