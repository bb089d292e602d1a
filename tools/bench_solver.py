"""Finds the earliest turn of a bot game from which the solver proves the result in time.

It plays `mcts` against itself, then solves from each turn's start, last first, until one is too
hard. Every position is solved afresh.
"""

import argparse

import rulerun
from rulerun.search.agents import make_agent


def bot_game(game: rulerun.Game, seed: int) -> rulerun.Match:
    match = rulerun.Match(game, seed)
    agents = {player: make_agent("mcts", game, seed) for player in game.players}
    while not match.is_over:
        if match.state.player is None or match.state.is_chance:
            match.play_random()
        else:
            match.play(agents[match.state.player](match.state))
    return match


def earliest(match: rulerun.Match, seconds: float, memory: int) -> None:
    states = match.states
    starts = [
        made
        for made, state in enumerate(states)
        if state.player and (made == 0 or states[made - 1].player != state.player)
    ]
    print(f"seed {match.seed}: {len(starts)} turns, {match.result}", flush=True)
    for turn, made in reversed(list(enumerate(starts, 1))):
        solution = rulerun.solve(states[made], seconds=seconds, memory=memory)
        found = solution.values if solution.exact else "not proven"
        if solution.seconds >= 0.5 or turn == 1:
            cost = f"{solution.positions:>12,} positions {solution.seconds:5.1f} s"
            print(f"  turn {turn:2} {cost}  {found}", flush=True)
        if not solution.exact:
            played = ", ".join(
                map(str, match.moves[: starts[turn] if turn < len(starts) else None])
            )
            print(f'  proven from turn {turn + 1}: --moves "{played}"')
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="sputnik")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--megabytes", type=int, default=1024)
    given = parser.parse_args()
    game = rulerun.load(given.game)
    for seed in given.seeds:
        earliest(bot_game(game, seed), given.seconds, given.megabytes * 2**20)


if __name__ == "__main__":
    main()
