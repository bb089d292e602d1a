"""A damaged rule file gives a playable game or a diagnostic with a true position."""

import random
from collections import Counter

from rulerun import shipped
from rulerun.diagnostics import RuleError
from rulerun.play.match import Match
from tools.damage import assert_sound, damage, load

FILES = 300


def outcome(text, folder):
    game = load(text, folder)
    if game is None:
        return "refused"
    try:
        match = Match(game, seed=1, move_limit=30)
        while not match.is_over:
            match.play_random()
        assert str(match.state)
    except RuleError as fault:
        assert_sound(fault)
        return "faulted"
    return "played"


def test_damaged_shipped_games():
    paths = list(shipped.games().values())
    outcomes = Counter()
    for seed in range(FILES):
        chance, path = random.Random(seed), paths[seed % len(paths)]
        text = path.read_text(encoding="utf-8").partition("\ntests:")[0]
        for _ in range(chance.choice([1, 1, 1, 2, 3])):
            text = damage(text, chance)
        try:
            outcomes[outcome(text, path.parent)] += 1
        except Exception as error:
            error.add_note(f"seed {seed}, from {path.name}:\n{text}")
            raise
    assert min(outcomes["refused"], outcomes["played"]) > FILES // 20, outcomes
