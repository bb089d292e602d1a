"""Measures the native engine beside its peers, in uniformly random whole games from the start.

    python tools/benchmark.py [speed cards perft threads compile memory size]
    python tools/benchmark.py --against CHECKOUT

Contestants take turns, round after round, and each keeps its best rate. Times are CPU times,
except for threads. `speed` builds `limit.c` with $CC, or else gcc, and `perft` needs
`fairy-stockfish`. `--against` instead compares every shipped game with the same game in another
checkout of rulerun, such as a release.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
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
    "backgammon": "backgammon",
    "pentago": "pentago",
    "draughts": "checkers",
    "chess": "chess",
    "go": "go(board_size=9)",
    "oware": "oware",
}
# These are compared by the move.
SPIEL_BY_MOVE = {
    "pig": "pig",
    "nim": "nim",
    "kalah": "mancala",
    "dots-and-boxes": "dots_and_boxes(num_rows=5,num_cols=5)",
    "quoridor": "quoridor",  # which OpenSpiel stops after 324 moves
    "chinese-checkers": "chinese_checkers",
}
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

# Runs in either checkout, so it uses only what is public. It is asked for a game and a number.
CHECKOUT_PROBE = """
import functools, json, sys, time, rulerun
print(rulerun.__file__, flush=True)
load = functools.cache(rulerun.load)

def play(name, games):
    began = time.process_time()
    playtest = rulerun.simulate(load(name), games, seed=0, jobs=1, engine="native", sample=0)
    return time.process_time() - began, playtest.mean_moves

for name, games in map(str.split, sys.stdin):
    overhead = min(play(name, 1)[0] for _ in range(2))  # the first of all compiles
    seconds, length = play(name, int(games))
    print(json.dumps([max(0, seconds - overhead), length]), flush=True)
"""


@dataclass(frozen=True)
class Rate:
    games: float  # a second
    length: float

    @property
    def moves(self) -> float:
        return self.games * self.length


Contestant = Callable[[float], Rate | None]


def paced(play: Callable[[int], tuple[float, float]]) -> Contestant:
    """`play` plays so many games, and returns the seconds that they took and their mean length."""
    games = 1

    def run(seconds: float) -> Rate:
        nonlocal games
        while True:
            spent, length = play(games)
            if spent > seconds / 2:
                return Rate(games / spent, length)
            games = int(games * min(16, seconds / max(spent, 1e-6)))

    return run


def timed(
    play: Callable[[int], float], clock: Callable[[], float] = time.process_time
) -> Contestant:
    """`play` plays so many games and returns their mean length."""

    def measure(games: int) -> tuple[float, float]:
        began, length = clock(), play(games)
        return clock() - began, length

    return paced(measure)


def native(game: rulerun.Game, state: rulerun.State | None = None) -> Callable[[int], float]:
    engine, start, seeds = Native.of(game._program), (state or game.start())._position, count()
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
    game, dice, lengths = pyspiel.load_game(name), random.Random(0), []
    while sum(lengths) < 60_000:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(dice.choice(state.legal_actions()))  # every die here is fair
        lengths.append(len(state.history()))
    length, start = mean(lengths), game.new_initial_state()
    while start.is_chance_node():  # a search from a throw crashes
        start.apply_action(dice.choice(start.legal_actions()))
    return rolled_out(game, start, length)


def rolled_out(game: pyspiel.Game, start: pyspiel.State, length: float) -> Callable[[int], float]:
    """A search of one simulation does nothing but its rollouts, in C++. It reports no lengths."""

    def play(games: int) -> float:
        rollouts = pyspiel.RandomRolloutEvaluator(games, 0)
        bot = pyspiel.MCTSBot(game, rollouts, 2.0, 1, 100, False, 0, False)
        bot.mcts_search(start)
        return length

    return play


def hand_written(program: Path, name: str) -> Contestant:
    def run(seconds: float) -> Rate | None:
        line = subprocess.check_output([program, str(seconds), name])
        found = json.loads(line) if line else None
        return Rate(found["games_per_second"], found["mean_moves"]) if found else None

    return run


def build_c(folder: Path) -> Path | None:
    source, program = Path(__file__).with_name("limit.c"), folder / "limit"
    compiler = os.environ.get("CC", "gcc")
    try:
        subprocess.run([compiler, "-O3", "-march=native", source, "-o", program], check=True)
    except (OSError, subprocess.CalledProcessError):
        print(f"{source.name} needs a C compiler and a processor with BMI2; its columns stay empty")
        return None
    return program


@contextmanager
def probe(checkout: Path) -> Iterator[Callable[[str, int], tuple[float, float]]]:
    """A process that plays games with a checkout's own code and rule files."""
    code = checkout.resolve() / "interpreter"
    with subprocess.Popen(
        [sys.executable, "-c", CHECKOUT_PROBE],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(code)},
    ) as process:
        if not Path(process.stdout.readline().strip()).is_relative_to(code):
            sys.exit(f"{checkout} is not a checkout of rulerun")

        def play(name: str, games: int) -> tuple[float, float]:
            print(name, games, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline() or sys.exit(f"{checkout} failed at {name}"))

        yield play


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
    program = build_c(folder)
    heading(
        "Games a second (mean moves)",
        "Native",
        "C",
        "OpenSpiel",
        "Reference, moves a second",
        "× C",
        "× OpenSpiel",
    )
    against_c, against_spiel = [], []
    for name in arguments.games or GAMES:
        game = rulerun.load(name)
        contestants = {"native": timed(native(game)), "reference": timed(reference(game))}
        if program:
            contestants["c"] = hand_written(program, name)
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
        rates = [shown(best.get(each)) for each in ("native", "c", "spiel")]
        slowest = float(f"{best['reference'].moves:.2g}")
        row(name, *rates, f"{slowest:,.0f}", *ratios)
    means = [
        f"{geometric_mean(ratios):.{digits}f}" if ratios else ""
        for ratios, digits in ((against_c, 2), (against_spiel, 0))
    ]
    row("Geometric mean", *[""] * 4, *means)


