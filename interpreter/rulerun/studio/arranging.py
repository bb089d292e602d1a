"""Setting up a position by hand. The page holds its text, and sends one change at a time."""

from typing import Any

from rulerun.drawing.svg import describe, svg
from rulerun.drawing.svg.layout import BoardLayout
from rulerun.play import Game, IllegalPosition, internal
from rulerun.play.positions import Draft, general
from rulerun.play.positions.draft import layer_name, variable_name


def arranged(game: Game, text: str, change: dict[str, Any] | None) -> dict[str, object]:
    """A position that the rules forbid is drawn too, with its `refusal`: it may be half made.

    Raises `IllegalPosition` for a text or a change that cannot even be drawn.
    """
    program, draft = internal.program(game), internal.positions(game).draft(text)
    if change:
        draft.start_turn()
        _apply(change, draft)
        text = general.write(program, draft.position, with_past=False)
    try:
        texts, refusal = internal.position_texts(game.start(text)), None
    except IllegalPosition as wrong:
        texts, refusal = [text], wrong.reason
    look, position = internal.look(game), draft.position
    layout = BoardLayout(program, look) if program.board.cells else None
    rest = [pile.slot for pile in program.deck.piles[:1]]  # it has all the other cards
    return {
        "draft": text,
        "texts": texts,
        "refusal": refusal,
        "picture": svg(program, look, position),
        "cells": [
            {
                "name": cell.name,
                "centre": layout.centres[cell.bit],
                "outline": layout.outline(cell),
                "label": describe(program, position, cell),
            }
            for cell in layout.back_to_front
        ]
        if layout
        else [],
        "pieces": [layer_name(program, layer) for layer in program.layers],
        "mover": program.players[draft.mover or 0],
        "variables": [
            (variable_name(program, each), general.value_text(program, position, each))
            for each in program.named
            if each.slot not in (*program.remembered, *rest)
        ],
    }


def _apply(change: dict[str, Any], draft: Draft) -> None:
    match change:
        case {"cell": str(cell), "piece": str(piece), "on_top": is_on_top}:
            bit, layer = draft.bit(cell), draft.layer(piece)
            is_second_click = draft.layers_on(bit) == [layer]
            if not is_on_top:
                draft.clear(bit)
            if is_on_top or not is_second_click:
                draft.put(layer, bit)
        case {"cell": str(cell)}:
            draft.clear(draft.bit(cell))
        case {"clear": True}:
            for each in draft.program.board.cells:
                draft.clear(each.bit)
        case {"mover": str(player)}:
            draft.give_turn(draft.seat(player))
        case {"variable": str(name), "value": str(text)}:
            draft.assign(draft.variable(name), text.strip())
