"""`rulerun perft`."""

from functools import partial

import click

from rulerun import limits
from rulerun.cli import options as shared
from rulerun.cli.output import note, print_json, say
from rulerun.engine import perft
from rulerun.engine.native import choose_engine
from rulerun.engine.rng import stream
from rulerun.play import State

_PROBES = 8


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
    moves: tuple[str, ...],
    engine: str,
    output_format: str,
) -> None:
    """Count the sequences of moves of each length from 1 to N.

    An outcome of chance counts as a move, and a game that has ended is not extended.
    """
    game = shared.load_game(name, players, options, first)
    state = shared.state_after(game, moves)
    native = choose_engine(game._program, engine, moves=_work(state, depth, turns), notify=note)
    count = native.perft if native else partial(perft.perft, game._engine)
    shares = {}
    if divide:
        parts = perft.divide(game._engine, state._position, depth, turns, count)
        counts = [sum(part[length] for part in parts.values()) for length in range(depth)]
        shares = {str(game._move(state._position, raw)): part[-1] for raw, part in parts.items()}
    else:
        counts = count(state._position, depth, turns)

    if output_format == "json":
        used = "native" if native else "reference"
        print_json({"counts": counts, "engine": used, **({"divide": shares} if divide else {})})
        return
    for length, total in enumerate(counts, 1):
        say(f"{length:>{len(str(depth))}}  {total}")
    if shares:
        say("\n" + "\n".join(f"{move}: {total}" for move, total in shares.items()))


def _work(state: State, depth: int, turns: bool) -> float:
    """Knuth's estimate of the moves to be made: the branching along a few random lines."""
    engine, total = state.game._engine, 0.0
    for probe in range(_PROBES):
        rng, position, level, left = stream(0, probe), state._position, 1.0, depth
        for _ in range(limits.PERFT_DEPTH.value):
            if not left or not (moves := engine.moves(position)):
                break
            total += level
            level *= len(moves)
            position, turn_ended = engine.advance(position, moves[rng.below(len(moves))])
            left -= turn_ended or not turns
    return total / _PROBES
