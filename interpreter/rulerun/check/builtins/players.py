"""Players, teams and what they can do."""

from collections.abc import Iterable
from functools import partial

from rulerun.check import operators
from rulerun.check.builtins.table import Site, builtin
from rulerun.check.coercion import WRONG_TYPE, Operand
from rulerun.check.context import Context
from rulerun.check.values import Members, Truth, Value, exactly, only
from rulerun.core import build, ir
from rulerun.syntax import tree

about_players = partial(builtin, "Players")


def first_active(seats: Iterable[int], context: Context) -> Members:
    """The first of the seats whose player is not out."""
    when: dict[int, ir.Expr] = {}
    passed: list[ir.Expr] = []
    for seat in seats:
        when[seat] = build.all_of([*passed, context.is_active(seat)])
        passed.append(build.negate(context.is_active(seat)))
    return Members("player", when, is_single=True)


def round_from(seat: int, context: Context) -> list[int]:
    """Every seat, clockwise from this one."""
    return [(seat + ahead) % len(context.seats) for ahead in context.seats]


@about_players("me", "The player whose turn it is; in `end`, who has just moved.", "me is white")
@about_players("I", "The same as `me`, for `I win` and `I lose`.", "I is me")
def _me(site: Site) -> Value:
    return only("player", site.scope.mover(site.span))


@about_players("nobody", "No player: the start of a variable that will hold one.", "no nobody")
def _nobody(site: Site) -> Value:
    return Members("player", {}, is_single=True)


@about_players(
    "players",
    "Everyone in this game. `active players` leaves out those who have been eliminated.",
    "count(players) is 2",
)
def _players(site: Site) -> Value:
    return exactly("player", site.context.seats)


@about_players("team", "A player together with any team-mates.", "me in my team", "player")
def _team(site: Site) -> Value:
    sides = site.context.sides
    return exactly("player", (s for s, side in enumerate(sides) if side == sides[site.seat]))


@about_players("opponents", "Everyone outside a player's team.", "black in opponents", "player")
def _opponents(site: Site) -> Value:
    sides = site.context.sides
    return exactly("player", (s for s, side in enumerate(sides) if side != sides[site.seat]))


@about_players(
    "opponent",
    "The other player; with more than two, the next active one outside the team.",
    "opponent is black",
    "player",
)
def _opponent(site: Site) -> Value:
    sides = site.context.sides
    rivals = [s for s in round_from(site.seat, site.context) if sides[s] != sides[site.seat]]
    return only("player", rivals[0]) if len(rivals) == 1 else first_active(rivals, site.context)


@about_players("after(player)", "The next active player clockwise.", "after(black) is white")
def _after(site: Site) -> Value:
    players, context = site.argument(0, "player").members("player"), site.context
    cases = [
        (when, Operand(first_active(round_from(seat + 1, context), context), site.span))
        for seat, when in players.when.items()
    ]
    return operators.gather(cases, players.is_single) if cases else players


@about_players(
    "owner of CELL",
    "The player or players who have a piece on the cell.",
    "owner of b2 is black",
    "cell",
)
def _owner(site: Site) -> Value:
    context, layers = site.context, site.layers()
    when = {
        seat: build.any_of(
            build.has(ir.Load(layer.planes[0]), site.cell)
            for layer in layers
            if layer.owner == seat
        )
        for seat in context.seats
    }
    return Members("player", when, is_single=False)


@about_players(
    "can(action)",
    "Whether the action has a legal move now. `can(action) of opponent` asks it of another player.",
    "can(place)",
    "player",
)
def _can(site: Site) -> Value:
    action = site.arguments[0]
    if not isinstance(action, tree.Name):
        raise WRONG_TYPE.error(action.span, "`can` needs the name of an action")
    return Truth(site.context.game.can(action, site.seat, site.scope.phase))
