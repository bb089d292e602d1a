"""Measures what `simulate` costs on top of the bare kernel, by CPU time on one thread.

The contestants take turns on the same games, and each keeps its best time.
"""

import argparse
import time

import rulerun
from rulerun.engine.native import Native


def measure(name: str, moves: int, rounds: int) -> str:
    game = rulerun.load(name)
    games = int(moves / rulerun.simulate(game, engine="native", seed=1).mean_moves)
    native, start, limit = (
        Native.of(game._program),
        game.start()._position,
        game._program.move_limit,
    )
    contestants = (
        lambda: native.simulate(start, 1, range(games), limit),
        lambda: rulerun.simulate(game, games, seed=1, jobs=1, engine="native", sample=0),
        lambda: rulerun.simulate(game, games, seed=1, jobs=1, engine="native"),
    )
    best = [float("inf")] * len(contestants)
    for _ in range(rounds):
        for index, play in enumerate(contestants):
            began = time.process_time()
            play()
            best[index] = min(best[index], time.process_time() - began)
    kernel, totals, with_sample = best
    return (
        f"{name}: {games:,} games; totals at {kernel / totals:.2f} of the kernel's speed; "
        f"the sample adds {with_sample - totals:.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["tic-tac-toe", "sputnik", "totolospi"])
    parser.add_argument("--moves", type=int, default=100_000_000, help="about so many in a run")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    for name in arguments.games:
        print(measure(name, arguments.moves, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
