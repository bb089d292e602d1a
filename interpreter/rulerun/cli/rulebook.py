"""`rulerun rulebook`."""

from pathlib import Path

import click

from rulerun.cli.options import (
    force_option,
    game_argument,
    load_game,
    refuse_to_overwrite,
    setup_options,
)
from rulerun.cli.output import note, say
from rulerun.files import write_atomically


@click.command("rulebook")
@game_argument
@setup_options
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    help="Where to write the page, or - for standard output.  [default: GAME-rulebook.html]",
)
@click.option(
    "--cell-size",
    type=click.IntRange(8, 60),
    metavar="MM",
    help="The printed width of a cell. A board too large for one sheet is spread over several.",
)
@force_option
def command(
    name: str,
    players: int | None,
    options: dict[str, str],
    first: str | None,
    output: str | None,
    cell_size: int | None,
    force: bool,
) -> None:
    """Write a page to print: the rules, the set-up and the board at full size."""
    from rulerun.rulebook import rulebook

    page = rulebook(load_game(name, players, options, first), cell_size)
    if output == "-":
        # Character references keep the page right whatever the locale's encoding is.
        say(page.rstrip("\n").encode("ascii", "xmlcharrefreplace").decode())
        return
    output = output or f"{Path(name).stem}-rulebook.html"
    refuse_to_overwrite(output, force)
    write_atomically(output, page, overwrite=force)
    note(f"wrote {output}: open it in a browser and print it at 100%")
