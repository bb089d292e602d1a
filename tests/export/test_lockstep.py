"""The page's WebAssembly and host agree with Python: in moves, pictures, refusals and faults.

LOCKSTEP_GAMES=N plays N whole games of each, at every number of players.
"""

import os
from pathlib import Path

import pytest

import rulerun
from rulerun.export.webpage import cargo
from rulerun.search.bot import Bot
from rulerun.search.runner import Runner
from tests.export.lockstep import hold, node
from tests.shipped_games import IS_LONG_RUN, LONGEST, every_game, load, rationed

CASES = Path(__file__).parents[1] / "compiler" / "cases"


@pytest.fixture(scope="module")
def ask():
    with node() as ask:
        yield ask


@every_game
def test_a_shipped_game(ask, name):
    if not IS_LONG_RUN:
        hold(ask, load(name), [1], rationed(load(name), 60), looks=1)
        return
    for count in load(name)._rules.player_counts:
        hold(ask, load(name, count), range(int(os.environ["LOCKSTEP_GAMES"])), LONGEST, looks=12)


@pytest.mark.parametrize("name", ["legend", "throws", "owners", "edges"])
def test_what_no_shipped_game_draws(ask, name):
    hold(ask, rulerun.load(CASES / f"{name}.game"), [1, 2], 12, looks=2)


def variant(tmp_path, text):
    (tmp_path / "variant.game").write_text(text)
    return rulerun.load(tmp_path / "variant.game")


FAULTS = {
    "extends: pig\nturn: {decision: {roll: {do: my score = my score + 90}}}": "180",
    "extends: tic-tac-toe\nturn: {play: {mark: {do: move my mark from a1 to spot}}}": "a1",
}


@pytest.mark.parametrize(("text", "detail"), FAULTS.items(), ids=FAULTS.values())
def test_a_fault_is_named_as_the_reference_engine_names_it(ask, tmp_path, text, detail):
    (fault,) = hold(ask, variant(tmp_path, text), [1], 200, looks=1)
    assert detail in fault


def test_the_search_picks_the_native_bots_move(ask):
    game = load("sputnik")
    ask("open", cargo=cargo([game]))
    match = rulerun.Match(game, 1)
    for _ in range(5):
        match.play_random()
        native = Bot(Runner(game._engine, "native"), 0).think(match.state, 300, None)
        assert ask("search", moves=[*map(str, match.moves)], simulations=300) == str(native.move)


def test_the_search_with_secrets_infers_but_does_not_peek(ask):
    """Only the total of two throws is told. The likeliest first throw is 1 if that is 2."""
    ask("open", cargo=cargo([rulerun.load(CASES.parents[1] / "search/games/weighted.game")]))
    for first, second, guess in (0, 2, 1), (2, 0, 1), (0, 0, 0), (2, 2, 2):
        moves = [f"throw {first}", f"again {second}"]
        assert ask("search", moves=moves, simulations=5_000) == f"guess {guess}"
