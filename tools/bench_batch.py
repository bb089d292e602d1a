"""Measures `rulerun.Batch` beside Pgx, in random steps a second on one core.

Needs `pip install pgx jax`. Both sides pick a legal action, step, start finished games again, and
give masks and observations. They take turns, and each keeps its best round by CPU time, at the
batch size that suits it best.
"""

import argparse
import os
import time
from collections.abc import Callable
from statistics import geometric_mean

import rulerun

PEERS = {"connect-four": "connect_four", "reversi": "othello", "go": "go_9x9", "chess": "chess"}
OPENING = 20  # steps before any is timed


def our_step(name: str, size: int) -> Callable[[], object]:
    batch = rulerun.Batch(rulerun.load(name), size, seed=1, engine="native")
    return lambda: batch.step(batch.random_actions())


def their_step(name: str, size: int) -> Callable[[], object]:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(PEERS[name])

    def advance(states, key):
        key, pick, deal = jax.random.split(key, 3)
        # One draw a game, where Pgx's own `act_randomly` makes one for each action.
        counts = states.legal_action_mask.cumsum(1)
        actions = (counts > jax.random.uniform(pick, (size, 1)) * counts[:, -1:]).argmax(1)
        keys = jax.random.split(deal, size)
        return jax.vmap(auto_reset(env.step, env.init))(states, actions, keys), key

    key = jax.random.PRNGKey(1)
    latest = [jax.jit(jax.vmap(env.init))(jax.random.split(key, size)), key]
    every = jax.jit(advance, donate_argnums=0)

    def step() -> None:
        latest[:] = jax.block_until_ready(every(*latest))

    return step


def rate(step: Callable[[], object], size: int, seconds: float) -> float:
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < seconds:
        step()
        steps += size
    return steps / spent


def measure(name: str, sizes: list[int], rounds: int, seconds: float) -> list[float]:
    best = [0.0, 0.0]
    for size in sizes:
        steps = our_step(name, size), their_step(name, size)
        for step in steps * OPENING:
            step()
        for side in (0, 1) * rounds:
            best[side] = max(best[side], rate(steps[side], size, seconds))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(PEERS))
    parser.add_argument("--sizes", type=int, nargs="+", default=[256, 1024])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=0.3, help="of a round")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("| Steps a second | Batch | Pgx | Ratio |\n|---|---:|---:|---:|")
    ratios = []
    for name in arguments.games:
        ours, theirs = measure(name, arguments.sizes, arguments.rounds, arguments.seconds)
        ratios.append(ours / theirs)
        print(f"| {name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |", flush=True)
    print(f"| Geometric mean | | | {geometric_mean(ratios):.1f} |")


if __name__ == "__main__":
    main()
