"""Two histories that a player cannot tell apart show them the same, and let them do the same."""

import pytest

import rulerun
from tests.look_alikes import every_game_with_secrets, find_look_alikes, look_alikes


def assert_alike(player, one, other):
    assert one.moves != other.moves
    assert one.knowledge(player) == other.knowledge(player)
    for states in zip(one.states, other.states, strict=True):
        if states[0] != states[1] and states[0].player == player and not states[0].is_chance:
            assert [*map(str, states[0].moves())] == [*map(str, states[1].moves())], "legal moves"
    views = one.state.view(player), other.state.view(player)
    assert views[0] == views[1]
    assert str(views[0]) == str(views[1])


@every_game_with_secrets
def test_histories_that_look_alike_give_the_same_view_and_moves(name):
    assert look_alikes(name)
    for player, one, other in look_alikes(name):
        assert_alike(player, one, other)


def test_a_rule_that_reads_a_hidden_card_is_caught(tmp_path):
    path = tmp_path / "peek.game"
    path.write_text(
        "extends: kuhn-poker\nturn: {betting: {bet: {when: no (hand of opponent and king)}}}\n"
    )
    with pytest.raises(AssertionError, match="legal moves"):
        for triple in find_look_alikes(rulerun.load(path), 12):
            assert_alike(*triple)
