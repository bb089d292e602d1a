"""Lowers the statements that put players out and end the game."""

from functools import partial, reduce

from rulerun.check.context import NO_PLAYER, Context, Scope
from rulerun.check.expressions import lower
from rulerun.check.handling import Emitter
from rulerun.core import build, ir
from rulerun.core.facts import facts
from rulerun.core.program import Verdict
from rulerun.diagnostics import Span
from rulerun.syntax import tree


def new_verdict(context: Context, endings: tuple[Span, ...], span: Span) -> Verdict:
    """Those who went out stand at 1, 2 and so on, and everyone else above them."""
    players = len(context.seats)
    return Verdict(
        context.slot("winners", "number", span, 0, 2**players - 1),
        tuple(
            context.slot(f"standing of {name}", "number", span, 0, 2 * players + 1)
            for name in context.players
        ),
        context.slot("ending", "number", span, 0, max(0, len(endings) - 1)),
        endings,
    )


def eliminate(node: tree.Eliminate, scope: Scope, out: Emitter) -> None:
    context = scope.context
    players = lower(node.players, scope, "player").members("player")
    going = {s: out.hold(build.both_of(c, context.is_active(s))) for s, c in players.when.items()}
    gone = build.sum_of(build.negate(context.is_active(seat)) for seat in context.seats)
    last = ir.Const(len(context.seats))
    order = out.hold(build.arithmetic("min", build.arithmetic("+", gone, build.ONE), last))
    for seat, condition in going.items():
        out.block += build.branch(condition, (ir.Store(context.out[seat], order),))


def finish(
    node: tree.Outcome, scope: Scope, verdict: Verdict, ending_index: int, out: Emitter
) -> None:
    context = scope.context
    teams = [
        [seat for seat in context.seats if context.sides[seat] == side]
        for side in sorted(set(context.sides))
    ]
    playing = [build.any_of(map(context.is_active, team)) for team in teams]
    won: list[ir.Expr]
    merit: list[ir.Expr]
    if node.subject is None:
        won = merit = [build.FALSE] * len(teams)
    elif node.kind in ("win", "lose"):
        players = lower(node.subject, scope, "player").members("player")
        won = [build.any_of(map(players.includes, team)) for team in teams]
        if node.kind == "lose":
            won = [
                build.both_of(p, build.negate(lost)) for p, lost in zip(playing, won, strict=True)
            ]
        won = merit = list(map(out.hold, won))
    else:
        won, merit = _by_score(node, node.subject, scope, teams, playing, out)
    # When every side that is left shares the win, nobody has beaten anybody.
    beaten = build.any_of(
        build.both_of(p, build.negate(w)) for p, w in zip(playing, won, strict=True)
    )
    decisive = build.either(beaten, build.compare("<=", build.sum_of(won), build.ONE))
    mask = build.sum_of(
        build.provided(wins, ir.Const(sum(1 << seat for seat in team)))
        for team, wins in zip(teams, won, strict=True)
    )
    out.block.append(ir.Store(verdict.winners, build.provided(decisive, mask)))
    above = ir.Const(len(context.seats) + 1)
    for side, team in enumerate(teams):
        orders: list[ir.Expr] = [ir.Load(context.out[seat]) for seat in team] if context.out else []
        went_out = reduce(partial(build.arithmetic, "max"), orders or [build.ZERO])
        stays = build.either(playing[side], won[side])
        standing = build.select(stays, build.arithmetic("+", above, merit[side]), went_out)
        out.block += (ir.Store(verdict.standings[seat], standing) for seat in team)
    ending = ir.Const(ending_index)
    out.block += ir.Store(verdict.ending, ending), ir.Finish()


def _by_score(
    node: tree.Outcome,
    score: tree.Expression,
    scope: Scope,
    teams: list[list[int]],
    playing: list[ir.Expr],
    out: Emitter,
) -> tuple[list[ir.Expr], list[ir.Expr]]:
    """Whether each side has the best total, and how many sides it has beaten."""

    def of(seat: int) -> ir.Expr:
        return lower(score, scope.about("player", seat), "number").number()

    scores = [scope.context.afford(build.sum_of(map(of, team)), score.span) for team in teams]
    if len(scores) > 1 and facts(scores[0]).slots and all(s == scores[0] for s in scores):
        message = f"`{score.span.text}` is the same for every player, so nobody could win by it"
        hint = "`its` means the player who is being ranked, as in `highest count(its stone) wins`"
        raise NO_PLAYER.error(score.span, message, hint)
    totals = list(map(out.hold, scores))

    def beats(one: int, other: int) -> ir.Expr:
        worse, better = (other, one) if node.kind == "highest" else (one, other)
        ahead = build.compare("<", totals[worse], totals[better])
        return build.all_of([playing[one], playing[other], ahead])

    sides = range(len(teams))
    won = [
        build.all_of([playing[one], *(build.negate(beats(o, one)) for o in sides if o != one)])
        for one in sides
    ]
    merit = [build.sum_of(beats(one, other) for other in sides if other != one) for one in sides]
    return list(map(out.hold, won)), merit
