"""A site of many games: a page and a picture for each, and an index."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import quote

from markupsafe import Markup

from rulerun.diagnostics import RuleError
from rulerun.drawing.templates import fill
from rulerun.export.webpage import PAGE, web_page
from rulerun.play import Game, internal
from rulerun.play.match import Match

_MOVES_PICTURED = 16  # an empty board says little


def gallery(
    title: str, games: Mapping[PurePosixPath, Sequence[Game]], notify: Callable[[str], None]
) -> dict[str, str]:
    """The text of each file, by its path in the site. `games` is by the path of the rule file."""
    files, cards = {}, []
    for path, settings in games.items():
        game, place = settings[0], f"games/{path.with_suffix('')}"
        files[f"{place}.html"] = web_page(settings)
        notify(f"{place}.html")
        files[f"{place}.svg"] = _picture(game)
        counts = sorted({len(each.players) for each in settings})
        cards.append({"game": game, "address": quote(place, errors="replace"), "counts": counts})
    style = Markup((PAGE / "theme.css").read_text(encoding="utf-8"))
    return files | {
        "index.html": fill(PAGE / "gallery.html", title=title, cards=cards, style=style)
    }


def _picture(game: Game) -> str:
    match = Match(game, 0)
    with suppress(RuleError):  # to be found by `check`, or told in play
        for _ in range(_MOVES_PICTURED):
            while not match.is_over and internal.is_deal(match.state):
                match.play_random()
            if not match.is_over:
                match.play_random()
    return internal.picture(match.state.view(game.players[0]), internal.look(game))
