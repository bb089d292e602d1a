"""Measures `mcts` against OpenSpiel's C++ tree search, and against random play.

`speed` counts simulations a second of CPU time over the openings of the same games. `strength`
plays the two at equal time, swapping sides. `random` plays `mcts:2000` against random moves.
`secrets` plays card games against OpenSpiel's information-set search, at equal CPU time.
"""

import argparse
import math
import random
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import pyspiel

import rulerun
from rulerun.search.agents import make_agent
from rulerun.search.bot import Bot
from rulerun.search.runner import Runner
from tests.models import spiel
from tools import bench_secrets

GAMES: dict[str, tuple[Any, str]] = {
    "connect-four": (spiel.ConnectFour, "connect_four"),
    "breakthrough": (spiel.Breakthrough, "breakthrough"),
}
UNBOUNDED = 10**9
UCT = 2.0


def peer(model: Any, uct: float, seed: int, simulations: int, seconds: float = -1) -> Any:
    """OpenSpiel's bot with one rollout a leaf and its solver on, as in its own examples."""
    return pyspiel.MCTSBot(
        model.state.get_game(),
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=uct,
        max_simulations=simulations,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=seconds,
    )


def follow(model: Any, move: str) -> None:
    for action in model.actions()[move]:
        model.state.apply_action(action)


def ours(game: rulerun.Game, seed: int) -> Bot:
    return Bot(Runner(game._engine, "native"), seed)


def speed(name: str, uct: float) -> None:
    game, (bridge, theirs) = rulerun.load(name), GAMES[name]
    rates = {"rulerun": 0.0, "OpenSpiel": 0.0}
    for seed in range(5):
        state, model, rng = game.start(), bridge(game.players, theirs), random.Random(0)
        made: Counter[str] = Counter()
        took = dict.fromkeys(rates, 0.0)
        for _ in range(5):
            bot, other = ours(game, seed), peer(model, uct, seed, 10_000)
            began = time.process_time()
            made["rulerun"] += bot.think(state, 10_000, None).simulations
            between = time.process_time()
            made["OpenSpiel"] += other.mcts_search(model.state).explore_count
            took["OpenSpiel"] += time.process_time() - between
            took["rulerun"] += between - began
            move = rng.choice(state.moves())
            state = state.play(move)
            follow(model, str(move))
        rates = {who: max(rate, made[who] / took[who]) for who, rate in rates.items()}
    figures = ", ".join(f"{who} {rate:,.0f}" for who, rate in rates.items())
    ratio = rates["rulerun"] / rates["OpenSpiel"]
    print(f"{name}: simulations a second: {figures}, ratio {ratio:.1f}")


def strength(name: str, uct: float, games: int, seconds: float) -> None:
    game, (bridge, theirs) = rulerun.load(name), GAMES[name]
    points, took, moves = [], [0.0, 0.0], [0, 0]
    for number in range(games):
        state, model = game.start(), bridge(game.players, theirs)
        bot, other = ours(game, number), peer(model, uct, number, UNBOUNDED, seconds)
        us = game.players[number % 2]
        while state.result is None:
            is_theirs, began = state.player != us, time.process_time()
            if is_theirs:
                action = other.step(model.state)
            else:
                move = str(bot.think(state, None, seconds).move)
            took[is_theirs] += time.process_time() - began
            moves[is_theirs] += 1
            if is_theirs:
                move = model.text(action, model.state.action_to_string(action))
            state = state.play(move)
            follow(model, move)
        points.append(score(state.result, us))
    mean = [f"{1000 * spent / count:.1f} ms" for spent, count in zip(took, moves, strict=True)]
    print(f"{name}: {summary(points)}; CPU a move: rulerun {mean[0]}, OpenSpiel {mean[1]}")


def against_random(name: str, games: int) -> None:
    game, points = rulerun.load(name), []
    for number in range(games):
        match, us = rulerun.Match(game, number), game.players[number % len(game.players)]
        agent: Callable[[rulerun.State], rulerun.Move] = make_agent("mcts:2000", game, number)
        while not match.is_over:
            if match.state.player == us and not match.state.is_chance:
                match.play(agent(match.state))
            else:
                match.play_random()
        points.append(score(match.result, us))
    print(f"{name}: {summary(points)}")


def score(result: rulerun.Result, player: str) -> float:
    return float(player in result.winners) if result.winners else 0.5


def with_secrets(name: str, uct: float | None, games: int, seconds: float, seed: int) -> None:
    points, costs = bench_secrets.contest(name, range(seed, seed + games // 2), seconds, uct)
    print(f"{name}: {share(points)}; a move: {costs}")


def share(points: list[float]) -> str:
    mean = sum(points) / len(points)
    error = 1.96 * math.sqrt(sum((each - mean) ** 2 for each in points)) / len(points)
    return f"{mean:.1%} of the points (+-{error:.1%})"


def summary(points: list[float]) -> str:
    record = f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost"
    return f"{share(points)}: {record}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "strength", "random", "secrets"])
    parser.add_argument("--game", action="append", help="repeatable")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.02, help="a move, at equal time")
    parser.add_argument("--uct", type=float, help="OpenSpiel's exploration constant")
    parser.add_argument("--seed", type=int, default=0, help="of the first deal, with secrets")
    given = parser.parse_args()
    known = bench_secrets.TABLES if given.measure == "secrets" else GAMES
    for name in given.game or (["sputnik"] if given.measure == "random" else known):
        if given.measure == "random":
            against_random(name, given.games)
        elif name not in known:
            parser.error(f"--game is one of {', '.join(known)}")
        elif given.measure == "secrets":
            with_secrets(name, given.uct, given.games, given.seconds, given.seed)
        elif given.measure == "speed":
            speed(name, given.uct or UCT)
        else:
            strength(name, given.uct or UCT, given.games, given.seconds)


if __name__ == "__main__":
    main()
