"""An action's choices and conditions, as guards and as the loops that offer its moves."""

from dataclasses import dataclass, field, replace

from rulerun import limits
from rulerun.core import build, ir
from rulerun.core.facts import domain_bounds
from rulerun.core.program import Choice, Guard
from rulerun.diagnostics import Span
from rulerun.lower.operand import Operand
from rulerun.lower.scope import Scope
from rulerun.lower.values import Members, Numbers, Throw, of_sort
from rulerun.resolve import declarations, entries
from rulerun.resolve.errors import Errors


@dataclass
class Offered:
    """What is known of an action before its effect. `scope` has its choices.

    `tests` are all that a move must pass once each choice is within its item of `domains`.
    """

    scope: Scope
    errors: Errors = field(default_factory=Errors)
    choices: list[Choice] = field(default_factory=list)
    domains: list[tuple[ir.Domain, Span]] = field(default_factory=list)
    guards: list[Guard] = field(default_factory=list)
    tests: list[ir.Expr] = field(default_factory=list)
    dice: Throw | None = None

    def add_condition(self, node: declarations.Condition, test: ir.Expr) -> None:
        self.tests.append(test)
        self.guards.append(Guard(test, node.span, node.reason, len(self.choices)))

    def add_choice(self, node: declarations.Choice, among: Operand, board_width: int) -> None:
        sort: ir.Sort = "number"
        allowed: dict[int, ir.Expr] | None = None
        if isinstance(among.value, Throw):
            self.dice, scores = among.value, among.value.weights
            if self.uneven_throws:
                allowed = dict.fromkeys(scores, build.TRUE)
            else:
                run = ir.Const(min(scores)), ir.Const(max(scores))
                among = among._replace(value=Numbers((run,)))
        elif isinstance(among.value, Members):
            sort, allowed = among.value.sort, among.value.when
        domain: ir.Domain
        if allowed is not None:
            domain = ir.Range(ir.Const(min(allowed, default=0)), ir.Const(max(allowed, default=0)))
        else:
            domain = among.domain()
            sort = "number" if isinstance(domain, ir.Range) else "cell"
        index = len(self.choices)
        local = ir.Local(index, False, *domain_bounds(domain))
        entries.within_limit(max(-local.low, local.high), among.span)
        # The guard sees whatever a player types, so it must not assume the bounds that it checks.
        typed = replace(local, low=-limits.INTERMEDIATE.value, high=limits.INTERMEDIATE.value)
        if allowed is not None:
            inside = _among(allowed, typed)
            if self.dice is None:
                self.tests.append(_among(allowed, local))
        elif isinstance(among.value, Numbers):
            inside = among.value.includes(typed)
            self.tests.append(among.value.keeps(local))
        else:
            inside = build.has(among.cells(), replace(local, low=0, high=board_width))
        self.guards.append(Guard(inside, node.span, node.reason, index + 1, index))
        self.choices.append(Choice(node.name, sort, local))
        self.domains.append((domain, node.span))
        self.scope = self.scope.choosing(node.name, of_sort(sort, local, allowed or ()))

    @property
    def uneven_throws(self) -> dict[int, int]:
        """The weight of each score, unless they are one run of equal chances."""
        weights = self.dice.weights if self.dice else {}
        is_run = max(weights, default=0) - min(weights, default=0) + 1 == len(weights)
        return {} if is_run and set(weights.values()) == {1} else weights

    def moves(self, action: int, span: Span) -> ir.Block:
        test = build.all_of(self.tests)
        block: ir.Block = ()
        for score, weight in self.uneven_throws.items():
            offer = ir.Offer(action, (ir.Const(score),), weight=weight, span=span)
            block += build.branch(self._given(test, score), (offer,))
        if not self.uneven_throws:
            made = tuple(choice.local for choice in self.choices)
            block = build.branch(test, (ir.Offer(action, made, span=span),))
            for local, (domain, at) in zip(made[::-1], self.domains[::-1], strict=True):
                block = (ir.For(local, domain, block, span=at),) if block else ()
        return block

    def exists(self) -> ir.Expr:
        """Whether there is any move."""
        test = build.all_of(self.tests)
        if self.uneven_throws:
            return build.any_of(self._given(test, score) for score in self.uneven_throws)
        for choice, (domain, _) in zip(self.choices[::-1], self.domains[::-1], strict=True):
            test = build.simplify(ir.Exists(choice.local, domain, test))
        return test

    def _given(self, test: ir.Expr, score: int) -> ir.Expr:
        return build.substitute(test, self.choices[0].local, ir.Const(score))


def _among(allowed: dict[int, ir.Expr], local: ir.Local) -> ir.Expr:
    return build.any_of(
        build.both_of(build.compare("==", local, ir.Const(member)), condition)
        for member, condition in allowed.items()
    )
