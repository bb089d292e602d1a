"""An exported page describes only what a seat sees, and its cards are played by touch."""

from playwright.sync_api import expect

from tests.export.lockstep import cargo_of, node
from tests.export.test_page import seat
from tests.look_alikes import attempts, every_game_with_secrets, moments


@every_game_with_secrets
def test_histories_that_look_alike_are_described_alike(name):
    def answers(match, viewer, tried):
        here = {"moves": [*map(str, match.moves)], "viewer": viewer}
        view = ask("call", name="view", shown=len(match.moves), **here)
        cells = [cell["name"] for cell in view["position"]["cells"]]
        clicks = (ask("call", name="click", picked=[], cell=cell, **here) for cell in cells[::9])
        return view, *clicks, *(ask("call", name="read", move=move, **here) for move in tried)

    with node() as ask:
        for player, one, other in moments(name):
            ask("open", cargo=cargo_of(one.game))
            viewer, tried = one.game.players.index(player), attempts(one, other)
            assert answers(one, viewer, tried) == answers(other, viewer, tried)
            assert answers(one, "all", []) != answers(other, "all", [])


def test_a_draft_is_played_by_touch_by_two_who_share_a_phone(export, device):
    phone = device(export("farmers-market"))
    seat(phone, "bo")
    for player in ["ann", "bo"] * 5:
        expect(phone["#turn"]).to_contain_text(f"Pass to {player}")
        expect(phone["#cards .near"]).to_have_count(0)
        phone.press(f"Show what {player} sees")
        phone["#cards .target"].first.tap()
    expect(phone["#turn.ended"]).to_be_visible()
    expect(phone["#cards button"]).to_have_count(10)
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 390
