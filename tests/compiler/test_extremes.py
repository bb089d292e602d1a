"""Rules at the edge of the limits play or are refused by name, with no overflow or stall."""

import pytest

from rulerun import RuleError, limits, play, source
from rulerun.core import blocks

HEAD = """\
language: 1
name: Extremes
players: [a, b]
pieces: {stone: {}}
variables: {v: {start: 1, range: 1..9}}
dice: {die: {count: 2, faces: 1..50}}
"""
GRID = "board: {grid: square, columns: 4, rows: 4}\n"


def nested(form, depth, core):
    for _ in range(depth):
        core = form.format(core)
    return core


def action(**keys):
    parts = (f"      {key}: |\n" + "".join(f"        {line}\n" for line in text.split("\n"))
             for key, text in keys.items())  # fmt: skip
    return GRID + "turn:\n  play:\n    go:\n" + "".join(parts)


def loops(depth, statement):
    return "".join(f"{' ' * n}for i in v..1\n" for n in range(depth)) + " " * depth + statement


def asking(depth):
    actions = "".join(f"    g{n}: {{when: can(g{n + 1})}}\n" for n in range(depth))
    return f"{GRID}turn:\n  play:\n{actions}    g{depth}: {{}}\n"


def regions(depth):
    chain = "".join(f"r{n}: r{n + 1}, " for n in range(depth))
    return action(do="draw").replace("rows: 4", f"rows: 4, regions: {{{chain}r{depth}: a1}}")


def moves(rules):
    state = play.Game(source.parse(HEAD + rules, "extremes.game", None)).start()
    state.play(state.moves()[0])
    return [str(move) for move in state.moves()]


def refusals(rules):
    with pytest.raises(RuleError) as caught:
        moves(rules)
    return {diagnostic.message for diagnostic in caught.value.diagnostics}


# Each takes two levels for every one of `depth`.
DEEP = {
    "sums": lambda depth: action(when="0 < " + nested("sum(me, {})", depth, "v")),
    "steps": lambda depth: action(when="some " + nested("neighbours({})", depth, "empty")),
    "can": asking,
    "a rule in loops": lambda depth: action(do=loops(depth, "set v to " + "- " * depth + "0 + 1")),
    "an end in loops": lambda depth: (
        action(do=loops(depth, "end turn"))
        + f"end: |\n  {loops(depth, 'eliminate nobody').replace(chr(10), chr(10) + '  ')}\n"
    ),
}


@pytest.mark.parametrize("case", DEEP)
def test_rules_play_just_within_the_depth_and_are_refused_past_it(case):
    half = limits.RULE_DEPTH.value // 2
    assert moves(DEEP[case](half - 3))
    assert refusals(DEEP[case](half + 1)) == {limits.RULE_DEPTH.refusal}


def test_a_region_may_be_at_the_end_of_a_long_chain_of_others():
    assert moves(regions(10 * limits.RULE_DEPTH.value)) == ["go"]


def test_an_argument_that_is_used_twice_is_worked_out_once():
    # Written out, this is 2**25 steps. Each call moves one row up or down, so from a1 an odd
    # number of them ends on the even rows.
    rules = action(choose="spot in " + nested("twice({})", 25, "first(empty)"))
    terms = "terms: {twice(x): 'step(x, north) or step(x, south)'}\n"
    assert moves(terms + rules) == ["go a2", "go a4"]


def test_a_list_of_numbers_cannot_be_doubled_for_ever():
    def doubled(times):
        return "terms: {d(x): x or x}\n" + action(choose="n in " + nested("d({})", times, "v..2"))

    assert moves(doubled(6)) == ["go 1", "go 2"]
    assert refusals(doubled(40)) == {limits.RULE_DEPTH.refusal}


def test_divisors_inside_divisors_are_rewritten_once_each():
    # With v at 1, the innermost quotient is 1 on row 1 and else 0, and all the others are 1.
    quotient = nested("v / max(1, {})", 35, "row of spot")
    rules = action(choose="spot in column(1)", require=f"{quotient} is row of spot")
    assert moves(rules) == ["go a1"]


@pytest.mark.parametrize(
    "rules",
    [
        action(choose="m in 1..16\nn in 1..16", require="sum(1..700000, it * m + n) > 3"),
        action(roll="n from die", require="sum(1..700000, it * n) > 3"),
        action(when="not can(far)\n" * 100)
        + "    far: {choose: n in 1..300000, require: n * n mod 4 is 3}\n",
    ],
    ids=["for each choice", "for each throw", "for each can"],
)
def test_a_long_loop_that_is_run_again_and_again_is_refused(rules):
    assert refusals(rules) == {limits.WORK.refusal}


def test_two_short_choices_are_not_both_written_out_round_a_large_rule():
    # 256 copies of these 30 loops would take LLVM a quarter of a minute.
    tests = "\n".join(f"sum(1..v, it * m + n + {k}) > 3" for k in range(30))
    rules = HEAD + action(choose="m in 1..16\nn in 1..16", require=tests)
    program = play.Game(source.parse(rules, "extremes.game", None))._program
    assert blocks.size(program.stages[0].moves) < 20 * 30 * 16


def test_a_long_fixed_loop_is_still_a_constant():
    length = "sum(1..2000, it) - 2000 * 2001 / 2 + count(cells where sum(1..500, row of a1) > 1)"
    assert moves(action(when=f"line(empty, {length} - 12) is cells")) == ["go"]


def test_a_die_of_very_many_faces_is_one_range():
    rules = action(roll="n from die", require="n > 19998")
    text = HEAD.replace("count: 2, faces: 1..50", f"faces: 1..{limits.DICE_THROWS.value}") + rules
    state = play.Game(source.parse(text, "extremes.game", None)).start()
    assert [str(move) for move in state.moves()] == ["go 19999", "go 20000"]
    with pytest.raises(play.IllegalMove):
        state.play("go 20001")


def test_a_word_for_very_many_kinds_of_piece_counts_as_many_words():
    kinds = ", ".join(f"k{n}k: {{}}" for n in range(400))
    rules = HEAD.replace("stone: {}", kinds) + action(when="no owner of a1\n" * 200)
    with pytest.raises(RuleError, match=limits.WRITTEN_OUT.about):
        play.Game(source.parse(rules, "extremes.game", None))
