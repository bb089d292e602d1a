import json
import threading
import tracemalloc
from collections import Counter

import numpy as np
import pytest

import rulerun
from rulerun import limits
from rulerun.play import Game
from rulerun.search.agents import AgentFault
from rulerun.source import parse
from tests.playtest.runs import HERE, OVERFLOW, TOSS, figures, game, near

FIRST_MOVE = "tests.playtest.bots:first_move"


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [("sputnik", 3, {}), ("totolospi", 4, {"sections": 2}), ("tic-tac-toe", None, {})],
)
def test_every_figure_is_the_same_for_any_threads_and_either_engine(name, players, options):
    played = game(name, players, **options)
    runs = [
        rulerun.simulate(played, 40, seed=5, engine=engine, jobs=jobs)
        for engine, jobs in [("reference", 1), ("reference", 3), ("native", 1), ("native", 7)]
    ]
    assert [run.engine for run in runs] == ["reference", "reference", "native", "native"]
    for run in runs[1:]:
        assert figures(run) == figures(runs[0])
        assert run.match("longest").moves == runs[0].match("longest").moves
    assert figures(rulerun.simulate(played, 40, seed=6)) != figures(runs[0])


def test_many_batches_add_up_the_same_for_any_threads():
    one, many = (
        rulerun.simulate(game("tic-tac-toe"), 1_000_003, seed=1, jobs=jobs, sample=10)
        for jobs in (1, 5)
    )
    assert figures(one) == figures(many)
    assert sum(one.wins.values()) + one.draws == one.games == 1_000_003


def test_the_report_says_what_the_games_show_when_replayed_one_by_one():
    playtest = rulerun.simulate(game("sputnik", 3, rescue="anytime"), 25, seed=8, engine="native")
    wins, order, cells, uses, saved = Counter(), Counter(), Counter(), Counter(), []
    lengths, turns, choices = [], [], []
    for number in range(25):
        match = playtest.match(number)
        names, (winner,) = match.game.players, match.result.winners
        wins[winner] += 1
        order[(names.index(winner) - names.index(match.states[1].player)) % 3] += 1
        made = list(zip(match.states[1:], match.moves[1:], strict=False))  # after the lot
        lengths.append(len(match.moves))
        turns.append(sum(move.action in ("fly", "rescue") for _, move in made))
        choices += [len(state.moves()) for state, _ in made]
        uses.update(move.action for _, move in made)
        cells.update(move.choices[0] for _, move in made)
        saved += [state.player == winner for state, move in made if move.action == "rescue"][:1]

    report = playtest.as_dict()
    sample = report["sample"]
    assert Counter(report["wins"]) == wins
    assert [place["wins"] for place in report["order"]] == [order[0], order[1], order[2]]
    assert report["mean_moves"] == pytest.approx(sum(lengths) / 25)
    assert sample["turns"]["mean"] == pytest.approx(sum(turns) / 25)
    assert sample["branching"] == pytest.approx(
        {
            "mean": sum(choices) / len(choices),
            "most": max(choices),
            "forced": choices.count(1) / len(choices),
        }
    )
    assert sample["cells"] == cells
    actions = {each["action"]: each for each in sample["actions"]}
    assert {name: each["uses"] for name, each in actions.items()} == uses
    assert actions["rescue"]["games"] == len(saved) > 0
    assert actions["rescue"]["user_wins"] == sum(saved) / len(saved)
    assert playtest.match("longest").moves == playtest.match(lengths.index(max(lengths))).moves
    assert playtest.match("shortest").moves == playtest.match(lengths.index(min(lengths))).moves


@pytest.mark.parametrize("engine", ["reference", "native"])
def test_a_game_at_the_move_limit_is_unfinished_and_never_drawn(engine):
    playtest = rulerun.simulate(game(TOSS), 2000, seed=1, move_limit=2, engine=engine)
    assert playtest.draws == 0
    assert near(playtest.unfinished, 2000, 9 / 16)
    assert near(playtest.wins["bob"], 2000, 3 / 16)  # a win on the last move allowed counts
    assert playtest.match("unfinished").result.status == "unfinished"
    with pytest.raises(LookupError, match="was drawn"):
        playtest.match("drawn")


