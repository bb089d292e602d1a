"""`rulerun profile`."""

import math
import time
from pathlib import Path

import click

from rulerun import limits
from rulerun.cli import options as shared
from rulerun.cli.output import print_json, say
from rulerun.diagnostics import RuleError
from rulerun.diagnostics.wording import counted
from rulerun.engine.profile import Profile, Share
from rulerun.engine.rng import stream
from rulerun.play import internal

_GAMES = 100
_SECONDS = 3
_LEAST_SHOWN = 0.01
_WIDTH = 80  # of a rule's text


@click.command("profile")
@shared.game_argument
@click.option(
    "--games", type=click.IntRange(1, limits.GAMES.value), metavar="N", help="Games to play."
)
@click.option(
    "--time",
    "seconds",
    metavar="SECONDS",
    callback=shared.read_time,
    help=f"Stop after this long. With neither bound, {_GAMES} games or {_SECONDS} seconds.",
)
@shared.setup_options
@shared.seed_option
@shared.position_option
@shared.moves_option
@shared.move_limit_option
@shared.format_option()
def command(
    name: str,
    games: int | None,
    seconds: float | None,
    players: int | None,
    options: dict[str, str],
    first: str | None,
    seed: int | None,
    position: str | None,
    moves: tuple[str, ...],
    move_limit: int | None,
    output_format: str,
) -> None:
    """Show where the time goes in random play, by line of the rules.

    A term's work is counted on its own line. "Inclusive" adds all that a line sets going.
    """
    game = shared.load_game(name, players, options, first)
    start = shared.state_after(game, moves, position)
    profile = Profile(internal.program(game), internal.position(start))
    seed = shared.choose_seed(seed)
    if games is None and seconds is None:
        games, seconds = _GAMES, _SECONDS
    deadline = time.monotonic() + (seconds or math.inf)

    def is_late() -> bool:
        return time.monotonic() > deadline

    try:
        for number in range(games or limits.GAMES.value):
            profile.play(stream(seed, number), move_limit or internal.move_limit(game), is_late)
            if is_late():
                break
    except RuleError as error:
        if output_format == "text":  # the fault may be that a move takes too many steps
            say(_table(profile) + "\n")
        raise RuleError(internal.document(game).explained(error.diagnostics)) from None
    if output_format == "json":
        rules = [_as_json(share) for share in profile.shares()]
        print_json({"games": profile.games, "moves": profile.moves, "seed": seed, "rules": rules})
    else:
        say(_table(profile))


def _as_json(share: Share) -> dict[str, object]:
    line = share.line
    place = {"file": line.source.name, "line": line.number, "text": line.text}
    return place | {"share": share.own, "inclusive": share.inclusive}


def _table(profile: Profile) -> str:
    rows = [f"{counted(profile.moves, 'move')} in {counted(profile.games, 'random game')}"]
    shown = [share for share in profile.shares() if share.inclusive >= _LEAST_SHOWN]
    places = [f"{Path(each.line.source.name).name}:{each.line.number}" for each in shown]
    width = max(map(len, places), default=0)
    if shown:
        rows += ["", f"Share  Inclusive  {'Line':{width}}  Rule"]
    for share, place in zip(shown, places, strict=True):
        text = share.line.text
        text = text if len(text) <= _WIDTH else text[: _WIDTH - 3] + "..."
        rows.append(f"{share.own:5.0%}  {share.inclusive:9.0%}  {place:{width}}  {text}")
    return "\n".join(rows)
