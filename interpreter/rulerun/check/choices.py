"""Lowers an action's `when`, `choose`, `roll` and `require` to guards and groups of moves."""

from dataclasses import dataclass, replace

from rulerun import limits
from rulerun.check import entries, names
from rulerun.check.context import Scope, already_reported
from rulerun.check.expressions import lower
from rulerun.check.phases import ActionText
from rulerun.check.statements import domain_of
from rulerun.check.values import Members, Numbers, Throw, of_sort
from rulerun.core import build, ir
from rulerun.core.facts import facts
from rulerun.core.groups import Pick, groups
from rulerun.core.program import Choice, Guard
from rulerun.diagnostics import RuleError
from rulerun.syntax import tree


@dataclass
class Offered:
    """What is known of an action before its effect. `scope` has its choices."""

    scope: Scope
    choices: list[Choice]
    picks: list[Pick]
    guards: list[Guard]
    tests: list[ir.Expr]
    dice: Throw | None = None
    is_sound: bool = True


def lower_choices(action: ActionText, scope: Scope, with_conditions: bool = True) -> Offered:
    offered = Offered(scope, [], [], [], [])
    for condition in action.when if with_conditions else ():
        _condition(condition, offered)
    for choice in action.choices:
        try:
            _choice(choice, action.is_roll, offered)
        except RuleError as error:
            scope.context.report(error)
            offered.scope = offered.scope.naming(choice.name, "choice", None)
            offered.is_sound = False
    for condition in action.require if with_conditions else ():
        _condition(condition, offered)
    offered.is_sound &= action.is_whole
    return offered


def _condition(condition: tree.Condition, offered: Offered) -> None:
    try:
        test = lower(condition.test, offered.scope).truth()
    except RuleError as error:
        offered.scope.context.report(error)
        offered.is_sound = False
        return
    offered.tests.append(test)
    offered.guards.append(Guard(test, condition.span, condition.reason, len(offered.choices)))


def _choice(choice: tree.Choice, is_roll: bool, offered: Offered) -> None:
    scope, context = offered.scope, offered.scope.context
    names.claim(choice.name, "choice", context)
    if choice.name.text in scope.choices:
        message = f"this action already has a choice called `{choice.name.text}`"
        raise entries.DUPLICATE_NAME.error(choice.name.span, message)
    among = lower(choice.domain, scope)
    sort: ir.Sort = "number"
    allowed: dict[int, ir.Expr] | None = None
    if isinstance(among.value, Throw) and is_roll:
        offered.dice, scores = among.value, among.value.weights
        if _is_even_run(among.value):
            among = replace(among, value=Numbers(((ir.Const(min(scores)), ir.Const(max(scores))),)))
        else:
            context.spend(among.span, len(scores))
            allowed = dict.fromkeys(scores, build.TRUE)
    elif isinstance(among.value, Members):
        sort, allowed = among.value.sort, among.value.when
    domain: ir.Domain
    if allowed is not None:
        domain = ir.Range(ir.Const(min(allowed, default=0)), ir.Const(max(allowed, default=0)))
    else:
        domain = domain_of(among, "choose from")
        sort = "number" if isinstance(domain, ir.Range) else "cell"
    local = context.local_over(domain)
    entries.within_limit(max(-local.low, local.high), among.span)
    # The guard sees whatever a player types, so it must not assume the bounds that it checks.
    typed = replace(local, low=-limits.INTERMEDIATE.value, high=limits.INTERMEDIATE.value)
    if allowed is not None:
        inside = _among(allowed, typed)
        if offered.dice is None:
            offered.tests.append(_among(allowed, local))
    elif isinstance(among.value, Numbers):
        inside = among.value.includes(typed)
        offered.tests.append(among.value.keeps(local))
    else:
        inside = build.has(
            among.cells(), replace(local, low=0, high=context.game.geometry().board.width)
        )
    index = len(offered.choices)
    offered.guards.append(Guard(inside, choice.span, choice.reason, index + 1, index))
    offered.choices.append(Choice(choice.name.text, sort, local))
    offered.picks.append(Pick(local, domain))
    offered.scope = scope.naming(choice.name, "choice", of_sort(sort, local, allowed or ()))


def _among(allowed: dict[int, ir.Expr], local: ir.Local) -> ir.Expr:
    return build.any_of(
        build.both_of(build.compare("==", local, ir.Const(member)), condition)
        for member, condition in allowed.items()
    )


def offers(action: ActionText, index: int, offered: Offered) -> ir.Block:
    """The groups of an action's moves, in locals of their own: its effect may ask `can` of it."""
    context, span = offered.scope.context, action.definition.span
    if not offered.is_sound:
        raise already_reported()
    picks, tests = offered.picks, offered.tests
    for pick in offered.picks:
        fresh = context.local(pick.local.low, pick.local.high)
        picks = [replace(p, local=fresh) if p.local == pick.local else p for p in picks]
        picks = [p.given(pick.local, fresh) for p in picks]
        tests = [build.substitute(test, pick.local, fresh) for test in tests]
    size = sum(facts(test).size for test in tests)
    if offered.dice is None or _is_even_run(offered.dice):
        context.spend(span, size // 4)
        return groups(index, picks, tests, context.game.geometry().set_forms)
    context.spend(span, size * len(offered.dice.weights) // 4)
    block: list[ir.Stmt] = []
    for score, weight in offered.dice.weights.items():
        test = build.substitute(build.all_of(tests), picks[0].local, ir.Const(score))
        block += build.branch(test, (ir.Offer(index, (ir.Const(score),), weight=weight),))
    return tuple(block)


def _is_even_run(dice: Throw) -> bool:
    weights = dice.weights
    return set(weights.values()) == {1} and max(weights) - min(weights) + 1 == len(weights)
