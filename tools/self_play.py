"""Trains connect four by self-play, in the manner of AlphaZero, until it beats `mcts:1000`.

Needs `pip install jax`. In each match the network's search has as many simulations as its rival's.
"""

import argparse
import time
from collections import deque
from itertools import count

import jax
import jax.numpy as jnp
import numpy as np

import rulerun

GAMES, STEPS, SIMULATIONS = 256, 40, 32  # of self-play, in each round
UPDATES, SAMPLES, RATE = 150, 256, 0.002  # of learning, in each round
RIVAL, MATCH, GOAL = 1000, 100, 0.65  # 65% of 100 games is three standard errors above even

game, rng = rulerun.load("connect-four"), np.random.default_rng(1)
batch = rulerun.Batch(game, GAMES, seed=1, turned=True)
DISCS = [batch.planes.names.index(f"disc of {who}") for who in ("me", "player +1")]


def features(observations, masks):
    """Each side's discs, and the cells where the next can land."""
    return np.hstack([observations[:, DISCS].reshape(len(masks), -1), masks], dtype=np.float32)


def network(layers, x):
    """The logits of the moves, and that of the mover's chance to win."""
    is_legal = x[:, -42:] > 0
    for weights, bias in layers[:-1]:
        x = jax.nn.relu(x @ weights + bias)
    x = x @ layers[-1][0] + layers[-1][1]
    return jnp.where(is_legal, x[:, :-1], -1e9), x[:, -1]


@jax.jit
def predict(layers, x):
    moves, win = network(layers, x)
    return jax.nn.softmax(moves), jax.nn.sigmoid(win)


@jax.jit
def update(layers, squares, x, policy, result):
    """One step of RMSProp."""

    def loss(layers):
        moves, win = network(layers, x)
        return (
            jax.nn.softplus(win) - result * win - (policy * jax.nn.log_softmax(moves)).sum(1)
        ).mean()

    slopes = jax.grad(loss)(layers)
    squares = jax.tree.map(lambda s, g: 0.99 * s + 0.01 * g * g, squares, slopes)
    return jax.tree.map(
        lambda w, g, s: w - RATE * g / (s**0.5 + 1e-6), layers, slopes, squares
    ), squares


def search(layers, states, simulations, **more):
    def evaluate(observations, masks):
        # JAX compiles for each shape, so the rows are padded to a multiple of 256.
        x = np.pad(features(observations, masks), ((0, -len(masks) % 256), (0, 0)))
        return [np.asarray(each)[: len(masks)] for each in predict(layers, x)]

    seed = rng.integers(2**32)
    return rulerun.analyse(states, simulations, seed, evaluate=evaluate, turned=True, **more)


def self_play(layers, unfinished):
    """Yields each position of the games that end, with its visits and the result for its mover."""
    for _ in range(STEPS):
        states = [batch.state(n) for n in range(GAMES)]
        x, policy = features(batch.observations, batch.masks), np.zeros(batch.masks.shape, "f")
        for n, found in enumerate(search(layers, states, SIMULATIONS, leaves=1, noise=0.25)):
            policy[n, batch.actions.legal(states[n])] = list(found.visits.values())
            unfinished[n].append((x[n], policy[n] / SIMULATIONS, batch.players[n], found.value))
        batch.step((policy**2 / rng.exponential(size=policy.shape)).argmax(1))
        for n in np.flatnonzero(batch.done):
            for seen, visits, mover, value in unfinished[n]:
                yield seen, visits, (value + (batch.rewards[n, mover] + 1) / 2) / 2
            unfinished[n].clear()


def points_against_mcts(layers):
    states, points = {n: game.start() for n in range(MATCH)}, 0.0
    while states:
        ours = [n for n, state in states.items() if state.player == game.players[n % 2]]
        found = dict(zip(ours, search(layers, [states[n] for n in ours], RIVAL), strict=True))
        for n, state in list(states.items()):
            best = found.get(n) or rulerun.analyse(state, RIVAL, rng.integers(2**32))
            states[n] = state.play(best.move)
            if states[n].is_over:
                winners = states.pop(n).result.winners
                points += game.players[n % 2] in winners if winners else 0.5
    return points / MATCH


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    sizes = [(3 * 42, 192), (192, 128), (128, 42 + 1)]
    layers = [(rng.normal(0, a**-0.5, (a, b)).astype("f"), np.zeros(b, "f")) for a, b in sizes]
    squares = jax.tree.map(lambda w: np.full_like(w, 1e-4), layers)
    recent, unfinished = deque(maxlen=60_000), [[] for _ in range(GAMES)]
    for done in count(1):
        recent.extend(self_play(layers, unfinished))
        columns = [np.array(column, "f") for column in zip(*recent, strict=True)]
        for rows in rng.integers(len(recent), size=(UPDATES, SAMPLES)):
            layers, squares = update(layers, squares, *(column[rows] for column in columns))
        if done % 5 == 0:
            share = points_against_mcts(layers)
            print(
                f"{time.process_time():4.0f} s of CPU: {share:.0%} against mcts:{RIVAL}", flush=True
            )
            if share >= GOAL:
                break


if __name__ == "__main__":
    main()