def test_the_longest_game_is_found_outside_the_sample():
    playtest = rulerun.simulate(game(TOSS), 300_000, seed=1, sample=5)
    report = playtest.as_dict()
    assert report["sample"]["games"] == 5
    assert len(playtest.match("longest").moves) == report["lengths"]["longest"] > 30


def test_the_sample_shrinks_when_games_are_long():
    playtest = rulerun.simulate(game(TOSS, odds=0), 50, seed=1)
    assert (playtest.unfinished, playtest.mean_moves) == (50, limits.MOVES.value)
    assert playtest.as_dict()["sample"]["games"] == 2


def test_a_game_that_is_over_at_the_start():
    rules = (
        "{language: 1, name: x, players: [a, b], turn: {go: {wait: {when: false}, stuck: draw}}}"
    )
    for engine in ("reference", "native"):
        playtest = rulerun.simulate(Game(parse(rules, "x.game")), 9, engine=engine)
        assert (playtest.draws, playtest.as_dict()["mean_moves"]) == (9, 0)


def test_two_endings_on_one_line_are_told_apart():
    rules = """
        extends: toss.game
        turn: {cast: {throw: {do: if pips > 1 then me wins else draw}}}
    """
    playtest = rulerun.simulate(Game(parse(rules, "x.game", HERE)), 400, seed=1)
    won, drawn = playtest.as_dict()["endings"]
    assert (won["rule"], won["games"]) == ("if pips > 1 then me wins", playtest.wins["ann"])
    assert (drawn["rule"][-4:], drawn["games"]) == ("draw", playtest.draws)


def test_a_cancelled_run_equals_a_shorter_one():
    cancel, reports = threading.Event(), []

    def progress(done, total):
        reports.append((done, total, threading.current_thread()))
        if done:
            cancel.set()

    played = game("sputnik")
    cut = rulerun.simulate(played, 10**11, seed=1, sample=0, progress=progress, cancel=cancel)
    assert cut.partial
    assert reports[0] == (0, 10**11, threading.current_thread())
    assert reports[-1][0] == cut.games > 0
    whole = rulerun.simulate(played, cut.games, seed=1, sample=0)
    assert figures(cut) == figures(whole) | {"partial": True}


def test_a_run_cancelled_before_any_game_still_reports():
    cancel = threading.Event()
    cancel.set()
    report = rulerun.simulate(game(TOSS), 10, cancel=cancel).as_dict()
    assert (report["games"], report["partial"], report["findings"]) == (0, True, [])


def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        try:
            rulerun.simulate(game(TOSS), games, seed=1, jobs=2, sample=0)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(100_000)
    assert peak(20_000_000) < peak(200_000) + 1_000_000  # a twentieth of a byte a game


def test_a_fault_is_the_same_diagnostic_everywhere_and_says_how_to_reach_it():
    found = []
    for engine, jobs in [("reference", 1), ("native", 1), ("native", 4)]:
        with pytest.raises(rulerun.RuleError) as raised:
            rulerun.simulate(game(OVERFLOW), 5000, seed=1, engine=engine, jobs=jobs)
        found.append(raised.value.diagnostics)
    assert found[0] == found[1] == found[2]
    assert found[0][0].line == 13
    assert ", ".join(["throw 2"] * 6) in found[0][0].notes[-1]


def test_rotation_gives_every_agent_every_seat():
    # One match is left, so whoever moves first wins.
    nim = game("nim", heaps="1")
    fixed, rotated = (
        rulerun.simulate(nim, 40, agents=[FIRST_MOVE, "random"], seed=1, rotate=rotate)
        for rotate in (False, True)
    )
    assert [each["wins"] for each in fixed.as_dict()["by_agent"].values()] == [40, 0]
    assert any("kept their seats" in sentence for sentence in fixed.findings())
    assert not any("moves first" in sentence for sentence in fixed.findings())
    assert [each["wins"] for each in rotated.as_dict()["by_agent"].values()] == [20, 20]
    assert rotated.wins == {"first": 40, "second": 0}
    assert rotated.findings()[0] == "These games show no agent to be the strongest."


