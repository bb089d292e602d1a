"""Lowers a whole game: its equipment, then its set-up, then its turn."""

from rulerun.core import ir
from rulerun.core.blocks import slots_read
from rulerun.core.program import Program
from rulerun.diagnostics import Span
from rulerun.lower import outcomes, pieces
from rulerun.lower.declarations import finished_board, lower_declaration
from rulerun.lower.emitter import Emitter
from rulerun.lower.equipment import Equipment
from rulerun.lower.expressions import Expressions
from rulerun.lower.remembered import Remembered
from rulerun.lower.scope import Scope
from rulerun.lower.seating import Seating
from rulerun.lower.slots import Slots
from rulerun.lower.statements import Statements
from rulerun.lower.turn import lower_turn
from rulerun.resolve import Configuration, Resolved, typed
from rulerun.resolve.errors import Errors


class Lowered:
    """A program, and what is needed to lower further rules that read its positions.

    With `watching`, the turn has a `Watch` wherever play may show cause for a warning.
    """

    def __init__(self, game: Resolved, setting: Configuration, watching: bool = False) -> None:
        self._game, self._setting = game, setting
        rules, slots, span = game.rules, Slots(), game.key_span("turn")
        names, count = rules.player_names[: setting.players], setting.players
        going_out = names if game.eliminates else ()
        out = tuple(slots.number(f"{name} is out", span, 0, count) for name in going_out)
        seating = Seating(names, rules.players.sides[:count], out)
        self._verdict = outcomes.new_verdict(seating, slots, game.endings, span)
        self._equipment = equipment = Equipment(game, seating)
        self._remembered = remembered = Remembered(game.names.chosen, slots)
        statements, errors = self.statements(), Errors(game.errors)
        values = statements.values

        for name, declaration in game.equipment.items():
            made = None
            with errors:
                made = lower_declaration(declaration, values, slots)
            equipment.made[name] = made
        for seat in seating.seats if game.facing else ():
            with errors:
                equipment.facing(seat, span)
        values.warnings.watching = watching
        with errors:
            drawn = statements.drawn(game.drawn)
        with errors:
            setup = statements.block(game.setup, Scope())
        with errors:
            stages, first = lower_turn(game, setting.first, statements)
        errors.raise_any()

        setup = (*drawn, *setup, ir.Goto(first, False))
        finished = remembered.finish(stages, first, slots_read(setup))
        declared = (c for name in game.named("variable") for c in equipment.variable(name, span))
        self.warnings = values.warnings
        self.program = Program(
            name=rules.name,
            players=names,
            sides=seating.sides,
            board=finished_board(values, game.named("region"), span),
            directions=equipment.geometry.direction_names,
            slots=tuple(slots.all),
            layers=tuple(equipment.all_layers(span)),
            variables=(*declared, *remembered.variables.values()),
            remembered=tuple(variable.slot for variable in remembered.variables.values()),
            out=out,
            dice=tuple(equipment.dice(name, span)[1] for name in game.named("dice")),
            verdict=self._verdict,
            setup=setup,
            stages=finished,
            move_limit=rules.move_limit,
            locals=len(values.locals),
            loops=values.locals.origins,
            origins=values.origins,
        )

    def statements(self) -> Statements:
        """With a budget and locals of its own."""
        values = Expressions(self._game, self._setting, self._equipment, self._remembered)
        return Statements(values, self._verdict)

    def clearing(self, statements: Statements, span: Span) -> ir.Block:
        """Takes every piece off the board, but for those in stores."""
        out = Emitter(typed.EndTurn(span, None), statements.values.locals)
        everywhere = ir.Cells(self._equipment.geometry.on_board)
        return tuple(
            s for layer in self.program.layers for s in pieces.clear(layer, everywhere, out)
        )
