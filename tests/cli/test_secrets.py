"""The terminal shows each person only what their seat sees."""

import re
from unittest import mock

import pytest

import rulerun as library
from tests.cli.commands import rulerun
from tests.look_alikes import attempts, every_game_with_secrets, moments


def resumed(match, player, typed):
    match.move_limit += 1
    # Bots in the other seats would move on, each in its own way.
    seats = ",".join(["human"] * len(match.game.players))
    typed = typed if match.state.player == player else ""
    with mock.patch("rulerun.play.records.read_record", return_value=match):  # it need not compile
        done = rulerun(f"play --resume a.json --agents {seats} --format json", typed)
    assert done.status == 0, done.err
    return done.err, match.is_over or done.out


@every_game_with_secrets
def test_histories_that_look_alike_print_alike(name):
    for player, one, other in moments(name):
        if one.state.is_chance:  # it would go on, and the two games might part
            one.move_limit = other.move_limit = len(one.moves) - 1
        legal = set(map(str, one.state.moves()))
        wrong = [text for text in attempts(one, other) if text not in legal]
        typed = "\n".join(["", "moves", "help", "position", *wrong, "board", "quit", ""])
        first, second = (resumed(each, player, typed) for each in (one, other))
        assert first == second
        assert (f"{player}> moves" in first[0]) == (one.state.player == player)


def test_one_person_sees_their_own_card_and_the_seed_only_at_the_end(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "play kuhn-poker --seed 4321 --agents human,random"
    line += " --moves 'deal first king, deal second jack, check, bet'"
    done = rulerun(line, "fold\n")
    before, after = done.out.split("first> fold")
    assert "deal king to first, 1 card to second" in before
    assert "jack" not in done.out
    assert "4321" not in before
    assert "The seed was 4321." in after
    seen = rulerun(f"{line} --see-all", "fold\n").out
    assert "second hand: jack" in seen
    assert "seed 4321" in seen


def test_people_who_share_a_screen_hand_it_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "play kuhn-poker --agents human --moves 'deal first king, deal second jack'"
    out = rulerun(line, "\nbet\n\n\nundo\n\n\nquit\n").out
    turns = re.split(r"Pass to \w+, who presses Enter", out)
    assert [set(re.findall("king|jack|queen", turn)) for turn in turns] == [
        set(),
        {"king"},
        {"jack"},
        {"king"},
    ]


def test_a_fault_does_not_list_the_moves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = "extends: kuhn-poker\nturn: {betting: {bet: {do: set my stake to my stake + 7}}}"
    (tmp_path / "faulty.game").write_text(rules)
    line = "play faulty.game --agents human,random --moves 'deal first king, deal second jack'"
    hidden, seen = (rulerun(line + flag, "bet\n").err for flag in ("", " --see-all"))
    assert "deal second jack" in seen
    assert "resume it with --see-all" in hidden
    assert "jack" not in hidden


def test_a_refusal_counts_the_cards_that_it_cannot_see():
    match = library.Match(library.load("go-fish"), 1)
    while match.state.is_chance:
        match.play_random()
    held = {card.split("_")[0] for card in match.state.value("hand")}
    lacked = next(rank for rank in "23456789" if rank not in held)
    with pytest.raises(library.IllegalMove, match="a rank that you hold"):
        match.view("red").move(f"ask blue {lacked}")
