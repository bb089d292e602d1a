"""The author's words: where they are told, and when they no longer hold."""

import pickle

import pytest

import rulerun
from rulerun.cli import run
from rulerun.english import plain
from rulerun.play import internal
from rulerun.play.narration import ending
from rulerun.rulebook import rulebook

PARENT = """
language: 1
name: Race
players: [red, blue]
options:
  goal: {about: GOAL, range: 2..5, default: 3}
board:
  track: 9
  path: 0..8
  regions: {mud: field(4)}
pieces: {runner: {about: RUNNER, owned: true}}
dice: {die: {about: DIE, faces: 1..2}}
tables: {boosts: [1, 2]}
variables: {runs: {about: RUNS, start: 0, range: 0..99}}
terms:
  stride: boosts(pips)
  landing: ahead(my runner, stride)
  far: number of my runner >= goal
setup: put runner of players on field(0)
turn:
  cast:
    throw: {about: THROW, roll: pips from die, then: race}
  race:
    run:
      about: RUN
      when: no (landing and mud)
      do: |
        move my runner to landing
        add 1 to runs
    stuck: I lose
end:
  - if far then I win
  - if runs is 99 then draw
score: runs
words:
  paths: PATHS
  setup: SETUP
  regions: {mud: MUD}
  tables: {boosts: BOOSTS}
  terms: {stride: STRIDE, landing: LANDING, far: FAR}
  steps: {race: {run: [STEP]}}
  stuck: {race: STUCK}
  end: [WIN, DRAW]
  score: SCORE
"""
ALL = {word.strip(",{}[]") for word in PARENT.split() if word.isupper()} - {"I"}


def load(tmp_path, variant="", **options):
    (tmp_path / "race.game").write_text(PARENT)
    (tmp_path / "a.game").write_text(f"extends: race.game\n{variant}\n")
    return rulerun.load(tmp_path / "a.game", options=options)


def lost(game):
    page = rulebook(game)
    return {word for word in ALL if not any(word + end in page for end in "< \n")}


@pytest.mark.parametrize(
    ("variant", "outdated"),
    [
        ("name: Same", ""),
        ("terms: {stride: boosts(pips)}", ""),
        ("terms: {stride: pips}", "STRIDE LANDING RUN STEP"),
        ("tables: {boosts: [2, 2]}", "BOOSTS STRIDE LANDING RUN STEP"),
        ("options: {goal: {default: 4}}", "FAR WIN DRAW"),
        ("board: {path: 0..7}", "PATHS LANDING RUN STEP"),
        ("board: {regions: {mud: field(5)}}", "MUD RUN STEP"),
        ("dice: {die: {faces: 1..3}}", "DIE THROW"),
        ("turn: {race: {run: {do: move my runner to landing}}}", "RUN STEP RUNS"),
        ("turn: {race: {stuck: end turn}}", "STUCK"),
        ("turn: {race: {wait: {}}}", "STUCK"),
        ("end: if far then I lose", "WIN DRAW"),
        ("score: 0 - runs", "SCORE"),
        ("setup: put runner of players on field(1)", "SETUP"),
        ("terms: {stride: pips}\nwords: {terms: {landing: LANDING}}", "STRIDE RUN STEP"),
    ],
)
def test_a_variant_loses_just_the_words_that_it_outdates(tmp_path, variant, outdated):
    assert lost(load(tmp_path, variant)) == set(outdated.split())


def test_they_stay_lost_in_the_merged_rules_that_records_hold(tmp_path):
    game = pickle.loads(pickle.dumps(load(tmp_path, "terms: {stride: pips}")))
    assert lost(game) == {"STRIDE", "LANDING", "RUN", "STEP"}


def test_a_further_variant_may_still_remove_them(tmp_path):
    load(tmp_path, "terms: {stride: pips}")
    (tmp_path / "b.game").write_text("extends: a.game\nturn: {race: {run: {about: null}}}\n")
    assert lost(rulerun.load(tmp_path / "b.game")) == {"STRIDE", "LANDING", "RUN", "STEP"}


def test_another_option_sets_words_aside_and_marks_an_about(tmp_path):
    wording = internal.wording(
        load(tmp_path, "turn: {cast: {throw: {about: T., when: goal > 1}}}", goal=5)
    )
    assert plain(wording.end()).startswith("If the field number of your runner is at least 5,")
    assert wording.summary("cast", "throw") == "T. (Written for the usual goal.)"
    assert wording.summary("race", "run") == "RUN"


@pytest.mark.parametrize(
    ("variant", "moves", "why"),
    [
        ("", "2 run 1 run 1 run", "WIN"),
        ("", "2 run 1 run 2", "STUCK"),
        ("", "2 run", ""),
        ("end: if runs is 1 then draw", "2 run", "If runs is 1, the game is a draw."),
        (
            "turn: {race: {stuck: draw}}",
            "2 run 1 run 2",
            "If you have no move, the game is a draw.",
        ),
        ("turn: {race: {run: {do: I win}}}", "1 run", "You win."),
    ],
)
def test_the_end_is_told_in_the_words_of_its_rule(tmp_path, variant, moves, why):
    state = load(tmp_path, variant).start()
    for move in moves.split():
        state = state.play(move)
    assert ending(state) == why


def test_steps_give_way_to_english_under_another_option():
    def told(ko):
        return plain(
            internal.wording(rulerun.load("go", options={"ko": ko})).action("play", "place")
        )

    assert "before your opponent's last move" in told("simple")
    assert told("positional").startswith("Choose the spot: an empty cell.")


def test_check_warns_of_steps_for_no_action(tmp_path, capsys):
    load(tmp_path, "words: {steps: {race: {ran: [Go.]}}}")
    run(["check", str(tmp_path / "a.game")])
    assert "`ran`, which is no action of `race`" in "".join(capsys.readouterr())
