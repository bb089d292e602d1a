import random
import tracemalloc

import pytest

import rulerun
from rulerun.search.agents import hint, make_agent
from rulerun.search.bot import Bot
from rulerun.search.runner import Runner
from tests.search.cases import after, game


def bot_for(game, seed=1, engine="native", **more):
    return Bot(Runner(game._engine, engine), seed, **more)


def think(state, simulations=5_000, **more):
    return bot_for(state.game, **more).think(state, simulations, None)


def play(game, specs, seed):
    """The states and the moves of one game."""
    agents = dict(zip(game.players, (make_agent(s, game, seed) for s in specs), strict=True))
    rng, states, moves = random.Random(seed), [game.start()], []
    while not (state := states[-1]).is_over:
        odds = state.chances()
        moves.append(
            rng.choices(list(odds), odds.values())[0] if odds else agents[state.player](state)
        )
        states.append(state.play(moves[-1]))
    return states, moves


def test_keeps_the_value_when_the_same_player_moves_again():
    choice = think(game("extra-turn").start())
    assert str(choice.move) == "continue"
    assert choice.value == pytest.approx(4 / 5, abs=0.04)
    assert not choice.proven


@pytest.mark.parametrize("name", ["helpful-opponent", "loaded-die"])
@pytest.mark.parametrize("seed", range(3))
def test_expects_no_help_from_the_opponent_or_the_dice(name, seed):
    assert str(think(game(name).start(), seed=seed).move) == "settle"


@pytest.mark.parametrize("pile", [21, 22, 23])
def test_proves_a_win(pile):
    start = game("pile", size=24).start()
    choice = think(start.play(f"grab {24 - pile}"), 100_000)
    assert (str(choice.move), choice.value, choice.proven) == (f"grab {pile % 4}", 1, True)
    assert choice.simulations < 100_000


def test_proves_a_loss_and_a_draw():
    lost = think(game("pile", size=24).start(), 100_000)
    drawn = think(game("tic-tac-toe").start(), 1_000_000)
    assert (lost.value, lost.proven, drawn.value, drawn.proven) == (0, True, 0.5, True)


def test_plays_for_its_team():
    # From 6, ann cannot take the last, and leaves it to bob only by taking 3.
    choice = think(game("team-pile", size=6).start())
    assert (str(choice.move), choice.value, choice.proven) == ("grab 3", 1, True)


def test_foresees_who_is_put_out():
    choice = think(game("last-one-in").start())
    assert (str(choice.move), choice.value, choice.proven) == ("oust cy", 1, True)


def test_proves_nothing_that_a_loser_decides():
    choice = think(game("kingmaker").start())
    assert (str(choice.move), choice.proven) == ("beg", False)
    assert choice.value == pytest.approx(0.5, abs=0.05)


def test_the_eighth_seat_takes_its_win():
    state = after(game("pile", players=8, size=24), ",".join(["grab 3"] * 7))
    assert state.player == "hal"
    assert (str(think(state).move), think(state).value) == ("grab 3", 1)


def test_finds_the_one_win_among_thousands_of_moves():
    assert str(think(game("wide").start(), 30_000).move) == "pick 61 43"


def test_a_position_with_more_moves_than_the_memory_holds_is_still_played():
    start = game("wide").start()
    assert think(start, 100, memory=10_000).move in start.moves()


@pytest.mark.parametrize("places", [5, 10**8])
def test_a_game_without_an_end_does_not_hang(places):
    choice = think(game("endless", places=places).start(), 20_000)
    assert (choice.value, choice.proven, choice.simulations) == (0.5, False, 20_000)


def test_does_not_dawdle_over_a_win():
    states, moves = play(game("dawdle"), ["mcts:1000"] * 2, 1)
    assert states[-1].result.winners == ("ann",)
    assert len(moves) < 20


@pytest.mark.parametrize("engine", ["native", "reference"])
@pytest.mark.parametrize("most", [1, 60], ids=["in the tree", "in a playout"])
def test_a_fault_in_the_rules_is_the_usual_diagnostic(most, engine):
    state = start = game("overflow", most=most).start()
    with pytest.raises(rulerun.RuleError) as played:
        while True:
            state = state.play("raise 2")
    with pytest.raises(rulerun.RuleError) as searched:
        think(start, engine=engine)
    ours, theirs = searched.value.diagnostics[0], played.value.diagnostics[0]
    assert (ours.code, ours.span) == (theirs.code, theirs.span)


@pytest.mark.parametrize("name", ["connect-four", "extra-turn"])
def test_both_engines_search_alike(name):
    start = game(name).start()
    assert think(start, 200, engine="native") == think(start, 200, engine="reference")


def test_a_seed_repeats_its_game_and_another_does_not():
    first, again, other = (play(game("connect-four"), ["mcts:300"] * 2, s)[1] for s in (1, 1, 2))
    assert first == again != other


def test_a_resumed_game_equals_an_uninterrupted_one():
    board = game("connect-four")
    states, moves = play(board, ["mcts:300"] * 2, 5)
    for ply, move in enumerate(moves):
        resumed = make_agent("mcts:300", board, 5, earlier=states[ply % 2 : ply : 2])
        assert resumed(states[ply]) == move


def test_keeps_its_tree_between_moves():
    start = game("pile", size=24).start()
    bot = bot_for(start.game)
    assert bot.think(start, 100_000, None).proven
    later = bot.think(start.play("grab 3"), 100_000, None)
    assert (later.proven, later.simulations) == (True, 0)


def test_memory_is_bounded_and_the_search_stays_sound():
    # Only the fourth column stops three in a row along the bottom from winning.
    state = after(game("connect-four"), "a1, g1, b1, g2, c1")
    think(state, 10_000, memory=2**16)  # loads all that a full tree needs
    tracemalloc.start()
    choice = think(state, 200_000, memory=2**19)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (str(choice.move), choice.simulations) == ("drop d1", 200_000)
    assert peak < 1.3 * 2**19


def test_a_time_limit_ends_the_search():
    start = game("connect-four").start()
    assert make_agent("mcts:0.01s", start.game, 1)(start) in start.moves()


def test_beats_random_play_at_sputnik():
    board = game("sputnik")
    winners = [play(board, ["mcts:2000", "random"], s)[0][-1].result.winners for s in range(6)]
    assert winners == [("red",)] * 6


def test_a_hint_says_what_is_proven():
    start = game("pile", size=24).start()
    assert str(hint(start.play("grab 1"))) == "Play grab 3: it wins, whatever the reply."
    assert str(hint(start)).startswith("Every move loses to best play")
    assert str(hint(game("extra-turn").start())).startswith("Try continue: it scored")
    with pytest.raises(ValueError, match="chance makes the next move"):
        hint(game("sputnik").start())


@pytest.mark.parametrize("seed", range(6))
def test_a_win_that_another_side_may_withhold_is_not_proven(seed):
    start = game("joint-win").start()
    assert not think(start, 200, seed=seed).proven
    choice = think(start.play("trust"), 200, seed=seed)
    assert (choice.proven, choice.value) == (True, 1)
