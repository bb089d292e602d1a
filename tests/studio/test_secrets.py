"""Games with secrets in the studio: what its replies hold, and cards under the pointer."""

import json

from playwright.sync_api import expect

import rulerun
from rulerun import shipped
from rulerun.play.settings import Settings
from rulerun.studio.desk import Desk
from rulerun.studio.refusal import Refusal
from rulerun.studio.rulefile import RuleFile
from rulerun.studio.store import EntryStore
from tests.look_alikes import attempts, every_game_with_secrets, moments


def replies(desk, text, match, seat, tried):
    settings, moves = Settings.of(match.game).to_json(), [*map(str, match.moves)]
    here = text, settings, str(match.seed), moves

    def reply(call, *fields):
        try:
            return call(*here, *fields, viewer=seat)
        except Refusal as refusal:
            return str(refusal)

    cells = [cell.name for cell in match.game._program.board.cells]
    return [
        reply(desk.view, len(moves)),
        reply(desk.view, len(moves) // 2),
        reply(desk.pick, []),
        match.is_over or reply(desk.pin),
        match.is_over or desk.arrange(*here, None, None),
        *(reply(desk.read, move) for move in tried),
        *(reply(desk.click, [], cell) for cell in cells[:: len(cells) // 3 + 1]),
    ]


@every_game_with_secrets
def test_histories_that_look_alike_get_the_same_replies(name, database):
    file = RuleFile(str(shipped.games()[name]))
    desk, text = Desk(file, EntryStore(database, file.path), Settings(), None), file.read().text
    for player, one, other in moments(name):
        seat, tried = one.game.players.index(player), attempts(one, other)
        assert replies(desk, text, one, seat, tried) == replies(desk, text, other, seat, tried)
        assert replies(desk, text, one, "all", [])[0] != replies(desk, text, other, "all", [])[0]


def test_a_deal_comes_at_once_and_sealed(launch):
    studio, match = launch("kuhn-poker"), rulerun.Match(rulerun.load("kuhn-poker"), 0)
    mine, theirs = (match.play_random().choices[-1] for _ in range(2))
    answer = studio.call("bot", bot="random")
    moves = [answer["move"], *answer["rest"]]
    assert len(moves) == 2
    assert len(moves[0]) == len(moves[1])
    assert "deal" not in json.dumps(answer)

    def history(**fields):
        return [each["move"] for each in studio.call("view", moves=moves, **fields)["history"]]

    assert history() == history(viewer=9) == ["deal first ?", "deal second ?"]
    assert history(viewer=0) == [f"deal first {mine}", "deal second ?"]
    assert history(viewer="all") == [f"deal first {mine}", f"deal second {theirs}"]
    assert "not yours" in studio.call("hint", moves=moves, viewer=1)["error"]
    record = studio.call("record", moves=moves)["record"]
    assert studio.call("open", record=record)["moves"] == moves
    for damaged in "~", "~a", "~é", "~AAAA", moves[0]:
        assert studio.call("view", moves=[moves[0], damaged])["stop"].startswith("move 2 cannot")


def test_people_who_share_the_screen_get_a_cover_and_a_designer_sees_all(visit):
    studio = visit("kuhn-poker")
    faces = studio["#cards button"]
    expect(faces).to_have_count(1)
    first = faces.get_attribute("data-key")
    assert studio.moves() == ["deal 2 cards"]
    expect(studio["#seed"]).to_have_text("")
    studio.seat("second")
    expect(faces).to_have_count(0)
    studio.press("Show what first sees")
    expect(faces).to_have_attribute("data-key", first)
    studio.press("bet")
    expect(studio["#turn"]).to_contain_text("Pass to second")
    expect(faces).to_have_count(0)
    expect(studio["#hint"]).to_be_disabled()
    studio.press("Show what second sees")
    expect(faces).to_have_count(1)
    assert faces.get_attribute("data-key") != first
    studio["#see-all input"].check()
    expect(faces).to_have_count(3)
    expect(studio["#seed"]).to_have_text("Seed 0")
    studio.page.reload()
    expect(studio["#turn"]).to_contain_text("Pass to second")
    expect(faces).to_have_count(0)


def test_a_card_that_several_actions_take_is_picked_first(visit):
    studio = visit("cairns", width=390)
    studio.seat("bo")
    studio.press("Show what ann sees")
    card = studio["#cards .target"].first
    name = card.get_attribute("data-key")
    card.click()
    expect(studio["#cards .picked"]).to_have_attribute("data-key", name)
    offered = studio["#offers button"].evaluate_all("all => all.map(each => each.dataset.key)")
    assert {key.split()[1] for key in offered if key} == {name}
    studio["#offers button"].first.click()
    expect(studio["#history .move"].nth(1)).to_contain_text(offered[0].split()[0])
