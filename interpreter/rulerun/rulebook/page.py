"""Fills in the rulebook's template."""

from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from rulerun.core.program import Position, Program, value
from rulerun.diagnostics import counted
from rulerun.drawing.colours import lighter, luminance
from rulerun.drawing.look import Look
from rulerun.drawing.svg import Throw, dice_picture, svg, swatches
from rulerun.drawing.svg.layout import BoardLayout
from rulerun.drawing.svg.picture import piece_name
from rulerun.drawing.svg.scores import declared
from rulerun.drawing.templates import fill
from rulerun.engine.naming import value_name
from rulerun.play import Game, internal
from rulerun.play.settings import option_text
from rulerun.rulebook.prose import phases, quote, terms
from rulerun.rulebook.sheets import cell_size_for, is_better_turned, sheets, turned

_MOST_THROWS = 12  # pictured for one set of dice


def rulebook(game: Game, cell_size: float | None = None) -> str:
    """One HTML page that needs no other file. `cell_size` is a cell's width in millimetres."""
    program, start = internal.program(game), game.start()
    look = _sparing(internal.look(game))
    box = BoardLayout(program, look).box if program.board.cells else None
    is_turned = box is not None and is_better_turned(box, cell_size)
    printed = turned(box) if box and is_turned else box
    if printed and not cell_size:
        cell_size = cell_size_for(printed)
    return fill(
        Path(__file__).with_name("page.html"),
        game=game,
        quote=lambda *keys: quote(game, *keys),
        about=lambda name: internal.about(game, name),
        teams=_teams(program),
        first=start.player,
        options=[
            (name, option_text(held), internal.rules(game).options[name].about)
            for name, held in game.options.items()
        ],
        things=_things(game, look, internal.visible_position(start)),
        dice=_dice(program, look),
        variables=_variables(program, internal.visible_position(start)),
        start=Markup(internal.picture(start, look)),
        phases=phases(game),
        terms=terms(game),
        board=Markup(svg(program, look, zoom=1)),
        box=box,
        cell_size=cell_size,
        is_turned=is_turned,
        sheets=sheets(printed, cell_size) if printed and cell_size else [],
    )


def _sparing(look: Look) -> Look:
    """The look with its dark grounds made pale, which saves ink."""
    colour, background = look.colour, look.background
    return replace(
        look,
        colour=lighter(colour, 0.9) if luminance(colour) < 0.3 else colour,
        background=lighter(background, 0.6) if luminance(background) < 0.3 else background,
    )


def _teams(program: Program) -> list[list[str]]:
    teams = [
        [name for name, its in zip(program.players, program.sides, strict=True) if its == side]
        for side in sorted(set(program.sides))
    ]
    return teams if len(teams) < len(program.players) else []


def _things(game: Game, look: Look, start: Position) -> list[tuple[Markup, str, str]]:
    """A picture, a name and a remark for each kind of piece and each region that is shown."""
    program, remarks = internal.program(game), {}
    for layer in program.layers:
        count = sum(layer.height(start, cell.bit) for cell in program.board.cells)
        about = internal.about(game, layer.kind)
        remarks[piece_name(program, layer.kind, layer.owner)] = (
            f"{count or 'None'} on the board at the start. {about}"
        )
    for name in look.regions:
        remarks[name] = f"{counted(program.board.regions[name].bit_count(), 'cell')} of the board."
    return [(Markup(drawn), name, remarks[name]) for name, drawn in swatches(program, look).items()]


def _dice(program: Program, look: Look) -> dict[str, list[tuple[Markup, int]]]:
    return {
        dice.name: [
            (Markup(dice_picture(program, look, [Throw(dice.name, score)])), score)
            for score in sorted(dice.throws)[:_MOST_THROWS]
        ]
        for dice in program.dice
    }


def _variables(program: Program, start: Position) -> dict[str, str]:
    """What the players must keep track of, each with how it starts."""
    starts: dict[str, dict[int | None, str]] = {}
    for variable in declared(program):
        held = value_name(program, variable.sort, value(start, variable.slot))
        starts.setdefault(variable.name, {})[variable.owner] = held
    return {name: _starting(program, by_owner) for name, by_owner in starts.items()}


def _starting(program: Program, by_owner: dict[int | None, str]) -> str:
    if None in by_owner:
        return by_owner[None]
    if len(set(by_owner.values())) == 1:
        return f"{next(iter(by_owner.values()))} for each player"
    return ", ".join(f"{held} for {program.players[seat or 0]}" for seat, held in by_owner.items())
