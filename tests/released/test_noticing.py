"""The tests of the promises fail on a removal or a change, and pass on an addition."""

import click
import pytest

import rulerun
from rulerun import shipped
from rulerun.cli import perft
from tests.released import surface
from tests.released import test_promises as promises

RELEASE = promises.RELEASES[0]


def losses(part):
    return surface.lost(promises.read(RELEASE / f"surface/{part}.json"), surface.PARTS[part]())


@pytest.mark.parametrize(
    ("undo", "loss"),
    [
        (lambda self, count=1, quietly=False: None, None),
        (lambda self, moves=1: None, "count is gone"),
        (lambda self, count=2: None, "default was '1', and is '2'"),
        (lambda self, quietly=False, count=1: None, "place was 0, and is 1"),
        (lambda self, count=1, /: None, "by name is gone"),
        (lambda self, count=1, *, why: None, "now also why"),
    ],
)
def test_a_signature(undo, loss, monkeypatch):
    monkeypatch.setattr(rulerun.Match, "undo", undo)
    assert [loss in each for each in losses("python")] == ([True] if loss else [])


def test_a_name_and_an_attribute(monkeypatch):
    monkeypatch.setattr(rulerun, "__all__", [name for name in rulerun.__all__ if name != "solve"])
    monkeypatch.delattr(rulerun.Game, "about")
    assert losses("python") == [" > rulerun.solve is gone", " > Game.about is gone"]


@pytest.mark.parametrize(
    ("flag", "kind", "loss"),
    [
        ("--depth", click.IntRange(0, 10**6), None),
        ("--depth", click.IntRange(1, 10), "most was 1000, and is 10"),
        ("--plies", click.IntRange(1, 1000), "--depth is gone"),
    ],
)
def test_a_flag(flag, kind, loss, monkeypatch):
    others = [each for each in perft.command.params if "--depth" not in each.opts]
    monkeypatch.setattr(perft.command, "params", [*others, click.Option([flag], type=kind)])
    assert [loss in each for each in losses("commands")] == ([True] if loss else [])


def test_json_keys(monkeypatch):
    def as_dict(result):
        return {"status": 0, "ranks": result.ranks, "added": 1}

    monkeypatch.setattr(rulerun.Result, "as_dict", as_dict)
    monkeypatch.setattr(
        surface, "_OUTPUTS", [n for n in surface._OUTPUTS if n.startswith("play n")]
    )
    found = "\n".join(losses("outputs"))
    assert ".result.winners is gone" in found
    assert ".result.status: text is gone" in found
    assert "ranks" not in found


@pytest.fixture
def edit_draughts(tmp_path, monkeypatch):
    """Ships an edited draughts, and says which of the tests of shipped games then fail."""
    frozen = RELEASE / "rules/shipped/classics/draughts.game"
    tests = {
        "play": (promises.test_a_shipped_game_plays_and_is_numbered_as_it_was, frozen),
        "keys": (promises.test_a_shipped_game_keeps_its_keys_players_and_options, frozen),
    } | {
        path.parent.name: (promises.test_a_variant_of_a_shipped_game_plays_as_it_did, path)
        for path in RELEASE.glob("variants/*/draughts.game")
    }

    def failing(old, new):
        edited = tmp_path / "draughts.game"
        edited.write_text(frozen.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        monkeypatch.setitem(shipped.games(), "draughts", edited)
        for name, (test, path) in tests.items():
            try:
                test(RELEASE, path)
            except (AssertionError, rulerun.RuleError, rulerun.IllegalMove):
                yield name

    return failing


@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        ("terms:\n", "terms:\n  royal: my king\n", set()),
        ("crowned", "promoted", {"keys", "using"}),
        ("origin", "departure", {"using", "overriding"}),
        ("range: 0..80", "range: 0..90", {"play", "using"}),  # scales a plane otherwise
    ],
)
def test_a_shipped_game(old, new, failing, edit_draughts):
    assert set(edit_draughts(old, new)) == failing
