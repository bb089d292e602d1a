"""Measures trained bots. Each is trained first, unless the folder has it already.

`mcts` plays each against tree search with random playouts, at equal CPU time, swapping sides.
`gnubg`, `stockfish` and `leader` play those at backgammon, chess and Totolospi. `puzzles` counts
the winning turns that a bot finds in solved positions of Sputnik in which few turns win.
"""

import argparse
import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext
from pathlib import Path
from unittest import mock

import rulerun
from rulerun import cli
from rulerun.play import internal
from rulerun.search.agents import Agent, searcher
from rulerun.search.bot import Bot
from rulerun.search.learning.botfile import read_bot
from rulerun.search.runner import Runner
from tools import outside_bots

GAMES = ["sputnik", "reversi", "breakthrough", "hex", "backgammon", "chess", "chinese-checkers"]
OPTIONS = {"hex": {"size": 9}}
MOVE_LIMIT = 600  # a longer game counts as a draw
FEW = 0.1  # of the turns


class CpuRunner(Runner):
    def now(self) -> float:
        return time.thread_time()


def leader(state: rulerun.State) -> rulerun.Move:
    forwards = 1 if state.player == "sun" else -1
    return max(state.moves(), key=lambda move: forwards * int(move.choices[0]) % 40)


RIVALS = {
    "gnubg": ("backgammon", outside_bots.gnubg),
    "stockfish": ("chess", outside_bots.stockfish),
    "leader": ("totolospi", lambda game: nullcontext(leader)),
}


def trained(name: str, settings: argparse.Namespace) -> Path:
    path = settings.folder / f"{name}-{settings.time}.bot"
    if not path.exists():
        settings.folder.mkdir(parents=True, exist_ok=True)
        flags = [f"--set={option}={value}" for option, value in OPTIONS.get(name, {}).items()]
        with ExitStack() as stack:
            if settings.cpu_time:
                stack.enter_context(mock.patch.object(Runner, "now", CpuRunner.now))
                clock = "rulerun.search.learning.trainer.monotonic"
                stack.enter_context(mock.patch(clock, time.process_time))
                flags.append("--jobs=1")
            cli.run(["train", name, f"--time={settings.time}", f"-o{path}", "--seed=1", *flags])
    return path


def thinker(game: rulerun.Game, path: Path | None, seconds: float) -> Callable[[int], Agent]:
    """Without a path, it has random playouts, even where the rules give a hint."""
    runner = CpuRunner(internal.engine(game), "native")
    model = path and read_bot(str(path)).model_for(game)

    def make(seed: int) -> Agent:
        bot = searcher(runner, seed, model) if model else Bot(runner, seed)
        return lambda state: bot.think(state, None, seconds).move

    return make


def duel(
    game: rulerun.Game, own: Callable[[int], Agent], rival: Callable[[int], Agent], games: int
) -> str:
    points: Counter[float] = Counter()
    for number in range(games):
        match, player = rulerun.Match(game, number // 2), game.players[number % 2]
        agents = {True: own(number), False: rival(number)}
        while not match.is_over and len(match.moves) < MOVE_LIMIT:
            state = match.state
            if state.is_chance or len(internal.raw_moves(state)) == 1:
                match.play_random()
            else:
                match.play(agents[state.player == player](state))
        winners = match.state.result.winners if match.state.is_over else ()
        points[float(player in winners) if winners else 0.5] += 1
    mean = sum(value * count for value, count in points.items()) / games
    variance = sum((value - mean) ** 2 * count for value, count in points.items()) / games
    return (
        f"{mean:.1%} ± {1.96 * math.sqrt(variance / games):.1%}: "
        f"won {points[1]}, drawn {points[0.5]}, lost {points[0]}"
    )


def winning_turns(state: rulerun.State, seconds: float) -> set[str] | None:
    """The positions that they reach. None if the solver runs out of time."""
    solution = rulerun.solve(state, seconds=seconds, memory=2**27, all_moves=True)
    if len(solution.move_values) < len(state.moves()):
        return None
    found: set[str] = set()
    for after in (state.play(m) for m, value in solution.move_values.items() if value == 1):
        if (
            more := winning_turns(after, seconds) if after.phase == "removal" else {after.position}
        ) is None:
            return None
        found |= more
    return found


def puzzles(
    game: rulerun.Game, made: int, seconds: float
) -> Iterator[tuple[rulerun.State, set[str]]]:
    """Positions after so many moves of random play, each with its winning turns."""
    rng = random.Random(1)
    while True:
        state = game.start()
        for _ in range(made):
            state = state if state.is_over else state.play(rng.choice(state.moves()))
        if state.is_over or state.phase != "flight":
            continue
        flown = map(state.play, state.moves())
        turns = sum(len(each.moves()) if each.phase == "removal" else 1 for each in flown)
        with mock.patch.object(Runner, "now", CpuRunner.now):
            winning = winning_turns(state, seconds)
        if winning and len(winning) <= FEW * turns:
            yield state, winning


def solve_puzzles(settings: argparse.Namespace) -> None:
    game, found = rulerun.load("sputnik"), Counter[str]()
    paths = {"trained": trained("sputnik", settings), "mcts": None}
    makers = {name: thinker(game, path, settings.think) for name, path in paths.items()}
    for number, (start, winning) in zip(
        range(1, settings.games + 1), puzzles(game, settings.depth, settings.solve), strict=False
    ):
        for name, make in makers.items():
            agent = make(number)
            state = start.play(agent(start))
            if state.phase == "removal":
                state = state.play(agent(state))
            found[name] += state.position in winning
        print(f"of {number} positions: {dict(found)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("against", choices=["mcts", *RIVALS, "puzzles"])
    parser.add_argument("names", nargs="*", default=GAMES, help="the games, for `mcts`")
    parser.add_argument("--time", default="5m", help="of training, on all cores")
    parser.add_argument("--cpu-time", action="store_true", help="train on one, by its CPU clock")
    parser.add_argument("--think", type=float, default=0.1, help="CPU seconds a move")
    parser.add_argument("--games", type=int, default=200, help="or positions")
    parser.add_argument("--depth", type=int, default=41, help="random moves before a position")
    parser.add_argument("--solve", type=float, default=2.0, help="CPU seconds for a position")
    parser.add_argument("--folder", type=Path, default=Path("build/bots"))
    settings = parser.parse_args()
    if settings.against == "puzzles":
        solve_puzzles(settings)
        return
    name, outsider = RIVALS.get(settings.against, (None, None))
    for each in [name] if name else settings.names:
        game = rulerun.load(each, options=OPTIONS.get(each, {}))
        own = thinker(game, trained(each, settings), settings.think)
        with outsider(game) if outsider else nullcontext() as agent:
            rival = (lambda _, a=agent: a) if agent else thinker(game, None, settings.think)
            result = duel(game, own, rival, settings.games)
        print(f"{each} against {settings.against}: {result}", flush=True)


if __name__ == "__main__":
    main()
