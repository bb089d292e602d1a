"""The bot that `studio --bot` names."""

import pytest

from rulerun.play.settings import Settings
from rulerun.search.learning.botfile import read_bot, write_bot
from rulerun.studio.desk import Desk
from rulerun.studio.refusal import Refusal
from rulerun.studio.rulefile import RuleFile
from rulerun.studio.store import EntryStore
from tests.search.cases import game
from tests.search.models import random_model


def test_it_plays_the_rules_that_it_was_trained_for_and_no_others(tmp_path, monkeypatch, database):
    monkeypatch.chdir(tmp_path)
    write_bot("a.bot", game("tic-tac-toe"), random_model(game("tic-tac-toe")), overwrite=False)
    file = RuleFile("tic-tac-toe")
    start = file, EntryStore(database, file.path), Settings(), 1, None
    desk, text = Desk(*start, read_bot("a.bot")), file.read().text
    rest = Settings().to_json(), "1", ["place a1", "place b1", "place a2", "place b2"], "trained"
    assert desk.file()["trained"]
    assert desk.bot(text, *rest)["move"] == "place a3"
    with pytest.raises(Refusal, match="other rules"):
        desk.bot(f"{text}\nevaluate: 1\n", *rest)
    with pytest.raises(Refusal, match="--bot"):
        Desk(*start).bot(text, *rest)