def test_wins_are_credited_to_the_agent_that_sat_there():
    playtest = rulerun.simulate(
        game("sputnik", 3), 9, agents=[FIRST_MOVE, "random", "random"], seed=1, rotate=True
    )
    wins = 0
    for number in range(9):
        match = playtest.match(number)
        seat = match.game.players[number % 3]
        made = zip(match.states, match.moves, strict=False)
        assert all(move == state.moves()[0] for state, move in made if state.player == seat)
        wins += seat in match.result.winners
    by_agent = playtest.as_dict()["by_agent"]
    assert (by_agent[FIRST_MOVE]["wins"], by_agent["random"]["wins"]) == (wins, 9 - wins)


def test_tree_search_is_found_stronger_whatever_the_threads():
    one, three = (
        rulerun.simulate(game("sputnik"), 16, agents="mcts:300,random", seed=1, rotate=True, jobs=j)
        for j in (1, 3)
    )
    assert figures(one) == figures(three)
    assert one.findings()[0].startswith("`mcts:300` does better")


def test_a_bots_fault_reaches_the_caller():
    with pytest.raises(AgentFault, match="z9"):
        rulerun.simulate(game("tic-tac-toe"), 5, agents="tests.playtest.bots:cheat")


@pytest.mark.parametrize(
    "wrong",
    [
        {"games": 0},
        {"games": 1e3},
        {"games": limits.GAMES.value + 1},
        {"jobs": limits.JOBS.value + 1},
        {"seed": -1},
        {"sample": -1},
        {"move_limit": 0},
        {"engine": "fast"},
        {"agents": "human"},
        {"agents": ["random"] * 3},
    ],
)
def test_wrong_arguments_are_named(wrong):
    (name,) = wrong
    with pytest.raises(ValueError, match=f"{name}|human"):
        rulerun.simulate(game(TOSS), **wrong)


def test_numpys_integers_are_whole_numbers():
    three = np.int64(3)
    playtest = rulerun.simulate(rulerun.load(TOSS, three), three, seed=three, move_limit=three)
    report = json.loads(json.dumps(playtest.as_dict()))
    assert (len(report["wins"]), report["games"], report["seed"]) == (3, 3, 3)
    assert playtest.match(np.int64(1)).moves == playtest.match(1).moves


def first_free(state):
    return state.moves()[0]


def test_a_function_is_an_agent():
    # Taking the cells in order gives x the first, third, fifth and seventh: a diagonal.
    played = rulerun.simulate(game("tic-tac-toe"), 3, agents=first_free)
    assert (played.wins, played.mean_moves) == ({"x": 3, "o": 0}, 7)
    assert played.as_dict()["agents"] == ["first_free", "first_free"]


def test_functions_of_one_name_are_told_apart():
    agents = [lambda state: state.moves()[0], lambda state: str(state.moves()[0])]
    report = rulerun.simulate(game("tic-tac-toe"), 4, agents=agents, rotate=True).as_dict()
    assert list(report["by_agent"]) == ["<lambda>", "<lambda> 2"]


def test_a_function_is_blamed_for_its_fault():
    with pytest.raises(AgentFault, match="`len` is at fault: while choosing for o it raised Type"):
        rulerun.simulate(game("tic-tac-toe"), 1, agents=["random", len])


@pytest.mark.parametrize("agents", [3, ["random", None]])
def test_what_is_no_agent_is_explained(agents):
    with pytest.raises(TypeError, match="a name or a function"):
        rulerun.simulate(game(TOSS), 1, agents=agents)


def test_one_playtest_is_not_compared_with_itself():
    alone = rulerun.compare([rulerun.simulate(game(TOSS), 1)], ["toss"])
    assert alone.findings() == ["There is nothing to compare `toss` with."]
