"""Everything that the page shows of a game and of one of its positions."""

from collections.abc import Sequence
from dataclasses import asdict

from rulerun.core.board import Cell
from rulerun.core.piles import piles_on
from rulerun.core.program import Program, value
from rulerun.diagnostics import counted
from rulerun.drawing.look import Look
from rulerun.drawing.svg import (
    Throw,
    count_badge,
    describe,
    dice_picture,
    player_picture,
    swatches,
)
from rulerun.drawing.svg.contents import Contents
from rulerun.drawing.svg.layout import BoardLayout
from rulerun.drawing.svg.picture import piece_name
from rulerun.drawing.svg.scores import declared
from rulerun.engine.naming import value_name
from rulerun.play import Game, State, internal
from rulerun.play.match import Match
from rulerun.play.settings import option_text
from rulerun.studio.clicks import Clicks
from rulerun.studio.editing import place
from rulerun.studio.replay import Replay, fingerprint

_MOST_BUTTONS = 500  # any other move can be typed

Json = dict[str, object]


def game_view(replay: Replay) -> Json:
    game, look = replay.match.game, replay.look
    program, rules = internal.program(game), internal.rules(game)
    return {
        "name": game.name,
        "about": game.about,
        "fingerprint": fingerprint(game),
        "counts": list(rules.player_counts),
        "count": rules.default_count,
        "players": [
            {
                "name": name,
                "colour": look.players[seat].colour,
                "picture": player_picture(program, look, seat),
            }
            for seat, name in enumerate(game.players)
        ],
        "options": [_option(game, name) for name in rules.options],
        "key": list(swatches(program, look).items()),
        "count_badge": count_badge(program),
    }


def _option(game: Game, name: str) -> Json:
    option = internal.rules(game).options[name]
    choices = (True, False) if isinstance(option.default, bool) else option.choices or ()
    is_number = isinstance(option.default, int) and not choices
    return {
        "name": name,
        "about": option.about,
        "value": option_text(game.options[name]),
        "default": option_text(option.default),
        "choices": [option_text(choice) for choice in choices],
        "range": list(option.range or ()) if is_number else None,
    }


def history(replay: Replay) -> list[Json]:
    match = replay.match
    return [
        {
            "move": str(move),
            "seat": internal.seat(state),
            "chance": state.is_chance,
            "remarks": [{"text": remark.text, "rule": place(remark.rule)} for remark in told],
        }
        for move, state, told in zip(match.moves, match.states, replay.remarks, strict=False)
    ]


def position_view(replay: Replay, shown: int) -> Json:
    """The position after the first `shown` moves."""
    match, look = replay.match, replay.look
    state, program = match.states[shown], internal.program(match.game)
    throws = _last_throws(match, shown)
    is_hollow = bool(program.board.cells and BoardLayout(program, look).hollow)
    is_stopped = shown >= match.move_limit and not state.is_over
    return {
        "picture": internal.picture(state, look, throws or _unthrown(program)),
        "dice": dice_picture(program, look, throws) if throws and not is_hollow else None,
        "cells": _cells(replay, state),
        "last": _last_cells(match, shown) if shown else [],
        "seat": internal.seat(state),
        "chance": state.is_chance,
        "actions": _actions(state),
        "facts": [_facts(state, seat) for seat in (*range(len(program.players)), None)],
        "ending": _ending(match, state) if state.is_over or is_stopped else None,
    } | (choices(state, []) if not is_stopped else {"picked": [], "offers": [], "more": 0})


def choices(state: State, picked: Sequence[str]) -> Json:
    """What can be clicked next. A move by chance comes with its odds."""
    picked, offers = ([], []) if state.is_over else Clicks(state).after(picked)
    odds = {str(move): str(chance) for move, chance in state.chances().items()} if offers else {}
    buttons = [offer for offer in offers if offer.cell is None]
    kept = [offer for offer in offers if offer.cell is not None] + buttons[:_MOST_BUTTONS]
    return {
        "picked": picked,
        "offers": [
            asdict(offer) | {"odds": odds.get(offer.move or ""), "piece": _piece(state, offer.kind)}
            for offer in kept
        ],
        "more": len(offers) - len(kept) if offers else len(internal.raw_moves(state)),
    }


