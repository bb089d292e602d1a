"""A list of legal moves must not give a secret away, however that is hidden."""

from pathlib import Path

import pytest

import rulerun
from rulerun.verify.allowance import Allowance
from rulerun.verify.sampling import Coverage, Sampler

PARENT = Path(__file__).parents[1] / "compiler" / "cases" / "secrets.game"


@pytest.mark.parametrize(
    ("condition", "leaks"),
    [
        ("guess of after(me) is 0", True),
        ("a1 in mine of after(me)", True),
        ("depth of a1 > 0", True),
        ("pips of my brow > 6", True),
        ("some (seal on rack of after(me))", True),
        ("my guess is 0 or pips of brow of after(me) > 6", False),
        ("count(mine of after(me)) + count(hand of after(me)) > 1", False),
    ],
)
def test_a_condition_on_what_the_mover_cannot_see(condition, leaks, tmp_path):
    (tmp_path / "parent.game").write_text(PARENT.read_text(encoding="utf-8"), encoding="utf-8")
    (tmp_path / "peek.game").write_text(f"""\
extends: parent.game
pieces: {{seal: {{}}, ring: {{}}}}
setup: put seal on rack of (a or b)
turn: {{play: {{peek: {{when: "{condition}"}}}}}}
""")
    sampler = Sampler(rulerun.load(tmp_path / "peek.game"), Coverage())
    sampler.play(Allowance(400))
    assert [(each.code, each.line) for each in sampler.warnings] == [
        ("hidden-condition", 4)
    ] * leaks
