"""Works out the chances of a throw of dice."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import combinations_with_replacement

from rulerun import limits
from rulerun.core import ir
from rulerun.core.facts import facts
from rulerun.core.meaning import Evaluator, place
from rulerun.core.program import Dice
from rulerun.diagnostics import did_you_mean, past_limit
from rulerun.lower.expressions import Expressions
from rulerun.lower.scope import Scope
from rulerun.lower.values import Number, Throw
from rulerun.resolve import declarations, entries
from rulerun.resolve.equipment import BAD_DICE, is_number

Faces = tuple[str, ...]

_STEPS_IN_A_WORD = 40


def lower_dice(node: declarations.Dice, values: Expressions) -> tuple[Throw, Dice]:
    count = 1
    if node.count:
        count = values.lower(node.count, Scope()).constant()
        if count < 1:
            raise BAD_DICE.error(node.count.span, "at least one die must be thrown")
        if count > limits.DICE.value:
            raise past_limit(node.count.span, limits.DICE)
    faces = _faces(node, values)
    if math.comb(len(faces) + count - 1, count) > limits.DICE_THROWS.value:
        raise past_limit(node.span, limits.DICE_THROWS)
    score = _scorer(node, tuple(faces), count, values)
    weights, throws = Counter[int](), dict[int, Faces]()
    for throw in combinations_with_replacement(faces, count):
        orders = math.factorial(count) // math.prod(map(math.factorial, Counter(throw).values()))
        scored = entries.within_limit(score(throw), node.span)
        weights[scored] += orders * math.prod(faces[face] for face in throw)
        throws.setdefault(scored, throw)
    common = math.gcd(*weights.values())
    if weights.total() // common > limits.DICE_WEIGHT.value:
        raise past_limit(node.span, limits.DICE_WEIGHT)
    reduced = {scored: weights[scored] // common for scored in sorted(weights)}
    return Throw(node.name, reduced), Dice(node.name, tuple(faces), throws)


def _faces(node: declarations.Dice, values: Expressions) -> dict[str, int]:
    """The weight of each face."""
    if isinstance(node.faces, dict):
        return node.faces
    sides = values.lower(node.faces, Scope()).fixed_range()
    if sides.stop - sides.start > limits.DICE_THROWS.value:
        raise past_limit(node.faces.span, limits.DICE_THROWS)
    if not sides:
        raise BAD_DICE.error(node.faces.span, "dice need at least one face")
    return dict.fromkeys(map(str, sides), 1)


def _scorer(
    node: declarations.Dice, faces: Faces, count: int, values: Expressions
) -> Callable[[Faces], int]:
    if node.score is None:
        return lambda throw: sum(map(int, throw))
    if isinstance(node.score, declarations.Scores):
        return _by_table(node.score, faces, count)
    words = (face for face in faces if not is_number(face))
    shown = {word: ir.Local(values.locals.index((node, word)), False, 0, count) for word in words}
    operand = values.lower(node.score, Scope(names={w: Number(n) for w, n in shown.items()}))
    formula = operand.number()
    if facts(formula).slots:
        operand.constant()
    work = facts(formula).work * math.comb(len(faces) + count - 1, count)
    values.budget.spend(operand.span, work // _STEPS_IN_A_WORD)
    run = Evaluator().closure(formula)
    return lambda throw: run(
        defaultdict(int, Counter(place(shown[f]) for f in throw if f in shown))
    )


def _by_table(table: declarations.Scores, faces: Faces, count: int) -> Callable[[Faces], int]:
    scores: dict[Faces, int] = {}
    for throw, span, number in table.throws:
        if wrong := [face for face in throw if face not in faces]:
            message = f"these dice have no face `{wrong[0]}`"
            raise BAD_DICE.error(span, message, did_you_mean(wrong[0], faces))
        if len(throw) != count:
            raise BAD_DICE.error(span, f"a throw shows {count} faces, and this has {len(throw)}")
        if throw in scores:
            raise BAD_DICE.error(span, "this throw has a score already", "order does not count")
        scores[throw] = number

    def score(throw: Faces) -> int:
        found = scores.get(tuple(sorted(throw)), table.otherwise)
        if found is None:
            message = f"`score` says nothing for the throw `{' '.join(throw)}`"
            raise BAD_DICE.error(table.span, message, "add it, or add `else` for all other throws")
        return found

    return score
