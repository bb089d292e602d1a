"""`rulerun perft`."""

import click

from rulerun import limits
from rulerun.cli import options as shared
from rulerun.cli.output import note, print_json, say
from rulerun.engine import perft
from rulerun.engine.native.race import Count, counted_by
from rulerun.play import internal


@click.command("perft")
@shared.game_argument
@click.option(
    "--depth",
    type=click.IntRange(1, limits.PERFT_DEPTH.value),
    required=True,
    metavar="N",
    help="The longest sequences to count.",
)
@click.option("--turns", is_flag=True, help="Count whole turns, as published tables do.")
@click.option("--divide", is_flag=True, help="Split the last count by the first move.")
@shared.setup_options
@shared.position_option
@shared.moves_option
@shared.engine_option
@shared.format_option()
def command(
    name: str,
    depth: int,
    turns: bool,
    divide: bool,
    players: int | None,
    options: dict[str, str],
    first: str | None,
    position: str | None,
    moves: tuple[str, ...],
    engine: str,
    output_format: str,
) -> None:
    """Count the sequences of moves of each length from 1 to N.

    An outcome of chance counts as a move, and a game that has ended is not extended.
    """
    game = shared.load_game(name, players, options, first)
    state = shared.state_after(game, moves, position)
    start = internal.position(state)

    def task(count: Count) -> tuple[list[int], dict[str, int]]:
        if not divide:
            return count(start, depth, turns), {}
        parts = perft.divide(internal.engine(game), start, depth, turns, count)
        counts = [sum(part[length] for part in parts.values()) for length in range(depth)]
        shares = {str(internal.named_move(state, raw)): part[-1] for raw, part in parts.items()}
        return counts, shares

    (counts, shares), used = counted_by(engine, internal.engine(game), task, note)
    if output_format == "json":
        print_json({"counts": counts, "engine": used, **({"divide": shares} if divide else {})})
        return
    for length, total in enumerate(counts, 1):
        say(f"{length:>{len(str(depth))}}  {total}")
    if shares:
        say("\n" + "\n".join(f"{move}: {total}" for move, total in shares.items()))
