"""What a test can expect of its position: one function for each key of `expect`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import TypeAlias

from rulerun import syntax
from rulerun.core.facts import facts
from rulerun.core.ir import Sort
from rulerun.core.piles import piles_on
from rulerun.core.program import Position, Program, Variable, counter, value
from rulerun.diagnostics import Diagnostic, RuleError, Span, listing
from rulerun.engine.naming import value_name
from rulerun.lower.values import Cell, Cells, Number, Pieces
from rulerun.play import AmbiguousMove, IllegalMove, MalformedMove, Move, internal
from rulerun.play.move import shortened
from rulerun.play.result import unfinished
from rulerun.resolve.entries import pairs, scalars
from rulerun.source.nodes import Mapping, Node, Scalar
from rulerun.syntax import tree
from rulerun.verify.balance import balance
from rulerun.verify.scene import WRONG_TEST, Scene, written_moves

Expectation: TypeAlias = Callable[[Scene, Node], Iterator[Diagnostic]]

_COMPARISONS = frozenset({"is", "is not", "in", "not in", "<", "<=", ">", ">="})
_SORTS: dict[type, Sort] = {Number: "number", Cell: "cell", Cells: "cells", Pieces: "cells"}


def _legal(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    expected, refused = _read(scene, written_moves(node))
    yield from refused
    if others := [move for move in scene.state.moves() if move not in expected]:
        verb = "is" if len(others) == 1 else "are"
        yield scene.failure(node.span, f"{listing(others, 'and', 24)} {verb} legal too")


def _allowed(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    yield from _read(scene, written_moves(node))[1]


def _read(scene: Scene, texts: Iterable[tuple[str, Span]]) -> tuple[set[Move], list[Diagnostic]]:
    """The moves that are legal, and a failure for the first that is not, naming the rest."""
    moves: set[Move] = set()
    refusals: list[tuple[IllegalMove, Span]] = []
    for text, span in texts:
        scene.pay(span)
        try:
            moves.add(scene.state.move(text))
        except IllegalMove as refusal:
            refusals.append((refusal, span))
    if not refusals:
        return moves, []
    (first, span), *rest = refusals
    hint = f"also refused: {listing((each.move for each, _ in rest), 'and')}" if rest else None
    return moves, [scene.failure(span, str(first), hint, first.span)]


def _illegal(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    cases: list[tuple[str, Span, Node | None]]
    if isinstance(node, Mapping):
        cases = [(move.text, move.span, reason) for move, reason in pairs(node)]
    else:
        cases = [(text, span, None) for text, span in written_moves(node)]
    for text, span, reason in cases:
        scene.pay(span)
        try:
            internal.refuse_as_own_action(scene.state, text)
            scene.state.move(text)
        except IllegalMove as refusal:
            yield from _wrong_refusal(scene, refusal, span, reason)
        else:
            yield scene.failure(span, f"`{text}` is legal")


def _wrong_refusal(
    scene: Scene, refusal: IllegalMove, span: Span, reason: Node | None
) -> Iterator[Diagnostic]:
    if isinstance(reason, Scalar) and reason.text.strip():
        if _plain(reason.text) not in _plain(refusal.reason):
            difference = f"`{refusal.move}` is refused for another reason: {refusal.reason}"
            yield scene.failure(reason.span, difference, rule=refusal.span)
    elif isinstance(refusal, MalformedMove | AmbiguousMove):  # a slip must not pass for a rule
        yield WRONG_TEST.at(span, str(refusal))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _chances(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    assert isinstance(node, Mapping)
    chances = scene.state.chances()
    if not chances:
        yield scene.failure(node.span, "the next move is not made by chance")
        return
    for text, share in node.entries.items():
        assert isinstance(share, Scalar)
        if not re.fullmatch(r"[0-9]{1,20}(\.[0-9]{1,20}|/[1-9][0-9]{0,19})?", share.text):
            raise WRONG_TEST.error(share.span, "this is not a chance", "write it like `1/6`")
        moves, refused = _read(scene, [(text, node.keys[text].span)])
        yield from refused
        for move in moves:
            if chances[move] != Fraction(share.text):
                yield scene.failure(share.span, f"the chance of `{move}` is {chances[move]}")


def _turn(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    assert isinstance(node, Scalar)
    scene.seat_of(node.text, node.span)
    if scene.state.player != node.text:
        yield scene.failure(node.span, f"expected {node.text} to move, but {_standing(scene)}")


def _phase(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    assert isinstance(node, Scalar)
    if scene.state.phase != scene.phase_named(node):
        yield scene.failure(node.span, f"expected the phase `{node.text}`, but {_standing(scene)}")


def _standing(scene: Scene) -> str:
    state = scene.state
    if state.result:
        return f"the game is over: {state.result}"
    if state.player is None:
        return "the lot has not been drawn"
    return f"it is {state.player}'s turn, in the phase `{state.phase}`"


def _board(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    assert isinstance(node, Scalar)
    program, actual = internal.program(scene.game), internal.position(scene.state)
    expected = scene.drawn(node, actual)
    differences = [
        f"{cell.name} holds {found}, not {wanted}"
        for cell in program.board.cells
        if (found := _pieces(program, actual, cell.bit))
        != (wanted := _pieces(program, expected, cell.bit))
    ]
    differences += _variables_apart(program, actual, expected)
    if differences:
        more = f", and {len(differences) - 1} more differ" if differences[1:] else ""
        boards = (f"found:\n{scene.state}", f"expected:\n{internal.state_at(scene.game, expected)}")
        notes = (*boards, "\n".join(differences)) if more else boards
        yield scene.failure(node.span, differences[0] + more, notes=notes)


def _variables_apart(program: Program, actual: Position, expected: Position) -> Iterator[str]:
    def reading(variable: Variable, position: Position, bit: int) -> str:
        if variable.sort == "truth":
            return value_name(program, "truth", value(position, variable.slot) >> bit & 1)
        return str(counter(position, variable.slot, bit))

    for variable in (each for each in program.variables if each.per_cell):
        for cell in program.board.cells:
            found, wanted = (reading(variable, each, cell.bit) for each in (actual, expected))
            if found != wanted:
                yield f"`{variable.name}` of {cell.name} is {found}, not {wanted}"


def _pieces(program: Program, position: Position, bit: int) -> str:
    held = []
    for pile in piles_on(program, position, bit):
        owner = "" if pile.layer.owner is None else f"{program.players[pile.layer.owner]} "
        held.append(f"{pile.count} {owner}{pile.layer.kind}".removeprefix("1 "))
    return f"`{', '.join(held)}`" if held else "nothing"


def _position(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    assert isinstance(node, Scalar)
    expected, found = scene.state_of(node), scene.state
    positions = internal.positions(scene.game)
    wanted, written = (
        positions.like(node.text, internal.position(each)) for each in (expected, found)
    )
    if wanted != written:
        yield scene.failure(node.span, f"the position is `{written}`")


def _that(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    for scalar in scalars(node):
        for condition in syntax.conditions(scalar):
            scene.pay(condition.span)
            test = internal.compiled(scene.game).expression(condition.test, scene.seat).truth()
            if not scene.evaluate(test, condition.span):
                difference = condition.reason or f"`{condition.span.text}` does not hold"
                found = ", and ".join(_compared(scene, condition.test))
                yield scene.failure(condition.span, difference, found or None)


def _compared(scene: Scene, test: tree.Expression) -> Iterator[str]:
    """What each side of a comparison is, where that depends on the position."""
    if not isinstance(test, tree.Binary) or test.operator not in _COMPARISONS:
        return
    for side in test.left, test.right:
        try:
            operand = internal.compiled(scene.game).expression(side, scene.seat)
        except RuleError:  # a word that only the other side gives a meaning
            continue
        value = operand.value
        if isinstance(value, Number | Cell | Cells | Pieces) and facts(value.expr).slots:
            found = scene.evaluate(value.expr, side.span)
            name = value_name(internal.program(scene.game), _SORTS[type(value)], found)
            verb = "is on" if isinstance(value, Pieces) and found else "is"
            yield f"`{operand.text}` {verb} {shortened(name, 80)}"


def _result(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    assert isinstance(node, Scalar)
    *names, verb = re.findall(r"[^\s,]+", node.text) or [""]
    result = scene.state.result or unfinished()
    if verb in ("win", "wins") and names:
        names = [name for name in names if name != "and" or name in scene.game.players]
        winners = {scene.game.players[scene.seat_of(name, node.span)] for name in names}
        as_expected = winners == set(result.winners)
    elif node.text in ("draw", "a draw", "drawn", "unfinished"):
        as_expected = result.status == ("unfinished" if verb == "unfinished" else "drawn")
    elif node.text in ("lost", "won"):
        as_expected = result.status == node.text
    else:
        hint = "write `NAME wins`, `NAME and NAME win`, `won`, `lost`, `draw` or `unfinished`"
        raise WRONG_TEST.error(node.span, f"`{node.text}` is not a result", hint)
    if not as_expected:
        difference = f"expected `{node.text}`, but {_standing(scene)}"
        yield scene.failure(node.span, difference, rule=internal.ending_rule(result))


def _ranks(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    assert isinstance(node, Mapping)
    result = scene.state.result
    if result is None:
        yield scene.failure(node.span, f"expected the game to be over, but {_standing(scene)}")
        return
    for name, place in node.entries.items():
        assert isinstance(place, Scalar)
        scene.seat_of(name, node.keys[name].span)
        if result.ranks[name] != place.value:
            yield scene.failure(place.span, f"{name} is in place {result.ranks[name]}")


def _scores(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    assert isinstance(node, Mapping)
    if not internal.program(scene.game).verdict.scores:
        hint = "give them with `I win by 2`, or with the top key `score`"
        raise WRONG_TEST.error(node.span, "this game has no scores", hint)
    result = scene.state.result
    if result is None:
        yield scene.failure(node.span, f"expected the game to be over, but {_standing(scene)}")
        return
    for name, score in node.entries.items():
        assert isinstance(score, Scalar)
        scene.seat_of(name, node.keys[name].span)
        if result.scores[name] != score.value:
            difference = f"{name} scores {result.scores[name]}"
            yield scene.failure(score.span, difference, rule=internal.ending_rule(result))


def _counts(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    """Pays as it goes, so that a count cannot run away."""
    engine = internal.engine(scene.game)
    level = Counter([internal.position(scene.state)])
    for depth, expected in enumerate(scalars(node), 1):
        if depth > 1:
            before, level = level, Counter()
            for position, ways in before.items():
                for move in engine.moves(position):
                    level[scene.allowance.apply(engine, position, move)] += ways
                    scene.pay(expected.span, 0)
        total = 0
        for position, ways in level.items():
            total += ways * engine.count(position)
            scene.pay(expected.span, 0)
        if total != expected.value:
            difference = f"there are {total} sequences of length {depth}, not {expected.text}"
            yield scene.failure(expected.span, difference)
            return


# A new key needs its function here and its entry in the schema.
EXPECTATIONS: dict[str, Expectation] = {
    "legal": _legal,
    "allowed": _allowed,
    "illegal": _illegal,
    "chances": _chances,
    "turn": _turn,
    "phase": _phase,
    "board": _board,
    "position": _position,
    "that": _that,
    "result": _result,
    "ranks": _ranks,
    "scores": _scores,
    "counts": _counts,
    "balance": balance,
}
