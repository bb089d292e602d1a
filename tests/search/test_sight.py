"""The hash of what a seat sees of packed words, against its views and seen moves."""

from pathlib import Path

import pytest

import rulerun
from rulerun.core import secrets
from rulerun.search.runner import Runner
from rulerun.search.sight import seen_key, sight_of

CASES = Path(__file__).parents[1] / "compiler" / "cases"


@pytest.mark.parametrize("path", [CASES / "secrets.game", CASES / "dealing.game", "kuhn-poker"])
def test_keys_are_equal_exactly_when_the_same_is_seen(path):
    game = rulerun.load(path)
    program, runner = game._program, Runner(game._engine, "reference")
    sight, pairs, hidden = sight_of(runner), set(), 0
    match = rulerun.Match(game, 2, move_limit=60)
    while not match.is_over:
        position = match.state._position
        words = runner.pack(position)
        for seat in range(len(game.players)):
            keys = set()
            for move, word in zip(match.state.moves(), runner.listed(words), strict=True):
                after = match.state.play(move)._position
                key = seen_key(sight, words, word, runner.pack(after), seat)
                seen = secrets.seen_move(program, position[0], move._raw, seat)
                view = secrets.view(program, after, seat)
                pairs.add(((position[0], seat, key), (position[0], seat, seen, view)))
                hidden += key in keys
                keys.add(key)
        match.play_random()
    assert len(pairs) == len({key for key, _ in pairs}) == len({seen for _, seen in pairs})
    assert hidden
