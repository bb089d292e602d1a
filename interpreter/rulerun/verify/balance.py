"""The `balance` of a test: bounds on how seeded random games from its position come out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from rulerun import limits
from rulerun.check.entries import field, pairs
from rulerun.diagnostics import Diagnostic, Span, past_limit
from rulerun.source.nodes import Mapping, Node, Scalar
from rulerun.verify.allowance import move_cost
from rulerun.verify.scene import WRONG_TEST, Scene

if TYPE_CHECKING:
    from rulerun.playtest import Playtest

_GAMES = 2_000
_NUMBER = r"([0-9]{1,12}(?:\.[0-9]{1,12})?)"


@dataclass(frozen=True)
class _Bounds:
    low: Fraction
    high: Fraction | None
    written: Scalar

    def hold(self, found: Fraction) -> bool:
        return self.low <= found and (self.high is None or found <= self.high)


def balance(scene: Scene, node: Node) -> Iterator[Diagnostic]:
    assert isinstance(node, Mapping)
    shares = {
        key: _bounds(node.entries[key], "%")
        for key in ("each_seat", "first_mover", "draws", "unfinished")
        if key in node.entries
    }
    named = {
        scene.seat_of(name.text, name.span): _bounds(text, "%")
        for name, text in pairs(field(node, "wins"))
    }
    length = _bounds(node.entries["mean_moves"], "") if "mean_moves" in node.entries else None
    if not (shares or named or length):
        hint = "add a line such as `each_seat: at most 60%`"
        raise WRONG_TEST.error(node.span, "this balance expects nothing", hint)

    playtest = _play(scene, _whole(node, "games", _GAMES), _whole(node, "seed", 0), node.span)
    games = playtest.games
    counted = [
        (shares.get("first_mover"), "the first mover wins", playtest._order[0].wins.count),
        (shares.get("draws"), "a draw ends", playtest.draws),
        (shares.get("unfinished"), "the move limit stops", playtest.unfinished),
    ]
    for seat, (name, count) in enumerate(playtest.wins.items()):
        counted += [(b, f"{name} wins", count) for b in (shares.get("each_seat"), named.get(seat))]
    for bounds, event, count in counted:
        if bounds and not bounds.hold(Fraction(100 * count, games)):
            found = f"{event} {count:,} of {games:,} games ({count / games:.1%})"
            yield _failure(scene, bounds, found)
    if length and not length.hold(Fraction(playtest._tally.moves, games)):
        yield _failure(scene, length, f"a game takes {playtest.mean_moves:,.2f} moves on average")


def _failure(scene: Scene, bounds: _Bounds, found: str) -> Diagnostic:
    difference = f"{found}, where `{bounds.written.text}` is expected"
    hint = "`rulerun simulate` shows more of how the game plays"
    return scene.failure(bounds.written.span, difference, hint, notes=())


def _whole(node: Mapping, key: str, default: int) -> int:
    entry = node.entries.get(key)
    return int(entry.value or 0) if isinstance(entry, Scalar) else default


def _bounds(node: Node, unit: str) -> _Bounds:
    assert isinstance(node, Scalar)
    text, number = " ".join(node.text.split()), f"{_NUMBER} ?{unit}"
    bounds = None
    if found := re.fullmatch(f"at most {number}", text):
        bounds = _Bounds(Fraction(0), Fraction(found[1]), node)
    elif found := re.fullmatch(f"at least {number}", text):
        bounds = _Bounds(Fraction(found[1]), None, node)
    elif found := re.fullmatch(rf"{_NUMBER} ?(?:{unit})? ?\.\. ?{number}", text):
        bounds = _Bounds(Fraction(found[1]), Fraction(found[2]), node)
    elif found := re.fullmatch(number, text):
        bounds = _Bounds(Fraction(found[1]), Fraction(found[1]), node)
    if bounds is None:
        hint = f"write `at most 60{unit}`, `at least 40{unit}` or `40{unit}..60{unit}`"
        raise WRONG_TEST.error(node.span, f"`{node.text}` is not a bound", hint)
    if bounds.high is not None and bounds.high < bounds.low:
        raise WRONG_TEST.error(node.span, "nothing is in this range", "put the smaller end first")
    if unit and max(bounds.low, bounds.high or 0) > 100:
        raise WRONG_TEST.error(node.span, "a share of the games cannot be over 100%")
    return bounds


def _play(scene: Scene, games: int, seed: int, span: Span) -> "Playtest":
    """No batch can go past what the file's tests may still spend, however long its games are."""
    from rulerun.playtest import Playtest
    from rulerun.playtest.batches import Batches
    from rulerun.playtest.plan import Plan
    from rulerun.playtest.tally import Tally
    from rulerun.search.agents import parse_agents

    game, allowance = scene.game, scene.allowance
    price = move_cost(game._program) * limits.TEST_MOVES.value / limits.BALANCE_MOVES.value
    limit = min(game._program.move_limit, int(allowance.left / price) + 1)
    agents = parse_agents("random", len(game.players))
    batches = Batches(Plan(game, scene.state._position, agents, seed, False, limit, "auto"))
    tally = Tally()
    while tally.games < games:
        size = max(1, int(allowance.left / price) // limit)
        batch = batches.play(range(tally.games, min(games, tally.games + size)))
        tally.add(batch)
        allowance.left -= max(batch.moves, batch.games) * price
        if allowance.left < 0:
            raise past_limit(span, limits.BALANCE_MOVES, "ask for fewer `games`")
    return Playtest(batches, tally, tally.seconds, partial=False)
