"""Lays out an action's moves as groups, which fixes their order for every engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rulerun.core import build, ir
from rulerun.core.bits import shifted
from rulerun.core.facts import domain_parts, domain_size, locals_in
from rulerun.core.setwise import SetForms, conjuncts, shifted_cell

# A short constant range is written out, so that what depends on its number folds away.
_MOST_UNROLLED = 16


@dataclass(frozen=True)
class Pick:
    """One choice: a local, and what it runs over, which may depend on earlier ones."""

    local: ir.Local
    domain: ir.Domain

    def given(self, local: ir.Local, value: ir.Expr) -> "Pick":
        if isinstance(self.domain, ir.Range):
            ends = (build.substitute(e, local, value) for e in (self.domain.low, self.domain.high))
            return replace(self, domain=ir.Range(*ends))
        return replace(self, domain=build.substitute(self.domain, local, value))


def groups(
    action: int,
    picks: Sequence[Pick],
    tests: Sequence[ir.Expr],
    forms: SetForms,
    made: tuple[ir.Expr, ...] = (),
) -> ir.Block:
    """Offers every way of making the picks that passes the tests, after the choices `made`."""
    ready, waiting = _split(tests, picks)
    condition = build.all_of(ready)
    if condition == build.FALSE:
        return ()
    if not picks:
        return build.branch(condition, (ir.Offer(action, made),))
    return build.branch(condition, _pick(action, picks, waiting, forms, made))


def any_offer(block: ir.Block) -> ir.Expr:
    """Whether a block of groups offers a move."""
    return build.any_of(map(_offers, block))


def _offers(statement: ir.Stmt) -> ir.Expr:
    match statement:
        case ir.If(condition, then, _):
            return build.both_of(condition, any_offer(then))
        case ir.For(local, domain, body):
            return build.simplify(ir.Exists(local, domain, any_offer(body)))
        case ir.Offer(domain=domain):
            if isinstance(domain, ir.Range):
                return build.compare("<=", domain.low, domain.high)
            return build.TRUE if domain is None else build.some(domain)
    raise AssertionError(statement)


def _domains(picks: Sequence[Pick]) -> list[ir.Expr]:
    return [part for pick in picks for part in domain_parts(pick.domain)]


def _split(tests: Sequence[ir.Expr], picks: Sequence[Pick]) -> tuple[list[ir.Expr], list[ir.Expr]]:
    """The tests that read none of the picks, and the others."""
    unmade = {pick.local.index for pick in picks}
    parts = [part for test in tests for part in conjuncts(test)]
    return (
        [test for test in parts if not locals_in(test) & unmade],
        [test for test in parts if locals_in(test) & unmade],
    )


def _pick(
    action: int,
    picks: Sequence[Pick],
    tests: Sequence[ir.Expr],
    forms: SetForms,
    made: tuple[ir.Expr, ...],
) -> ir.Block:
    local, domain, rest = picks[0].local, picks[0].domain, picks[1:]
    if not isinstance(domain, ir.Range):
        own, tests = _split(tests, rest)
        domain = forms.filtered(domain, local, own)
        if len(rest) == 1 and (
            shifts := _by_direction(action, local, domain, rest[0], tests, forms, made)
        ):
            return shifts
    if not domain_size(domain):
        return ()
    if not rest and not tests:
        return (ir.Offer(action, (*made, local), local, domain),)
    match domain:
        case ir.Range(ir.Const(low), ir.Const(high)) if high - low < _MOST_UNROLLED and (
            len(made) < 2 and forms.affords_rewriting([*tests, *_domains(rest)], high - low + 1)
        ):
            block: list[ir.Stmt] = []
            for value in map(ir.Const, range(low, high + 1)):
                later = [pick.given(local, value) for pick in rest]
                given = [build.substitute(test, local, value) for test in tests]
                block += groups(action, later, given, forms, (*made, value))
            return tuple(block)
    body = groups(action, rest, tests, forms, (*made, local))
    return (ir.For(local, domain, body),) if body else ()


def _by_direction(
    action: int,
    origin: ir.Local,
    origins: ir.Expr,
    last: Pick,
    tests: Sequence[ir.Expr],
    forms: SetForms,
    made: tuple[ir.Expr, ...],
) -> ir.Block:
    """One group of targets for each fixed distance from origin to target; none if that fails."""
    if isinstance(last.domain, ir.Range):
        return ()
    reach, _ = forms.narrow(last.domain, last.local, tests)
    board, offsets = forms.board, forms.offsets(reach, origin)
    if not offsets or not forms.affords_rewriting([last.domain, *tests], len(offsets)):
        return ()
    # The target is named afresh for any cell, as its own bounds assume a legal move.
    target = replace(last.local, low=0, high=board.bit_length() - 1)
    wanted = [build.substitute(test, last.local, target) for test in tests]
    wanted.append(build.has(last.domain, target))
    block: list[ir.Stmt] = []
    for offset in offsets:
        sources = board & shifted(board, -offset) & (2 << origin.high) - (1 << origin.low)
        targets = build.spread(origins, (ir.Step(offset, sources),)) if offset else origins
        back = shifted_cell(target, -offset, shifted(sources, offset))
        given = [build.substitute(test, origin, back) for test in wanted]
        targets, left = forms.narrow(targets, target, given)
        if left:
            return ()
        if targets != build.NO_CELLS:
            start = build.arithmetic("-", target, ir.Const(offset))
            block.append(ir.Offer(action, (*made, start, target), target, targets))
    return tuple(block)
