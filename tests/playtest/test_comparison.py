import pytest

import rulerun
from rulerun import limits
from rulerun.play import Game
from rulerun.playtest.sweep import SweepError, variants
from rulerun.source import parse
from tests.playtest.runs import HERE, TOSS, game


def run(played, games, seed):
    return rulerun.simulate(played, games, seed=seed, engine="native", jobs=1, sample=0)


def marks(*playtests):
    measures = rulerun.compare(playtests).as_dict()["measures"]
    return {m["name"]: [v and v["differs"] for v in m["values"]] for m in measures}


def test_a_real_difference_is_marked_and_an_idle_option_is_not():
    # With odds of 1 the first player wins 4/7 in 4 moves; with 2, 2/3 in 2.
    found = marks(
        *(run(g, 5000, 1) for g in (game(TOSS), game(TOSS, tint="blue"), game(TOSS, odds=2)))
    )
    assert found["ann wins"] == found["mean moves"] == [False, False, True]
    assert "draws" not in found


def test_a_real_difference_is_not_marked_in_too_small_a_sample():
    assert marks(run(game(TOSS), 20, 1), run(game(TOSS, odds=2), 20, 1))["ann wins"] == [False] * 2


def test_a_table_of_equal_games_seldom_has_any_mark():
    # 28 comparisons a table: uncorrected, about a third of the tables would have one.
    tables = [
        marks(*(run(game(TOSS), 300, seed) for seed in range(start, start + 8)))
        for start in range(0, 480, 8)
    ]
    assert sum(any(map(any, table.values())) for table in tables) <= 6


def test_a_fair_game_is_seldom_called_unfair():
    # A lot picks who starts and the first throw ends the game, so every seat has the same chance.
    rules = parse("{extends: toss.game, players: {first: lot}}", "fair.game", HERE)
    fair = Game(rules, players=3, options={"odds": 4})
    said = [run(fair, 300, seed).findings() for seed in range(100)]
    assert all(each[0].startswith("Moving first is an advantage") for each in said)
    assert sum(any("The seat of" in sentence for sentence in each) for each in said) <= 10


def test_wins_are_not_compared_across_numbers_of_players_but_the_edge_is():
    two, three = (run(game(TOSS, players), 100_000, 1) for players in (2, 3))
    found = marks(two, three)
    assert found["ann wins"] == [False, False]
    assert found["cy wins"] == [None, False]
    assert found["first mover's edge"] == [False, True]
    measures = {m["name"]: m["values"] for m in rulerun.compare([two, three]).as_dict()["measures"]}
    edges = [each["value"] for each in measures["first mover's edge"]]
    assert edges == pytest.approx([4 / 7 - 1 / 2, 16 / 37 - 1 / 3], abs=0.006)


@pytest.mark.parametrize(
    ("sweeps", "labels"),
    [
        (["odds=3,1..2"], ["odds=3", "odds=1", "odds=2"]),
        (["tint"], ["tint=red", "tint=blue", "tint=green"]),
        (
            ["players", " reversed "],
            [f"players={n} reversed={flag}" for n in (2, 3) for flag in ("false", "true")],
        ),
    ],
)
def test_a_sweep_gives_every_combination(sweeps, labels):
    made = variants([TOSS], sweeps)
    assert [each.label for each in made] == labels
    for each in made:
        settings = {"players": len(each.game.players), **each.game.options}
        assert set(each.label.split()) <= {f"{k}={str(v).lower()}" for k, v in settings.items()}


def test_lists_are_swept_in_brackets():
    made = variants(["nim"], ["heaps=[1, 2],[3]"])
    assert [list(each.game.options["heaps"]) for each in made] == [[1, 2], [3]]


@pytest.mark.parametrize(
    ("sweeps", "cause"),
    [
        (["ods=1,2"], "did you mean `odds`"),
        (["odds"], "say which values"),
        (["odds=1,"], "a value is missing"),
        (["odds=3..1"], "is empty"),
        (["odds=1", "odds=2"], "given twice"),
        (["players=two"], "numbers of players"),
        (["odds=1..9999999999"], limits.VARIANTS.about),
        (["odds=1..100", "tint"], limits.VARIANTS.about),
    ],
)
def test_a_wrong_sweep_says_why(sweeps, cause):
    with pytest.raises(SweepError, match=cause):
        variants([TOSS], sweeps)
