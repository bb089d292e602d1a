"""Measures the native engine beside its peers, in uniformly random whole games from the start.

    python tools/benchmark.py [--c path/to/limit.c] [speed threads compile memory size]

Contestants take turns, round after round, and each keeps its best rate. Times are CPU times,
except for threads. The C program is run as `program SECONDS GAME`, and prints one JSON object with
`games_per_second` and `mean_moves`, or nothing for a game that it does not have.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from statistics import geometric_mean, mean

import pyspiel

import rulerun
from rulerun import shipped
from rulerun.engine.native import Native, llvm
from rulerun.engine.rng import stream

SPIEL_GAMES = {
    "tic-tac-toe": "tic_tac_toe",
    "connect-four": "connect_four",
    "hex": "hex(board_size=11)",
    "reversi": "othello",
    "breakthrough": "breakthrough",
    "amazons": "amazons",
    "draughts": "checkers",
}
# These are compared by the move.
SPIEL_BY_MOVE = {"pig": "pig", "nim": "nim", "kalah": "mancala"}
GAMES = ["sputnik", "isolation", *SPIEL_GAMES, *SPIEL_BY_MOVE, "totolospi"]
SIZED = {"hex": ["size"], "connect-four": ["columns", "rows"], "breakthrough": ["columns", "rows"]}

# A process inherits its parent's peak, so a small one stands between this and the one measured.
MEMORY_PROBE = """
import resource, subprocess, sys
play = "import rulerun; rulerun.simulate(rulerun.load('tic-tac-toe'), %s, engine='native')"
subprocess.run([sys.executable, "-c", play % sys.argv[1]], check=True)
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit)
"""


@dataclass(frozen=True)
class Rate:
    games: float  # a second
    length: float

    @property
    def moves(self) -> float:
        return self.games * self.length


Contestant = Callable[[float], Rate | None]


def timed(
    play: Callable[[int], float], clock: Callable[[], float] = time.process_time
) -> Contestant:
    """`play` plays so many games and returns their mean length."""
    games = 1

    def run(seconds: float) -> Rate:
        nonlocal games
        while True:
            began = clock()
            length = play(games)
            spent = clock() - began
            if spent > seconds / 2:
                return Rate(games / spent, length)
            games = int(games * min(16, seconds / max(spent, 1e-6)))

    return run


def native(game: rulerun.Game) -> Callable[[int], float]:
    engine, start, seeds = Native.of(game._program), game.start()._position, count()
    engine.prepare("batch")
    limit = game._program.move_limit
    return lambda games: engine.simulate(start, next(seeds), range(games), limit).moves / games


def threaded(game: rulerun.Game, jobs: int) -> Callable[[int], float]:
    """Through `simulate`, which is what shares games out among threads."""
    play = partial(rulerun.simulate, game, seed=0, jobs=jobs, engine="native", sample=0)
    play(1)  # compiles
    return lambda games: play(games).mean_moves


def reference(game: rulerun.Game) -> Callable[[int], float]:
    start, limit = game.start()._position, game._program.move_limit
    return lambda games: mean(
        game._engine.playout(start, stream(0, number), limit)[1] for number in range(games)
    )


def open_spiel(name: str) -> Callable[[int], float]:
    """A search of one simulation does nothing but its rollouts, in C++. It reports no lengths."""
    game, dice, lengths = pyspiel.load_game(name), random.Random(0), []
    while sum(lengths) < 60_000:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(dice.choice(state.legal_actions()))  # every die here is fair
        lengths.append(len(state.history()))
    length = mean(lengths)

    def play(games: int) -> float:
        rollouts = pyspiel.RandomRolloutEvaluator(games, 0)
        bot = pyspiel.MCTSBot(game, rollouts, 2.0, 1, 100, False, 0, False)
        bot.mcts_search(game.new_initial_state())
        return length

    return play


def hand_written(program: Path, name: str) -> Contestant:
    def run(seconds: float) -> Rate | None:
        line = subprocess.check_output([program, str(seconds), name])
        found = json.loads(line) if line else None
        return Rate(found["games_per_second"], found["mean_moves"]) if found else None

    return run


def race(contestants: dict[str, Contestant], arguments: argparse.Namespace) -> dict[str, Rate]:
    best: dict[str, Rate] = {}
    for _ in range(arguments.rounds):
        for name, contestant in contestants.items():
            rate = contestant(arguments.seconds)
            if rate and (name not in best or rate.games > best[name].games):
                best[name] = rate
    return best


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" + "|---:" * (len(cells) - 1) + "|")


def shown(rate: Rate | None) -> str:
    return f"{float(f'{rate.games:.3g}'):,.0f} ({rate.length:.1f})" if rate else ""


def speed(arguments: argparse.Namespace, folder: Path) -> None:
    if arguments.c:
        compiler = os.environ.get("CC", "gcc")
        subprocess.run(
            [compiler, "-O3", "-march=native", arguments.c, "-o", folder / "c"], check=True
        )
    heading(
        "Games a second (mean moves)",
        "Native",
        "C",
        "OpenSpiel",
        "Reference",
        "Reference, moves a second",
        "× C",
        "× OpenSpiel",
    )
    against_c, against_spiel = [], []
    for name in arguments.games or GAMES:
        game = rulerun.load(name)
        contestants = {"native": timed(native(game)), "reference": timed(reference(game))}
        if arguments.c:
            contestants["c"] = hand_written(folder / "c", name)
        if theirs := (SPIEL_GAMES | SPIEL_BY_MOVE).get(name):
            contestants["spiel"] = timed(open_spiel(theirs))
        best, ratios = race(contestants, arguments), ["", ""]
        if "c" in best:
            against_c.append(best["native"].games / best["c"].games)
            ratios[0] = f"{against_c[-1]:.2f}"
        if name in SPIEL_BY_MOVE:
            ratios[1] = f"{best['native'].moves / best['spiel'].moves:.1f} by the move"
        elif name in SPIEL_GAMES:
            against_spiel.append(best["native"].games / best["spiel"].games)
            ratios[1] = f"{against_spiel[-1]:.0f}"
        rates = [shown(best.get(each)) for each in ("native", "c", "spiel", "reference")]
        row(name, *rates, f"{round(best['reference'].moves, -3):,.0f}", *ratios)
    means = [
        f"{geometric_mean(ratios):.{digits}f}" if ratios else ""
        for ratios, digits in ((against_c, 2), (against_spiel, 0))
    ]
    row("Geometric mean", *[""] * 5, *means)


def threads(arguments: argparse.Namespace, folder: Path) -> None:
    heading("Games a second, by the clock", "One thread", "Two threads", "Ratio")
    for name in arguments.games or ["tic-tac-toe", "sputnik", "reversi"]:
        game = rulerun.load(name)
        best = race(
            {str(jobs): timed(threaded(game, jobs), time.perf_counter) for jobs in (1, 2)},
            arguments,
        )
        row(name, shown(best["1"]), shown(best["2"]), f"{best['2'].games / best['1'].games:.2f}")


def compiling(arguments: argparse.Namespace, folder: Path) -> None:
    def seconds(game: rulerun.Game, kernels: Iterable[str]) -> float:
        began, engine = time.process_time(), Native(game._program)
        for kernel in kernels:
            engine.prepare(kernel)
        return time.process_time() - began

    heading(
        "Seconds to compile",
        "For `simulate`",
        "For `perft`",
        "For search",
        "For `simulate`, cached",
    )
    uses = [
        ["batch"],
        ["moves", "count", "apply"],
        ["moves", "count", "apply", "playout"],
        ["batch"],
    ]
    games = {name: rulerun.load(name) for name in arguments.games or shipped.games()}
    rounds: dict[str, list[list[float]]] = {name: [] for name in games}
    for _ in range(arguments.rounds):
        for name, game in games.items():
            os.environ["RULERUN_CACHE"] = tempfile.mkdtemp(dir=folder)
            rounds[name].append([seconds(game, kernels) for kernels in uses])
    for name, times in rounds.items():
        row(name, *(f"{min(use):.2f}" for use in zip(*times, strict=True)))


def memory(arguments: argparse.Namespace, folder: Path) -> None:
    def peak(games: int) -> int:
        return int(subprocess.check_output([sys.executable, "-c", MEMORY_PROBE, str(games)]))

    peak(1)  # fills the cache, so that neither run compiles
    heading("Games of tic-tac-toe", "Peak memory, MB")
    for games in (1_000_000, 100_000_000):
        row(f"{games:,}", f"{peak(games) / 1e6:.1f}")


def size(arguments: argparse.Namespace, folder: Path) -> None:
    heading("Nanoseconds a move", "10×10", "31×31", "Ratio (of cells: 9.6)")
    for name, options in SIZED.items():
        games = {
            side: rulerun.load(name, options=dict.fromkeys(options, side)) for side in (10, 31)
        }
        best = race({str(side): timed(native(game)) for side, game in games.items()}, arguments)
        small, large = (1e9 / rate.moves for rate in best.values())
        row(name, f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}")


def main() -> None:
    parts = {
        "speed": speed,
        "threads": threads,
        "compile": compiling,
        "memory": memory,
        "size": size,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--c", type=Path, help="hand-written playouts to compile and compare with")
    parser.add_argument("--games", nargs="+", help="shipped games to measure")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.2, help="of each contestant's turn")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part is called {unknown.pop()}")
    print(f"{llvm.host().cpu}, {os.cpu_count()} processors, LLVM {llvm.version()}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RULERUN_CACHE"] = folder
        for part in arguments.parts or parts:
            parts[part](arguments, Path(folder))


if __name__ == "__main__":
    main()
