"""Works out the chances of a throw of dice."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import combinations_with_replacement

from rulerun import limits
from rulerun.check import entries
from rulerun.check.context import Context, Declared, Scope
from rulerun.check.expressions import lower
from rulerun.check.values import Number, Throw
from rulerun.core import ir
from rulerun.core.facts import facts
from rulerun.core.meaning import closure
from rulerun.core.program import Dice
from rulerun.diagnostics import Code, Span, did_you_mean, past_limit
from rulerun.source.nodes import Mapping, Node, Scalar
from rulerun.syntax import expression, tree

BAD_DICE = Code(
    "bad-dice",
    "The dice cannot be scored. Faces that are words need a `score`, which must cover every "
    "throw; and each weight must be at least 1.",
)

Faces = tuple[str, ...]


def read_dice(declared: Declared, context: Context) -> tuple[Throw, Dice]:
    name, span = declared.definition.name, declared.definition.span
    return context.once(
        declared.definition, f"`{name}`", span, lambda: _read(name, span, declared.node, context)
    )


def _read(name: str, span: Span, node: Node, context: Context) -> tuple[Throw, Dice]:
    count = 1
    if written := entries.scalar_at(node, "count"):
        count = lower(expression(written), Scope(context), "number").constant()
        if count < 1:
            raise BAD_DICE.error(written.span, "at least one die must be thrown")
        if count > limits.DICE.value:
            raise past_limit(written.span, limits.DICE)
    faces = _faces(entries.field(node, "faces"), span, context)
    if math.comb(len(faces) + count - 1, count) > limits.DICE_THROWS.value:
        raise past_limit(span, limits.DICE_THROWS)
    score = _scorer(entries.field(node, "score"), tuple(faces), count, span, context)
    weights, throws = Counter[int](), dict[int, Faces]()
    for throw in combinations_with_replacement(faces, count):
        orders = math.factorial(count) // math.prod(map(math.factorial, Counter(throw).values()))
        scored = entries.within_limit(score(throw), span)
        weights[scored] += orders * math.prod(faces[face] for face in throw)
        throws.setdefault(scored, throw)
    common = math.gcd(*weights.values())
    if weights.total() // common > limits.DICE_WEIGHT.value:
        raise past_limit(span, limits.DICE_WEIGHT)
    reduced = {scored: weights[scored] // common for scored in sorted(weights)}
    return Throw(name, reduced), Dice(name, tuple(faces), throws)


def _faces(node: Node | None, span: Span, context: Context) -> dict[str, int]:
    """The weight of each face. One that is listed twice is twice as likely."""
    faces = Counter[str]()
    if isinstance(node, Scalar):
        sides = lower(expression(node), Scope(context), "number").fixed_range()
        if sides.stop - sides.start > limits.DICE_THROWS.value:
            raise past_limit(node.span, limits.DICE_THROWS)
        faces.update(map(str, sides))
    elif isinstance(node, Mapping):
        for key, weight in entries.pairs(node):
            if entries.integer(weight) < 1:
                raise BAD_DICE.error(weight.span, "a face's weight must be at least 1")
            faces[_face(key)] += entries.integer(weight)
    else:
        faces.update(map(_face, entries.scalars(node)))
    if not faces:
        raise BAD_DICE.error(node.span if node else span, "dice need at least one face")
    return faces


def _face(node: Scalar) -> str:
    return str(entries.integer(node)) if entries.is_integer(node) else entries.word(node, "a face")


def _scorer(
    node: Node | None, faces: Faces, count: int, span: Span, context: Context
) -> Callable[[Faces], int]:
    words = [face for face in faces if not face.lstrip("-").isdigit()]
    if isinstance(node, Mapping):
        return _by_table(node, faces, count)
    if node is None:
        if words:
            hint = f"add a `score`; `score: {words[0]}` counts how many show `{words[0]}`"
            raise BAD_DICE.error(span, "these faces are words, so they cannot be added up", hint)
        return lambda throw: sum(map(int, throw))
    scope, shown = Scope(context), {word: context.local(0, count) for word in words}
    for word, local in shown.items():
        scope = scope.given(tree.Name(span, word), Number(local))
    operand = lower(expression(entries.scalar(node)), scope, "number")
    formula: ir.Expr = operand.number()
    if facts(formula).slots:
        operand.constant()
    context.spend(node.span, facts(formula).work * math.comb(len(faces) + count - 1, count) // 40)
    run = closure(formula)
    return lambda throw: run(
        defaultdict(int, Counter(-1 - shown[f].index for f in throw if f in shown))
    )


def _by_table(node: Mapping, faces: Faces, count: int) -> Callable[[Faces], int]:
    scores: dict[Faces, int] = {}
    for key, value in entries.pairs(node):
        if key.text == "else":
            continue
        throw = tuple(sorted(key.text.split()))
        if wrong := [face for face in throw if face not in faces]:
            message = f"these dice have no face `{wrong[0]}`"
            raise BAD_DICE.error(key.span, message, did_you_mean(wrong[0], faces))
        if len(throw) != count:
            message = f"a throw shows {count} faces, and this has {len(throw)}"
            raise BAD_DICE.error(key.span, message)
        if throw in scores:
            raise BAD_DICE.error(key.span, "this throw has a score already", "order does not count")
        scores[throw] = entries.integer(value)

    def score(throw: Faces) -> int:
        if (key := tuple(sorted(throw))) in scores:
            return scores[key]
        if "else" not in node.entries:
            message = f"`score` says nothing for the throw `{' '.join(throw)}`"
            raise BAD_DICE.error(node.span, message, "add it, or add `else` for all other throws")
        return entries.integer(node.entries["else"])

    return score
