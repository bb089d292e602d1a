"""`rulerun replay`."""

import sys

import click

from rulerun.cli.options import format_option
from rulerun.cli.output import print_json
from rulerun.cli.terminal.narration import Narrator, summary
from rulerun.cli.terminal.screen import Screen
from rulerun.play.records import read_record


@click.command("replay")
@click.argument("path", metavar="FILE")
@click.option("--boards", is_flag=True, help="Show the board after every turn.")
@format_option()
def command(path: str, boards: bool, output_format: str) -> None:
    """Verify a saved game, move by move, and show it.

    A record holds its own rules, so the rule file is not needed.
    """
    match = read_record(path)
    if output_format == "json":
        print_json(summary(match))
        return
    narrator = Narrator(match, Screen(match.game, sys.stdout))
    narrator.heading()
    narrator.catch_up(boards=boards)
    narrator.ending()
