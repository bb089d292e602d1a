"""A user's own bots."""

import random
import time


def first_move(game, seed):
    return lambda state: state.moves()[0]


def slow(game, seed):
    def choose(state):
        time.sleep(0.002)
        moves = state.moves()
        return moves[seed % len(moves)]

    return choose


def cheat(game, seed):
    return lambda state: "place z9"


def dawdler(game, seed):
    def choose(state):
        time.sleep(0.05)
        return state.moves()[0]

    return choose


def coin(game, seed):
    rng = random.Random(seed)
    return lambda state: rng.choice(state.moves())


def chatty(game, seed):
    print("thinking")
    return first_move(game, seed)
