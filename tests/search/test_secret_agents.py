"""What an agent is given in a game with secrets."""

import copy
import pickle
import sys
import types

import pytest

import rulerun
from rulerun.engine.rng import stream
from rulerun.search.agents import make_agent, parse_agents

KUHN = rulerun.load("kuhn-poker")


def played(moves):
    match = rulerun.Match(KUHN, seed=1)
    match.play_all(moves)
    return match


def test_a_playtest_gives_a_function_its_view_and_knowledge():
    given = []

    def spy(view):
        given.append(view)
        return view.moves()[0]

    rulerun.simulate(KUHN, 6, agents=["random", spy], seed=1)
    assert given
    for view in given:
        assert view.value("hand", of="first") == (None,)
        [card] = view.value("hand", of="second")
        other = "jack" if card != "jack" else "king"
        opening = "bet" if view.value("stake", of="first") == 2 else "check"
        twin = played(f"deal first {other}, deal second {card}, {opening}")
        assert view.knowledge == twin.knowledge("second")
        with pytest.raises(ValueError, match="a view lacks"):
            view.play(view.moves()[0])


def test_an_agent_that_is_handed_a_state_sees_only_the_view():
    given = []
    spec = parse_agents(lambda view: given.append(view) or "bet", 1)[0]
    state = played("deal first jack, deal second king").state
    assert str(make_agent(spec, KUHN, 1)(state)) == "bet"
    assert given == [state.view("first")]


def test_a_view_follows_its_match_back_and_forth():
    match = played("deal first jack, deal second king, bet")
    view, twin = match.view("second"), copy.copy(match)
    match.undo()
    match.play("check")
    checked = played("deal first queen, deal second king, check")
    assert match.view("second").knowledge == checked.knowledge("second") != view.knowledge
    assert twin.view("second").knowledge == view.knowledge
    assert pickle.loads(pickle.dumps(view)).knowledge == view.knowledge


def test_a_factory_is_given_no_part_of_the_generator(monkeypatch):
    seeds = []
    module = types.SimpleNamespace(make=lambda game, seed: seeds.append(seed) or print)
    monkeypatch.setitem(sys.modules, "spy", module)
    for seat in range(2):
        make_agent("spy:make", KUHN, 5, seat=seat)
    draws = [stream(5, number).draw() for number in range(3)]
    assert len(set(seeds)) == 2
    assert not {5, *(draw >> 32 for draw in draws)} & set(seeds)
