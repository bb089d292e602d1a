"""Makes a stage of chance for each `deal`, so that engines need know nothing of dealing.

    A; deal 2 from deck to my hand; B

becomes `A`, then a stage that draws one card at a time. When none is owed or none is left it has no
move, and its `stuck` rule is `B`. Any local that `B` reads waits in a slot meanwhile, and `end` is
not run until `B` is done.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulerun.core import build, ir
from rulerun.core.blocks import expressions, walk
from rulerun.core.facts import domain_bounds, locals_in
from rulerun.core.program import Action, Choice, Guard, Stage
from rulerun.diagnostics import Span
from rulerun.frozen import frozen
from rulerun.lower.slots import Slots

SETUP = "setup"  # the phase of the deals that come before the first turn


@frozen
class Deal(ir.Store):
    """Stands where a `deal` does. Its slot holds 1 more than the cards owed, and 0 between deals.

    The next card goes to the `receiver`, unless the pile is nobody's, and `seers` says who sees it
    for each. `effect` moves it, and reads the receiver and the card as the first locals.
    """

    source: ir.Expr
    receiver: ir.Expr | None
    seers: tuple[int, ...]
    effect: ir.Block


class Dealing:
    """`waiting` are the slots that hold locals during a deal."""

    def __init__(self, stages: Sequence[Stage], slots: Slots, board_width: int) -> None:
        self.stages, self._slots, self._width = list(stages), slots, board_width
        self._waiting: dict[ir.Local, ir.Slot] = {}
        self._owed: set[ir.Slot] = set()
        self._needs: dict[int, set[ir.Slot]] = {}  # by stage

    @property
    def waiting(self) -> tuple[ir.Slot, ...]:
        return tuple(self._waiting.values())

    def split_all(self, setup: ir.Block, endless: ir.Fault) -> ir.Block:
        """Gives the set-up as far as its first deal."""
        for index, stage in enumerate(self.stages[:]):
            blocks = (stage.stuck, *(action.effect for action in stage.actions))
            if first := next((deal for block in blocks for deal in _deals(block)), None):
                is_done = build.compare("==", ir.Load(first.slot), build.ZERO)
                stage = replace(stage, end=build.branch(is_done, stage.end))
                actions = tuple(
                    replace(each, effect=self._split(each.effect, stage, each.choices))
                    for each in stage.actions
                )
                stuck = self._split(stage.stuck, stage)
                self.stages[index] = replace(stage, actions=actions, stuck=stuck)
        return self._split(setup, Stage(SETUP, endless.span, None, True, (), (), (), (), endless))

    def forgetting(self, stages: Sequence[Stage]) -> tuple[Stage, ...]:
        def unneeded(index: int) -> Iterator[ir.Slot]:
            return (
                slot
                for slot in (*self.waiting, *self._owed)
                if slot not in self._needs.get(index, ())
            )

        return tuple(replace(s, forgets=(*s.forgets, *unneeded(n))) for n, s in enumerate(stages))

    def _split(self, block: ir.Block, origin: Stage, choices: Sequence[Choice] = ()) -> ir.Block:
        leaving: dict[int, ir.Block] = {}  # what stands in place of each deal, by its identity

        def visit(block: ir.Block, rest: ir.Block, bound: tuple[ir.Local, ...]) -> None:
            """From the last deal back, since each stage's rule holds the deals after it."""
            for at, statement in reversed(list(enumerate(block))):
                if next(_deals((statement,)), None) is None:
                    continue
                known = (*bound, *(each.local for each in block[:at] if isinstance(each, ir.Bind)))
                after = (*block[at + 1 :], *rest)
                if isinstance(statement, ir.If):
                    visit(statement.then, after, known)
                    visit(statement.otherwise, after, known)
                elif isinstance(statement, Deal):
                    onward = _cut(after, leaving)
                    leaving[id(statement)] = self._stage(statement, onward, known, origin)

        visit(block, (), tuple(choice.local for choice in choices))
        return _cut(block, leaving) if leaving else block

    def _stage(
        self, deal: Deal, onward: ir.Block, bound: Sequence[ir.Local], origin: Stage
    ) -> ir.Block:
        """Adds the stage, and gives the statements that leave for it."""
        span, index, owed = deal.span or origin.span, len(self.stages), ir.Load(deal.slot)
        used = [deal.source, deal.receiver or build.ZERO, *expressions(onward)]
        read = set[int]().union(*map(locals_in, used))
        latest = {local.index: local for local in bound if local.index in read}
        kept = {local: self._slot(local, span) for local in latest.values()}

        def recalled(expr: ir.Expr) -> ir.Expr:
            for local, slot in kept.items():
                expr = build.substitute(expr, local, ir.Load(slot))
            return expr

        source = recalled(deal.source)
        domains: list[ir.Domain] = [source]
        choices = [Choice("card", "card", ir.Local(0, False, *domain_bounds(source)))]
        tests = [build.has(source, ir.Local(int(deal.receiver is not None), False, 0, self._width))]
        if deal.receiver is not None:
            receiver = recalled(deal.receiver)
            seat = ir.Local(0, False, 0, len(deal.seers) - 1)
            domains.insert(0, ir.Range(receiver, receiver))
            card = replace(choices[0], local=replace(choices[0].local, index=1))
            choices = [Choice("player", "player", seat), card]
            tests.insert(0, ir.Compare("==", seat, receiver))
        guards = tuple(Guard(test, span, None, at + 1, at) for at, test in enumerate(tests))
        fewer = build.arithmetic("max", build.arithmetic("-", owed, build.ONE), build.ONE)
        effect = (*deal.effect, ir.Store(deal.slot, fewer), ir.Goto(index, False))
        effect = tuple(replace(each, span=span) for each in effect)
        action = Action("deal", span, tuple(choices), guards, effect, seers=deal.seers)
        offer = ir.Offer(0, tuple(choice.local for choice in choices), span=span)
        moves = build.branch(build.compare("<", build.ONE, owed), (offer,))
        for choice, domain in zip(choices[::-1], domains[::-1], strict=True):
            moves = (ir.For(choice.local, domain, moves, span=span),)
        loads = (ir.Bind(local, ir.Load(slot), span=span) for local, slot in kept.items())
        stuck = (ir.Store(deal.slot, build.ZERO, span=span), *loads, *onward)
        self._needs[index] = {deal.slot, *kept.values()}
        self._owed.add(deal.slot)
        stage = replace(origin, span=span, actions=(action,), moves=moves, stuck=stuck)
        self.stages.append(replace(stage, is_chance=True, is_deal=True))
        saves = (ir.Store(slot, local, span=span) for local, slot in kept.items())
        start = ir.Store(deal.slot, deal.value, span=span)
        return *saves, start, ir.Goto(index, False, span=span)

    def _slot(self, local: ir.Local, span: Span) -> ir.Slot:
        if local not in self._waiting:
            self._waiting[local] = self._slots.like(local, "kept during a deal", span, self._width)
        return self._waiting[local]


def _deals(block: ir.Block) -> Iterator[Deal]:
    return (each for each in walk(block) if isinstance(each, Deal))


def _cut(block: ir.Block, leaving: dict[int, ir.Block]) -> ir.Block:
    """As far as the first deal or other exit on each path."""
    kept: list[ir.Stmt] = []
    for statement in block:
        if isinstance(statement, Deal):
            return (*kept, *leaving[id(statement)])
        if isinstance(statement, ir.If):
            arms = _cut(statement.then, leaving), _cut(statement.otherwise, leaving)
            statement = replace(statement, then=arms[0], otherwise=arms[1])
        kept.append(statement)
        if isinstance(statement, ir.Exit):
            break
    return tuple(kept)