def cards(arguments: argparse.Namespace, folder: Path) -> None:
    """OpenSpiel's rollouts cannot begin with a deal, so its whole games are played by its bots."""
    game, peer = rulerun.load("hearts"), pyspiel.load_game("hearts")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]

    def by_bots(games: int) -> float:
        moves = 0
        for seed in range(games):
            state = peer.new_initial_state()
            pyspiel.evaluate_bots(state, bots, seed)
            moves += state.move_number()
        return moves / games

    ours, theirs = game.start().play("direction 1"), peer.new_initial_state().child(1)
    for dealt, card in enumerate(random.Random(0).sample(game._program.deck.cards, 52)):
        ours = ours.play(f"deal {game.players[dealt % 4]} {card.name}")
        theirs.apply_action(card.bit)  # both number the cards rank by rank
    heading("Games of hearts a second (mean moves)", "Native", "OpenSpiel", "Ratio")
    for title, sides in {
        "Whole games, beside its random bots": (native(game), by_bots),
        "After one deal, beside its rollouts": (native(game, ours), rolled_out(peer, theirs, 64)),
    }.items():
        best = race({"native": timed(sides[0]), "spiel": timed(sides[1])}, arguments)
        ratio = best["native"].games / best["spiel"].games
        row(title, shown(best["native"]), shown(best["spiel"]), f"{ratio:.1f}")


def perft(arguments: argparse.Namespace, folder: Path) -> None:
    peer = shutil.which("fairy-stockfish") or shutil.which("fairy-stockfish", path="/usr/games")
    if not peer:
        print("\nperft needs fairy-stockfish to compare with")
        return
    game, ours, theirs = rulerun.load("chess"), [], []
    engine, start = Native.of(game._program), game.start()._position
    engine.perft(start, 2)  # compiles
    for _ in range(arguments.rounds):
        began, children = time.process_time(), os.times().children_user
        leaves = engine.perft(start, 6)[-1]
        ours.append(time.process_time() - began)
        said = subprocess.check_output([peer], input="go perft 6\nquit\n", text=True)
        theirs.append(os.times().children_user - children)
        if f"Nodes searched: {leaves}" not in said:
            sys.exit("the counts differ")
    heading("Seconds", "Native", "Fairy-Stockfish", "Ratio")
    best, peers = min(ours), min(theirs)
    row("chess, depth 6", f"{best:.1f}", f"{peers:.1f}", f"{peers / best:.1f}")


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
    def seconds(game: rulerun.Game, kernels: Iterable[str], cache: str) -> float:
        os.environ["RULERUN_CACHE"] = cache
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
            caches = [tempfile.mkdtemp(dir=folder) for _ in range(3)]
            rounds[name].append(list(map(partial(seconds, game), uses, [*caches, caches[0]])))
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


def against(arguments: argparse.Namespace) -> None:
    there = {path.stem for path in (arguments.against / "rules").rglob("*.game")}
    ratios = {}
    with probe(Path(__file__).parents[1]) as ours, probe(arguments.against) as theirs:
        heading("Games a second (mean moves)", "Here", arguments.against, "Ratio")
        for name in arguments.games or shipped.games():
            sides = {"ours": ours, "theirs": theirs} if name in there else {"ours": ours}
            best = race({key: paced(partial(play, name)) for key, play in sides.items()}, arguments)
            if name in there:
                ratios[name] = best["ours"].games / best["theirs"].games
            ratio = f"{ratios[name]:.2f}" if name in there else ""
            row(name, shown(best["ours"]), shown(best.get("theirs")), ratio)
    if ratios:
        worst = min(ratios, key=ratios.get)
        row("Geometric mean", "", "", f"{geometric_mean(ratios.values()):.2f}")
        row(f"Lowest: {worst}", "", "", f"{ratios[worst]:.2f}")


def main() -> None:
    parts = {
        "speed": speed,
        "cards": cards,
        "perft": perft,
        "threads": threads,
        "compile": compiling,
        "memory": memory,
        "size": size,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="to compare with")
    parser.add_argument("--games", nargs="+", help="shipped games to measure")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.2, help="of each contestant's turn")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part is called {unknown.pop()}")
    print(f"{llvm.host().cpu}, {os.cpu_count()} processors, LLVM {llvm.version()}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RULERUN_CACHE"] = folder
        if arguments.against:
            against(arguments)
        for part in arguments.parts or ([] if arguments.against else parts):
            parts[part](arguments, Path(folder))


if __name__ == "__main__":
    main()
