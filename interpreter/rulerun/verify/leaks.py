"""Finds rules that tell a player more than `seen_by` lets them see."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rulerun.core import secrets
from rulerun.core.bits import bits, mask_of
from rulerun.core.program import (
    OVER,
    Action,
    Position,
    Program,
    RawMove,
    Secret,
    Stage,
    stage_of,
    value,
)
from rulerun.diagnostics import Code, Diagnostic
from rulerun.engine.rng import Rng
from rulerun.play import Game, internal
from rulerun.resolve import declarations, typed

HIDDEN_CONDITION = Code(
    "hidden-condition",
    "Which moves are legal depends on something that the player to move cannot see, so the list of "
    "moves gives it away. Allow the move either way, and let `do` say what comes of it.",
    "warning",
)
CARD_NAMED = Code(
    "card-named",
    "A chosen card goes from one hidden pile to another, but every player is told which it was. "
    "Give the action `seen_by: me`, or `seen_by: everyone` if the card is shown on its way.",
    "warning",
)


def leaks(
    game: Game, before: Position, move: RawMove, after: Position, rng: Rng
) -> Iterator[Diagnostic]:
    """Those that one move shows."""
    engine, program = internal.engine(game), internal.program(game)
    stage = program.stages[stage_of(before)]
    action = stage.actions[move[0]]
    cards = [held for c, held in zip(action.choices, move[1:], strict=True) if c.sort == "card"]
    if (
        cards
        and not action.seers
        and stage_of(after) != OVER
        and not _lays_open(game, stage, action)
    ):
        visible = secrets.cards_in_view(program, before, None)
        visible |= secrets.cards_in_view(program, after, None)
        if mask_of(cards) & ~visible:
            message = f"`{action.name}` names a card to players who do not see it"
            yield CARD_NAMED.at(action.span, message, "say who is told, as in `seen_by: me`")
    if stage.player is None or stage.is_chance:
        return
    legal, other = set(engine.moves(before)), _looking_alike(program, before, stage.player, rng)
    for differing in sorted(legal.symmetric_difference(engine.moves(other)))[:1]:
        if guard := engine.refusal(other if differing in legal else before, differing):
            message = "this depends on something that the player to move cannot see"
            yield HIDDEN_CONDITION.at(guard.span, message, "test it under `do` instead")


def _lays_open(game: Game, stage: Stage, action: Action) -> bool:
    """Whether it moves a chosen card to a pile that all see, wherever that goes next."""
    tree = internal.resolved(game)
    for each in typed.statements_in(tree.phases[stage.phase].actions[action.name].effect):
        match each:
            case typed.MoveCards(cards=typed.Name(kind="choice"), pile=pile):
                name = typed.name_in(pile, "pile")
                declared = tree.equipment[name.text] if name else None
                if isinstance(declared, declarations.Pile) and declared.seen_by == "everyone":
                    return True
    return False


def _looking_alike(program: Program, position: Position, seat: int, rng: Rng) -> Position:
    """Another position of which the seat has the same view. Play may never reach it."""
    seen, other = secrets.view(program, position, seat), list[Any](position)
    piles = [pile.slot for pile in program.deck.piles]
    hidden = [value(position, slot) & ~value(seen, slot) for slot in piles]
    shuffled = iter(_shuffled(list(bits(sum(hidden))), rng))
    for slot, cards in zip(piles, hidden, strict=True):
        other[slot.index] = value(seen, slot) | mask_of(next(shuffled) for _ in bits(cards))
    for secret in program.secrets:
        if secret.kind in ("variable", "pieces", "store") and not secret.seers >> seat & 1:
            _vary(program, secret, other, seen, rng)
    return tuple(other) if secrets.view(program, tuple(other), seat) == seen else position


def _vary(program: Program, secret: Secret, position: list[Any], seen: Position, rng: Rng) -> None:
    first = secret.slots[0] if secret.slots else None
    if secret.kind == "store":  # one piece for one of another kind
        layers = [each.planes[0].index for each in program.layers if each.capacity == 1]
        if layers:
            one, other = (layers[rng.below(len(layers))] for _ in range(2))
            differ = (position[one] ^ position[other]) & secret.bits
            position[one] ^= differ
            position[other] ^= differ
    elif first and first.shape == "number":
        position[first.index] = first.low + rng.below(first.high - first.low + 1)
    else:
        alike = defaultdict(list)  # only cells that look the same change places
        for cell in program.board.fields:
            alike[tuple(layer.height(seen, cell.bit) for layer in program.layers)].append(cell.bit)
        pairs = (zip(cells, _shuffled(cells, rng), strict=True) for cells in alike.values())
        moved = {origin: target for each in pairs for origin, target in each}
        for slot in secret.slots:
            if isinstance(held := position[slot.index], int):
                position[slot.index] = mask_of(moved.get(bit, bit) for bit in bits(held))
            else:
                placed = {moved.get(bit, bit): count for bit, count in enumerate(held)}
                position[slot.index] = tuple(placed[bit] for bit in range(len(held)))


def _shuffled(items: list[int], rng: Rng) -> list[int]:
    return sorted(items, key=lambda _: rng.draw())
