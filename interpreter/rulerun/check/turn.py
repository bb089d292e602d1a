"""Lowers the turn to stages: one for each phase and player."""

from dataclasses import replace

from rulerun import syntax
from rulerun.check import entries, names, outcomes
from rulerun.check.builtins.players import round_from
from rulerun.check.choices import Offered, lower_choices, offers
from rulerun.check.context import CIRCULAR, Context, Scope
from rulerun.check.expressions import lower
from rulerun.check.handling import Emitter, literal
from rulerun.check.phases import ActionText, Phase, parse_all, read_phases
from rulerun.check.statements import MISPLACED, Exits, always_leaves, lower_block, reachable
from rulerun.check.values import Members
from rulerun.core import build, ir
from rulerun.core.groups import any_offer
from rulerun.core.program import Action, Choice, Guard, Stage
from rulerun.diagnostics import Code, Span, did_you_mean, listing
from rulerun.syntax import tree

NO_MOVE = Code(
    "no-move",
    "In play, a player had no legal move in a phase that has no `stuck` rule, and no rule under "
    "`end` had finished the game.",
)
ENDLESS_STUCK = Code(
    "endless-stuck",
    "In play, nobody could move, and the `stuck` rules passed the turn round for ever. Add a rule "
    "under `end` for that position.",
)
NO_NEXT_PLAYER = Code(
    "no-next-player",
    "In play, the turn had to pass but there was nobody to take it: everyone was eliminated, or "
    "`give turn to` named no player.",
)


