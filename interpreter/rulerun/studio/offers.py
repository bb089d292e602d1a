"""What can be clicked next, for programs that call the routes `view`, `pick` and `click`.

The table works this out for itself (`table/page/offers.js`), and a test holds the two equal.
"""

from collections import defaultdict
from collections.abc import Sequence

from rulerun.drawing.svg.layout import BoardLayout
from rulerun.drawing.svg.picture import piece_name
from rulerun.play import State, internal
from rulerun.studio.clicks import Clicks, Route
from rulerun.table.description import Json, written_beside

_MOST_BUTTONS = 500  # any other move can be typed


def choices(clicks: Clicks, picked: Sequence[str]) -> Json:
    """A cell that leaves no choice picks itself."""
    keys = tuple(picked)
    while len(offers := _offers(clicks, keys)) == 1 and offers[0]["cell"] and not offers[0]["move"]:
        keys += (str(offers[0]["key"]),)
    buttons = [offer for offer in offers if offer["cell"] is None]
    kept = [offer for offer in offers if offer["cell"] is not None] + buttons[:_MOST_BUTTONS]
    more = len(offers) - len(kept) if offers else len(internal.raw_moves(clicks.state))
    return {"picked": list(keys), "offers": kept, "more": more}


def _offers(clicks: Clicks, picked: tuple[str, ...]) -> list[Json]:
    state, depth = clicks.state, len(picked)
    layout = BoardLayout(internal.program(state.game), internal.look(state.game))
    odds = {move: str(chance) for move, chance in state.chances().items()} if clicks.routes else {}
    groups: dict[str, list[Route]] = defaultdict(list)
    for route in clicks.routes:
        if route.keys[:depth] == picked:
            groups[route.keys[depth] if route.keys[depth:] else route.words(depth)].append(route)
    offers: list[Json] = []
    for key, routes in groups.items():
        first = routes[0]
        is_last = len(routes) == 1 and len(first.keys) <= depth + 1
        cell = first.cells[depth] if first.cells[depth:] else None
        label = " or ".join(dict.fromkeys(route.words(depth + 1) for route in routes))
        sorts = [choice.sort for choice in internal.action_of(state, first.move).choices]
        kind = first.move.choices[depth] if sorts[depth : depth + 1] == ["kind"] else None
        called = {route.move.choices[depth] for route in routes if cell}
        if cell:
            called -= {cell, written_beside(layout, layout.program.board.by_name[cell])}
        offers.append(
            {
                "key": key,
                "cell": cell,
                "label": label if is_last else f"{label} …",
                "move": str(first.move) if is_last else None,
                "number": called.pop() if len(called) == 1 else None,
                "kind": kind,
                "odds": odds.get(first.move) if is_last else None,
                "piece": _piece(state, kind),
            }
        )
    return offers


def _piece(state: State, kind: str | None) -> str | None:
    """The name in the game's key of a piece of that kind: the mover's, if it is owned."""
    program = internal.program(state.game)
    owners = (None, internal.seat(state))
    layers = (layer for layer in program.layers if layer.kind == kind and layer.owner in owners)
    return next((piece_name(program, layer.kind, layer.owner) for layer in layers), None)


def meant(state: State, picked: Sequence[str], cell: str) -> Sequence[str]:
    """After a click on another of the mover's pieces, it is that one which they mean to move."""

    def is_own(name: str) -> bool:
        is_cell = name in internal.program(state.game).board.by_name
        return is_cell and any(piece.owner == state.player for piece in state.pieces(name))

    return () if picked and cell not in picked and is_own(picked[0]) and is_own(cell) else picked
