"""Tree search in games with secrets: what it may know, the worlds that it samples, its moves."""

from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import rulerun
from rulerun.search.agents import hint, make_agent
from rulerun.search.runner import Runner
from rulerun.search.secret import ismcts
from rulerun.search.secret.bot import SecretBot
from tests.look_alikes import cut, every_game_with_secrets, look_alikes
from tests.shipped_games import load

GAMES = Path(__file__).with_name("games")
SECRETS = Path(__file__).parents[1] / "compiler" / "cases" / "secrets.game"


def played(name, moves, **options):
    path = GAMES / f"{name}.game"
    match = rulerun.Match(rulerun.load(path if path.exists() else name, **options), seed=1)
    match.play_all(moves)
    return match


def bot_for(match, engine="native"):
    return SecretBot(Runner(match.game._engine, engine), seed=1)


def think(bot, match, simulations):
    return bot.think(match.view(match.state.player), simulations, None)


def choices_of(match, player):
    """How many moves had been made each time that the player had to choose."""
    states = enumerate(match.states)
    return [n for n, s in states if s.player == player and not s.is_chance and not s.is_over]


@every_game_with_secrets
def test_histories_that_look_alike_give_the_same_move(name):
    asked = 0
    fewest = look_alikes(name)[0][1].game  # each setting costs a compile
    for player, *pair in (each for each in look_alikes(name) if each[1].game == fewest):
        for length in choices_of(pair[0], player)[-1:]:
            one, other = (cut(match, length) for match in pair)
            found = [think(bot_for(match), match, 30) for match in (one, other)]
            assert found[0] == found[1]
            moves = (make_agent("mcts:30", m.game, 4)(m.view(player)) for m in (one, other))
            assert len(set(moves)) == 1
            asked += one.moves != other.moves
    assert asked


@pytest.mark.parametrize("name", ["hearts", "go-fish", "crazy-eights", "dominoes", SECRETS])
def test_every_world_is_a_legal_history_that_looks_the_same(name):
    match = rulerun.Match(load(name), 2, move_limit=100)
    while not match.is_over:
        match.play_random()
    player = match.game.players[1]
    match = cut(match, choices_of(match, player)[-2])
    bot = bot_for(match)
    think(bot, match, 2_000)
    other = rulerun.Match(match.game, 0)
    for word in bot._tree.world.steps["move"][: len(match.moves)]:
        listed = bot._runner.listed(bot._runner.pack(other.state._position))
        other.play(other.state.moves()[listed.index(word)])
    assert other.knowledge(player) == match.knowledge(player)
    assert other.moves != match.moves


def posterior(match):
    """The chance of each position that the mover may be in, if the others play at random."""
    player, odds = match.state.player, Counter()
    lines = match.knowledge(player).splitlines()

    def visit(other, chance):
        if other.knowledge(player).splitlines() != lines[: len(other.moves) + 1]:
            return
        if len(other.moves) == len(match.moves):
            odds[other.state._position] += chance
            return
        state, moves = other.state, other.state.moves()
        even = Fraction(1, 1 if state.player == player else len(moves))
        for move, share in (state.chances() or dict.fromkeys(moves, even)).items():
            other.play(move)
            visit(other, chance * share)
            other.undo()

    visit(rulerun.Match(match.game, 0), Fraction(1))
    return {position: chance / odds.total() for position, chance in odds.items()}


DEALT = "deal a 1_red, deal b 1_black, deal c 2_red, deal b 2_black, play 1_red, deal a 3_black"


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("suits", f"{DEALT}, play 1_black, deal b 1_red, play 2_red, deal c 1_black"),
        ("suits", f"{DEALT}, pass 2_black, play 2_red, deal c 1_red"),
        ("suits", f"{DEALT}, play 1_black, deal b 3_red"),
        ("weighted", "throw 1, again 1"),
    ],
)
def test_worlds_are_as_likely_as_enumeration_says(name, moves):
    match = played(name, moves)
    expected, bot, sampled = posterior(match), bot_for(match), Counter()
    think(bot, match, 1)
    for draw in range(1, 4_001):
        bot._search(4 * draw, 2**62)
        sampled[bot._tree.root.tobytes()] += 1 / 4_000
    found = {bot._runner.layout.unpack(np.frombuffer(k, np.int64)): n for k, n in sampled.items()}
    assert found.keys() == expected.keys()
    assert len(expected) > 1
    assert sum(abs(found[each] - expected[each]) for each in expected) / 2 < 0.04


def test_both_engines_search_alike():
    match = played("suits", f"{DEALT}, pass 2_black")
    bots = [bot_for(match, engine) for engine in ("native", "reference")]
    assert think(bots[0], match, 6) == think(bots[1], match, 6)
    assert bots[0]._tree.entries.tobytes() == bots[1]._tree.entries.tobytes()


def test_a_bot_moves_the_same_whatever_it_was_asked_before():
    match = rulerun.Match(load("crazy-eights"), 1, move_limit=60)
    while not match.is_over:
        match.play_random()
    lengths, kept = choices_of(match, match.game.players[0]), bot_for(match)
    for length in (*lengths[:4], lengths[-1], lengths[1]):
        then = cut(match, length)
        assert think(kept, then, 40) == think(bot_for(then), then, 40)


@pytest.mark.parametrize(("card", "move"), [("king", "call"), ("jack", "fold")])
def test_it_knows_its_own_card(card, move):
    match = played("kuhn-poker", f"deal first queen, deal second {card}, bet")
    assert str(hint(match.view("second")).move) == move


def test_it_guesses_what_is_likeliest():
    """The odds of 0 + 2, 1 + 1 and 2 + 0 are as 2, 9 and 2, whatever was really thrown."""
    match = played("weighted", "throw 0, again 2")
    found = think(bot_for(match), match, 20_000)
    assert (str(found.move), found.value) == ("guess 1", pytest.approx(9 / 13, abs=0.08))


def test_without_a_history_it_deals_the_unseen_cards():
    typed = ", ".join(f"type {digit}" for digit in range(1, 10))
    dealt = "deal keeper 1, deal thief 2, deal keeper 3, deal thief 4"
    match = played("password", f"{dealt}, {typed}, open")
    bot = bot_for(match)
    found = think(bot, match, 50)
    assert (str(found.move), found.value) == ("steal", 1)
    assert bot._found.totals["errors"] > 0


def test_playouts_are_cut_short_only_where_they_decide_nothing():
    """Random gin rummy nearly always runs through the stock, in over 100 moves. Hearts takes 52."""
    lengths = {}
    for name in ("gin-rummy", "hearts"):
        match = rulerun.Match(load(name), 1)
        while match.state.is_chance:
            match.play_random()
        bot = bot_for(match)
        think(bot, match, 4 * ismcts.PROBES + 1)
        lengths[name] = bot._tree.counters[0]["spent"]
    assert lengths["gin-rummy"] == ismcts.SHORT_PLAYOUT
    assert lengths["hearts"] > 40


def test_a_game_may_start_at_any_position():
    start = played("kuhn-poker", "deal first queen, deal second king").state
    match = rulerun.Match(start.game, 1, position=start.position)
    match.play("bet")
    bot = bot_for(match)
    assert str(think(bot, match, 200).move) == "call"
    assert bot._tree.counters["guesses"] == 100


def test_it_beats_random_play_in_a_playtest():
    game = load("dominoes")
    agents = ["mcts:200", *["random"] * (len(game.players) - 1)]
    playtest = rulerun.simulate(game, 40, agents=agents, seed=1, jobs=1)
    assert playtest.wins[game.players[0]] > 40 / len(game.players) + 5
