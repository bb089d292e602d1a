"""Plays a rule file beside a model of the same game, and compares them at every step.

A model shares no code with rulerun. It has:

- `player`: whose turn it is;
- `moves()`: the legal moves as a set of texts, or for chance a dict from text to probability;
- `play(text)`;
- `winners`: None until the end, then a set of names, empty for a draw;
- optionally `ranks()`; `seen`, a Counter of the rules that came into play; and `parted`, true
  once its rules and ours go different ways, which ends the comparison.
"""

import os
import random
from collections import Counter


def play_in_lockstep(game, new_model, games, prefer=None):
    """Returns what the models saw. `prefer(model, moves)` may narrow the choice of move.

    The environment variable LOCKSTEP_GAMES asks for more games than a test does.
    """
    seen = Counter()
    for seed in range(max(games, int(os.environ.get("LOCKSTEP_GAMES", 0)))):
        model, state, played, dice = new_model(), game.start(), [], random.Random(seed)
        while not getattr(model, "parted", False):
            moves = model.moves() if model.winners is None else None
            difference = _difference(state, model, moves)
            assert not difference, f'{difference}\nafter --moves "{", ".join(played)}"\n{state}'
            if state.is_over:
                break
            texts = sorted(prefer(model, moves) if prefer else moves)
            weights = [float(moves[text]) for text in texts] if state.is_chance else None
            played += dice.choices(texts, weights)
            model.play(played[-1])
            state = state.play(played[-1])
        seen += getattr(model, "seen", Counter())
        seen["parted" if getattr(model, "parted", False) else state.result.status] += 1
    return seen


def _difference(state, model, moves):
    if state.is_over != (model.winners is not None):
        return f"the rules give the result {state.result}, the model {model.winners}"
    if state.is_over:
        ours = {"winners": set(state.result.winners), "status": state.result.status}
        theirs = {"winners": model.winners, "status": "won" if model.winners else "drawn"}
        if hasattr(model, "ranks"):
            ours["ranks"], theirs["ranks"] = state.result.ranks, model.ranks()
    else:
        listed = sorted(map(str, state.moves()))
        chances = {str(move): chance for move, chance in state.chances().items()}
        ours = {"player": state.player, "moves": listed, "chances": chances}
        theirs = {
            "player": model.player,
            "moves": sorted(moves),
            "chances": moves if isinstance(moves, dict) else {},
        }
    for key in ours:
        if ours[key] != theirs[key]:
            return f"{key}: the rules give {ours[key]}, the model {theirs[key]}"
    return None