def _piece(state: State, kind: str | None) -> str | None:
    """The name in the game's key of a piece of that kind: the mover's, if it is owned."""
    program = internal.program(state.game)
    owners = (None, internal.seat(state))
    layers = (layer for layer in program.layers if layer.kind == kind and layer.owner in owners)
    return next((piece_name(program, layer.kind, layer.owner) for layer in layers), None)


def _cells(replay: Replay, state: State) -> list[Json]:
    program, position = internal.program(state.game), internal.visible_position(state)
    contents = Contents(layout := BoardLayout(program, replay.look))
    return [
        {
            "name": cell.name,
            "x": layout.centres[cell.bit][0],
            "y": layout.centres[cell.bit][1],
            "lift": arranged.lift,
            "outline": layout.tile if arranged.tiled else layout.outline(cell),
            "tiled": arranged.tiled > 0,
            "bare": arranged.tiled == len(piles),
            "packed": program.board.kind in ("square", "hex") and cell.is_field,
            "radius": layout.radius(cell),
            "lane": _lane(replay.look, cell) if cell.is_field else None,
            "label": describe(program, position, cell),
        }
        for cell in layout.back_to_front
        for piles in [piles_on(program, position, cell.bit)]
        for arranged in [contents.arranged(cell, piles)]
    ]


def _lane(look: Look, cell: Cell) -> int | None:
    """The column or row that a click on the cell picks, if the look has it so."""
    return {"columns": cell.column, "rows": cell.row}.get(look.clicks)


def _last_cells(match: Match, shown: int) -> list[str]:
    """The cells that the move chose and, if it only took a piece somewhere, both of its ends."""
    before, program = match.states[shown - 1], internal.program(match.game)
    chosen = Clicks(before).cells(internal.raw_move(match.moves[shown - 1]))
    changed = internal.changed_cells(before, match.states[shown])
    ends = [cell.name for cell in program.board.cells if changed >> cell.bit & 1]
    return sorted({*filter(None, chosen), *(ends if len(ends) <= 2 else ())})


def _actions(state: State) -> list[Json]:
    if (stage := internal.stage(state)) is None:
        return []
    legal = sorted({raw[0] for raw in internal.raw_moves(state)})
    names = [stage.actions[index].name for index in legal]
    return [{"name": n, "about": internal.about_action(state.game, stage.phase, n)} for n in names]


def _facts(state: State, owner: int | None) -> list[str]:
    """A player's variables, or the game's. Those that are false or name nothing are left out."""
    program, position = internal.program(state.game), internal.visible_position(state)
    has_teams = len(set(program.sides)) < len(program.players)
    facts = [f"team {program.sides[owner] + 1}"] if has_teams and owner is not None else []
    for variable in declared(program) if program.board.cells else ():
        held = value_name(program, variable.sort, value(position, variable.slot))
        if variable.owner == owner and held not in ("false", "nowhere", "nobody"):
            name = internal.about(state.game, variable.name).partition(". ")[0].rstrip(".")
            name = name or variable.name.replace("_", " ")
            facts.append(name if variable.sort == "truth" else f"{name}: {held}")
    if owner is not None and internal.is_out(state, owner):
        facts.append("out")
    return facts


def _last_throws(match: Match, shown: int) -> list[Throw]:
    """The dice stay on the table until they are thrown again."""
    for before in reversed(range(shown)):
        stage, raw = internal.stage(match.states[before]), internal.raw_move(match.moves[before])
        if stage and stage.is_chance:
            rolls = zip(stage.actions[raw[0]].choices, raw[1:], strict=True)
            if throws := [Throw(roll.dice, n) for roll, n in rolls if roll.sort == "number"]:
                return throws
    return []


def _unthrown(program: Program) -> list[Throw]:
    """The first set of dice, lying ready."""
    return [Throw(d.name, min(d.throws), is_thrown=False) for d in program.dice if d.throws][:1]


def _ending(match: Match, state: State) -> Json:
    if (result := state.result) is None:
        text = f"unfinished after {counted(match.move_limit, 'move')}, which is the limit"
        return {"text": text, "winners": [], "places": [], "rule": None}
    places = [result.ranks[name] for name in state.game.players]
    scores = ", ".join(f"{name} {score}" for name, score in result.scores.items())
    return {
        "text": f"{result} ({scores})" if scores else str(result),
        "winners": result.winners,
        "places": places if len(set(places)) > 1 else [],
        "rule": place(rule) if (rule := internal.ending_rule(result)) else None,
    }
