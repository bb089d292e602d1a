"""Digests of all that a program sees along a recorded game, by whichever rulerun is imported."""

import hashlib
import json

from rulerun.adapters import openspiel


def trace(rules, record):
    """Plays a record's moves by `rules`, a path or a shipped game's name."""
    spiel = openspiel.load(rules, record["players"], record["options"], record["first"])
    states = [spiel.rules.start()]
    for move in record["moves"]:
        states.append(states[-1].play(move))
    planes, players = spiel.planes, spiel.rules.players
    return {
        "play": _digest([players, *map(_position, states)]),
        "action numbers": _digest(
            [
                [
                    [numbers.text(number) for number in range(len(numbers))],
                    [sorted(numbers.legal(state)) for state in states],
                ]
                for numbers in (spiel.actions, spiel.outcomes)
            ]
        ),
        "plane names": _digest([planes.names, planes.shape, planes.places]),
        "observations": _digest(
            [
                hashlib.sha256(planes.observe(state, players[n % len(players)])).hexdigest()
                for n, state in enumerate(states)
            ]
        ),
    }


def _position(state):
    chances = state.chances() if state.is_chance else {}
    moves = [
        (str(move), move.action, [*map(str, move.choices)], str(chances.get(move)))
        for move in state.moves()
    ]
    result = state.result and [state.result.status, state.result.winners, state.result.ranks]
    return [state.player, state.phase, sorted(moves), result]


def _digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