class Turn:
    def __init__(self, context: Context) -> None:
        self.context = context
        root = context.rules.root
        self.phases = read_phases(context)
        self.end = parse_all(entries.field(root, "end"), syntax.statements, context)
        blocks = [a.do for phase in self.phases.values() for a in phase.actions.values()]
        blocks += [phase.stuck or () for phase in self.phases.values()] + [self.end]
        span = root.keys["turn"].span
        if any(map(_eliminates, blocks)):
            context.allow_elimination(span)
        endings = {span: rule for block in blocks for span, rule in _endings(block, None)}
        self.verdict = outcomes.new_verdict(context, tuple(endings.values()), span)
        numbers = {span: number for number, span in enumerate(endings)}
        self.in_end = Exits("`end`", None, self.verdict, numbers)
        self._offers: dict[tuple[str, str, int], tuple[Offered, ir.Block] | None] = {}

    def stage_index(self, phase: str, seat: int) -> int:
        return list(self.phases).index(phase) * len(self.context.seats) + seat

    def phase_named(self, text: str, span: Span) -> str:
        if text not in self.phases:
            ends = text in ("end", "next", "done", "pass", "stop")
            hint = "write `end turn`" if ends else did_you_mean(text, self.phases)
            raise names.UNKNOWN_NAME.error(span, f"no phase is called `{text}`", hint)
        self.context.refer(span, self.phases[text].definition)
        return text

    def begin_stage(self) -> None:
        self.context.locals, self._offers = 0, {}

    def can(self, action: tree.Name, player: int, phase: str | None) -> ir.Expr:
        homes = [name for name, each in self.phases.items() if action.text in each.actions]
        if not homes:
            known = {name: None for each in self.phases.values() for name in each.actions}
            message = f"no action is called `{action.text}`"
            raise names.UNKNOWN_NAME.error(action.span, message, did_you_mean(action.text, known))
        if phase not in homes and len(homes) > 1:
            message = f"the phases {listing(homes, 'and')} each have an action `{action.text}`"
            raise entries.DUPLICATE_NAME.error(action.span, message, "rename the one that you mean")
        home = self.phases[phase if phase is not None and phase in homes else homes[0]]
        self.context.refer(action.span, home.actions[action.text].definition)
        return any_offer(self._offered(home, action.text, player, action.span)[1])

    def _offered(self, phase: Phase, name: str, me: int, span: Span) -> tuple[Offered, ir.Block]:
        key = phase.definition.name, name, me
        if key not in self._offers:
            self._offers[key] = None
            action, block = phase.actions[name], tuple[ir.Stmt, ...]()
            offered = lower_choices(action, Scope(self.context, me, key[0]))
            with self.context.recovering():
                block = offers(action, list(phase.actions).index(name), offered)
            self._offers[key] = offered, block
        found = self._offers[key]
        if found is None:
            raise CIRCULAR.error(span, f"whether `{name}` can be played depends on itself")
        return found

    def stage(self, phase: Phase, me: int) -> Stage:
        self.begin_stage()
        context, name, span = self.context, phase.definition.name, phase.definition.span
        scope = Scope(context, me, name)
        actions, moves = list[Action](), list[ir.Stmt]()
        for text, action in phase.actions.items():
            offered, block = self._offered(phase, text, me, span)
            moves += block
            actions.append(
                Action(
                    text,
                    action.definition.span,
                    tuple(offered.choices),
                    tuple(offered.guards),
                    self._action_effect(action, offered.scope),
                    offered.dice.name if offered.dice else None,
                )
            )
        who = context.players[me]
        if phase.stuck is None:
            message = f"{who} has no legal move in the phase `{literal(span)}`"
            hint = "say what happens then with `stuck`, or finish the game under `end`"
            fault = ir.Fault(NO_MOVE, span, message, hint)
            stuck: ir.Block = (ir.Require(build.FALSE, fault), ir.Finish())
        else:
            span = phase.stuck[0].span if phase.stuck else span
            stuck = self._effect(phase.stuck, scope, span)
        message = "nobody can move, and `stuck` passes the turn round for ever"
        endless = ir.Fault(ENDLESS_STUCK, span, message, "finish the game under `end`")
        end = () if _eliminates(self.end) else lower_block(self.end, scope, self.in_end)
        return Stage(
            name,
            phase.definition.span,
            me,
            phase.is_chance,
            tuple(actions),
            tuple(moves),
            stuck,
            end,
            endless,
        )

    def _action_effect(self, action: ActionText, scope: Scope) -> ir.Block:
        if action.then and always_leaves(action.do):
            hint = "remove it, or the last line of `do`"
            span = action.then[0].span
            self.context.report(MISPLACED.error(span, "this can never be reached", hint))
            return ()
        return self._effect(action.do + action.then, scope, action.definition.span)

    def _effect(self, block: tree.Block, scope: Scope, span: Span) -> ir.Block:
        may_be_out = _eliminates(block) or _eliminates(self.end)

        def leave(node: tree.GoTo | tree.EndTurn, inner: Scope) -> ir.Block:
            out, named = Emitter(self.context), None
            if isinstance(node, tree.EndTurn) and node.player:
                named = lower(node.player, inner, "player").members("player")
            # Who is passed over can only be settled once an `end` that eliminates players has run.
            if _eliminates(self.end):
                named = named and out.hold_members(named)
                after = Scope(self.context, scope.me, scope.phase)
                out.block += lower_block(self.end, after, self.in_end)
            me = inner.mover(node.span)
            return reachable((*out.block, *self._leave(node, me, named, may_be_out)))

        if not always_leaves(block):
            block += (tree.EndTurn(span, None),)
        return lower_block(block, scope, replace(self.in_end, place="an action", leave=leave))

    def _leave(
        self, node: tree.GoTo | tree.EndTurn, me: int, named: Members | None, may_be_out: bool
    ) -> ir.Block:
        if isinstance(node, tree.GoTo):
            stage = self.stage_index(self.phase_named(node.phase.text, node.phase.span), me)
            stays = self.context.is_active(me) if may_be_out else build.TRUE
            return build.branch(stays, (ir.Goto(stage, False),), self._pass(me + 1, me, True))
        if named is None:
            return self._pass(me + 1, me, may_be_out)
        fault = ir.Fault(NO_NEXT_PLAYER, node.span, "there is no player here to give the turn to")
        block: ir.Block = (ir.Require(build.FALSE, fault), ir.Finish())
        for seat, condition in reversed(named.when.items()):
            block = build.branch(condition, self._pass(seat, me, may_be_out), block)
        return block

    def _pass(self, seat: int, me: int, may_be_out: bool) -> ir.Block:
        """Opens the turn of the first player from this seat on who is not out."""
        context, opening = self.context, next(iter(self.phases))
        # With nobody left, `end` still has its say before this is found to be a fault.
        block: ir.Block = (ir.Goto(self.nobody_left, True),)
        for candidate in reversed(round_from(seat, context)):
            takes = (
                build.TRUE if candidate == me and not may_be_out else context.is_active(candidate)
            )
            block = build.branch(
                takes, (ir.Goto(self.stage_index(opening, candidate), True),), block
            )
        return block

    @property
    def nobody_left(self) -> int:
        return len(self.phases) * len(self.context.seats)

    def stages(self) -> tuple[list[Stage], int]:
        """Every stage, and the index of the one in which the game begins."""
        context, root = self.context, self.context.rules.root
        stages = [self.stage(phase, me) for phase in self.phases.values() for me in context.seats]
        span = root.keys["turn"].span
        fault = ir.Fault(
            NO_NEXT_PLAYER, span, "every player is out", "finish the game under `end` before that"
        )
        halt = (ir.Require(build.FALSE, fault), ir.Finish())
        idle = Stage("", span, None, False, (), (), halt, (), fault)
        if context.out:
            stages.append(idle)
        start = entries.scalar_at(root, "start")
        opening = self.phase_named(start.text, start.span) if start else next(iter(self.phases))
        players = context.rules.players
        first = context.configuration.first or (players.first and players.first.text)
        if first or not players.by_lot:
            return stages, self.stage_index(opening, context.players.index(first) if first else 0)
        return [*stages, self._lot(opening, idle)], len(stages)

    def _lot(self, opening: str, idle: Stage) -> Stage:
        self.begin_stage()
        context = self.context
        span, last = context.rules.root.keys["players"].span, ir.Const(len(context.seats) - 1)
        drawn = context.local(0, last.value)
        effect: ir.Block = (ir.Goto(self.stage_index(opening, 0), False),)
        for seat in context.seats[1:]:
            begins = (ir.Goto(self.stage_index(opening, seat), False),)
            effect = build.branch(build.compare("==", drawn, ir.Const(seat)), begins, effect)
        guard = Guard(ir.Compare("<=", drawn, last), span, None, 1, 0)
        action = Action("first", span, (Choice("player", "player", drawn),), (guard,), effect)
        moves = (ir.Offer(0, (drawn,), drawn, ir.Range(build.ZERO, last)),)
        return replace(idle, phase="lot", span=span, is_chance=True, actions=(action,), moves=moves)


def _eliminates(block: tree.Block) -> bool:
    return any(isinstance(statement, tree.Eliminate) for statement in tree.walk(block))


def _endings(block: tree.Block, rule: Span | None) -> list[tuple[Span, Span]]:
    """Each statement that ends the game, described with its `if` when that is on the same line."""
    found = []
    for statement in block:
        if isinstance(statement, tree.Outcome):
            same_line = rule is not None and rule.line == statement.span.line
            whole = rule.through(statement.span) if rule and same_line else statement.span
            found.append((statement.span, whole))
        elif isinstance(statement, tree.If):
            found += _endings(statement.then, statement.span) + _endings(statement.otherwise, None)
        elif isinstance(statement, tree.For):
            found += _endings(statement.body, None)
    return found
