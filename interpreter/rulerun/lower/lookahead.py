"""Rules that look ahead: `afterwards`, by one move, and `must`, to the end of the turn.

Each calls a routine, which is an action's effect with every exit turned into a value. For
`afterwards` that is the condition. For `must` it is the best that the rest of the turn can reach:
the greatest value of any next move, each tried by a routine in turn, or what `must` measures if the
player has no move left. Those values are shifted to be 1 or more, so that 0 can mean no move.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from rulerun.core import build, ir
from rulerun.core.blocks import walk
from rulerun.core.facts import bounds, facts, locals_in, subexpressions
from rulerun.core.program import Action, Guard, Routine, Stage
from rulerun.diagnostics import Span
from rulerun.frozen import frozen


@frozen
class Trying:
    """The move that a rule is about: an action of a stage, with its choices."""

    phase: str
    me: int
    action: str
    choices: tuple[ir.Local, ...]


@frozen
class Must:
    """The higher `value` is at the end of the turn, the better."""

    trying: Trying
    value: ir.Expr
    span: Span
    reason: str | None


class Lookahead:
    """Routines are asked for while rules are lowered, and made when the stages are all there."""

    def __init__(self) -> None:
        self._indexes: dict[Hashable, int] = {}
        self._makers: list[Callable[[Sequence[Stage]], Routine]] = []

    def routines(self, stages: Sequence[Stage]) -> tuple[Routine, ...]:
        return tuple(make(stages) for make in self._makers)  # which may ask for more, as it goes

    def afterwards(self, trying: Trying, value: ir.Expr, span: Span) -> ir.Expr:
        """A number, as it would be after the move."""
        outer = locals_in(value) - {local.index for local in trying.choices}
        read = (node for node in subexpressions([value]) if isinstance(node, ir.Local))
        others = {local.index: local for local in read if local.index in outer}
        parameters = (*trying.choices, *others.values())

        def make(stages: Sequence[Stage]) -> Routine:
            _, action = _find(stages, trying)
            return Routine(parameters, _returning(action.effect, lambda _: value, value), span)

        index = self._index((trying, value), make)
        return ir.Call(index, parameters, *bounds(value), facts(value).slots)

    def obliged(self, stages: list[Stage], musts: Sequence[Must]) -> list[Stage]:
        """The stages, allowing only the best moves of each action that has a `must`."""
        changed = list(stages)
        for must in musts:
            at, action = _find(stages, must.trying)
            number, search = stages[at].actions.index(action), _Search(self, stages, must)
            best = search.best([each for each in stages[at].moves if _action(each) == number], at)
            test = ir.Compare("==", search.tried(at, number, must.trying.choices), best)
            guard = Guard(test, must.span, must.reason, len(action.choices))
            stage, guarded = changed[at], replace(action, guards=(*action.guards, guard))
            changed[at] = replace(
                stage,
                actions=tuple(guarded if n == number else a for n, a in enumerate(stage.actions)),
                moves=tuple(_only_if(test, s) if _action(s) == number else s for s in stage.moves),
            )
        return changed

    def _index(self, key: Hashable, make: Callable[[Sequence[Stage]], Routine]) -> int:
        if key not in self._indexes:
            self._indexes[key] = len(self._makers)
            self._makers.append(make)
        return self._indexes[key]


class _Search:
    """Goes through the rest of a turn for one `must`, heeding no other on the way."""

    def __init__(self, lookahead: Lookahead, stages: Sequence[Stage], must: Must) -> None:
        self._lookahead, self._stages, self._must = lookahead, stages, must
        self._value = build.arithmetic("-", must.value, ir.Const(bounds(must.value)[0] - 1))

    def best(self, moves: Sequence[ir.Stmt], stage: int) -> ir.Expr:
        """The greatest value of any of these moves, as they were lowered; 0 if there is none."""

        def greatest(statement: ir.Stmt) -> ir.Expr:
            match statement:
                case ir.For(local, domain, [inner]):
                    return ir.Max(local, domain, greatest(inner))
                case ir.If(test, [inner]):
                    return ir.Select(test, greatest(inner), build.ZERO)
            assert isinstance(statement, ir.Offer)
            tried = self.tried(stage, statement.action, statement.choices)
            return ir.Select(build.TRUE, tried, build.ZERO)

        return build.greatest_of(map(greatest, moves))

    def tried(self, stage: int, number: int, choices: Sequence[ir.Expr]) -> ir.Call:
        action = self._stages[stage].actions[number]

        def make(_: Sequence[Stage]) -> Routine:
            body = _returning(action.effect, self._onward, self._value)
            return Routine(tuple(choice.local for choice in action.choices), body, self._must.span)

        index = self._lookahead._index((self._must, stage, number), make)
        return ir.Call(index, tuple(choices), 1, bounds(self._value)[1], facts(self._value).slots)

    def _onward(self, leaving: ir.Exit) -> ir.Expr:
        if not isinstance(leaving, ir.Goto) or leaving.ends_turn:
            return self._value
        if (stage := self._stages[leaving.stage]).is_chance:
            return self._value
        best = self.best(stage.moves, leaving.stage)
        return build.select(build.compare("<", build.ZERO, best), best, self._value)


def _find(stages: Sequence[Stage], trying: Trying) -> tuple[int, Action]:
    at = [(stage.phase, stage.player) for stage in stages].index((trying.phase, trying.me))
    return at, next(action for action in stages[at].actions if action.name == trying.action)


def _action(moves: ir.Stmt) -> int:
    return next(each.action for each in walk((moves,)) if isinstance(each, ir.Offer))


def _only_if(test: ir.Expr, moves: ir.Stmt) -> ir.Stmt:
    match moves:
        case ir.For(body=[inner]):
            return replace(moves, body=(_only_if(test, inner),))
        case ir.If(then=[inner]):
            return replace(moves, then=(_only_if(test, inner),))
    return ir.If(test, (moves,))


def _returning(effect: ir.Block, value: Callable[[ir.Exit], ir.Expr], like: ir.Expr) -> ir.Block:
    """A move that would be a fault gets the highest value, so that playing it shows the fault.

    Only those faults matter here that would put a number outside its range.
    """
    block: list[ir.Stmt] = []
    for statement, following in zip(effect, (*effect[1:], None), strict=False):
        match statement:
            case ir.If(_, then, otherwise):
                arms = _returning(then, value, like), _returning(otherwise, value, like)
                block.append(replace(statement, then=arms[0], otherwise=arms[1]))
            case ir.For(_, _, body):
                block.append(replace(statement, body=_returning(body, value, like)))
            case ir.Require(condition, _):
                if _stores_a_number(following):
                    faulted = (ir.Return(ir.Const(bounds(like)[1]), fault=True),)
                    block += build.branch(build.negate(condition), faulted)
            case ir.Goto() | ir.Switch() | ir.Finish():
                block.append(ir.Return(value(statement), span=statement.span))
            case _:
                block.append(statement)
    return tuple(block)


def _stores_a_number(statement: ir.Stmt | None) -> bool:
    if isinstance(statement, ir.Store):
        return statement.slot.shape == "number"
    return isinstance(statement, ir.StoreAt | ir.StoreCounter)
