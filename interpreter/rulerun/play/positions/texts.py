"""Reads and writes the positions of one game, in either form."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from rulerun import limits, syntax
from rulerun.compiler import Compiled
from rulerun.core import ir
from rulerun.core.program import OVER, Choice, Position, Program, Stage, stage_of, value
from rulerun.diagnostics import Diagnostic, RuleError
from rulerun.engine.reference import Reference
from rulerun.play.move import IllegalPosition
from rulerun.play.positions import general
from rulerun.play.positions.declared import BAD_POSITION_FORM, DeclaredForm
from rulerun.play.positions.draft import Draft
from rulerun.resolve.entries import field, scalars
from rulerun.syntax import tree

_GENERAL_WORDS = frozenset({"to", "on", "=", "lot", "over", "deal"})


class Positions:
    """A declaration that does not fit the game is left out, since a variant may have inherited it.

    `misfits` say why.
    """

    def __init__(
        self, compiled: Compiled, engine: Reference, start: Position, cell_names: Mapping[int, str]
    ) -> None:
        self._engine, self._program = engine, compiled.program
        root, seats = compiled.resolved.rules.root, range(len(self._program.players))
        node = field(field(root, "notation"), "position")
        self._span = span = compiled.resolved.key_span("notation")
        self._beginnings = [compiled.beginning(seat, span) for seat in seats]
        self._required: list[tuple[tree.Condition, list[ir.Expr]]] = []
        self._adjustments: list[ir.Block] = []
        self._form: DeclaredForm | None = None
        self.misfits: list[Diagnostic] = []
        for text in scalars(field(node, "require")):
            with self._unless_misfit():
                for condition in syntax.conditions(text):
                    with self._unless_misfit():
                        self._require(compiled, condition, start)
        if statements := field(node, "do"):
            with self._unless_misfit():
                self._adjustments = [compiled.statements(statements, seat) for seat in seats]
        if node and (patterns := field(node, "form")) and stage_of(start) != OVER:
            with self._unless_misfit():
                legend = field(field(root, "board"), "legend")
                self._form = DeclaredForm(self._program, node, legend, start, cell_names)
                if self._stage(start).player is not None and not self.declared(start):
                    written, self._form = self._form.write(start), None
                    message = f"the first position is written `{written}`, which does not give it"
                    hint = "every piece needs a sign, and the form a field for the `{turn}`"
                    raise BAD_POSITION_FORM.error(patterns.span, message, hint)

    @contextmanager
    def _unless_misfit(self) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            self.misfits += error.diagnostics

    def _require(self, compiled: Compiled, condition: tree.Condition, start: Position) -> None:
        span, seats = condition.span, range(len(self._program.players))
        lowered = (compiled.expression(condition.test, seat).truth() for seat in seats)
        tests = [compiled.runnable(each, span) for each in lowered]
        if not self._engine.evaluate(tests[self._seat(start)], start, span):
            raise BAD_POSITION_FORM.error(span, "this does not hold at the start of the game")
        self._required.append((condition, tests))

    def read(self, text: str) -> Position:
        """Raises `IllegalPosition`."""
        draft = self.draft(text)
        _check_turn(draft)
        position = draft.position
        try:
            if self._adjustments and self._is_declared(text):
                adjustment = self._adjustments[self._seat(position)]
                position = self._engine.run(adjustment, position, self._span)
            if draft.stage != OVER:
                self._check_required(position)
            past = self._program.past
            if past and (self._is_declared(text) or not draft[past.kept]):
                position = self._begun(position)
            return position if draft.stage == OVER else self._engine.enter(position, draft.stage)
        except RuleError as error:
            fault = error.diagnostics[0]
            place = f"{fault.file}:{fault.span.line}"
            raise IllegalPosition(f"the rules fail on it: {fault.message} ({place})") from error

    def draft(self, text: str) -> Draft:
        """What a text says, whether or not the rules allow it."""
        if len(text) > limits.POSITION_TEXT.value:
            raise IllegalPosition(limits.POSITION_TEXT.refusal)
        text = " ".join(text.split())
        if self._form and self._is_declared(text):
            return self._form.read(text)
        return general.read(self._program, text)

    def general(self, position: Position) -> str:
        """A position that has no past is written without one."""
        past = self._program.past
        is_first = (
            past is not None
            and value(position, past.kept) == 1
            and past.normal(self._begun(position)) == past.normal(position)
        )
        return general.write(self._program, position, with_past=not is_first)

    def declared(self, position: Position) -> str | None:
        """None unless the text gives the same pieces, turn and moves."""
        if not self._form or stage_of(position) == OVER:
            return None
        text = self._form.write(position)
        try:
            again = self.read(text)
        except IllegalPosition:
            return None
        return text if self._outline(again) == self._outline(position) else None

    def like(self, text: str, position: Position) -> str:
        """In the same form as a text, and with a history only if that has one."""
        declared = self.declared(position) if self._is_declared(text) else None
        return declared or general.write(self._program, position, with_past="history:" in text)

    def _outline(self, position: Position) -> object:
        layers = self._program.layers
        slots = (slot for each in layers for slot in (*each.planes, each.counters, each.top))
        pieces = [position[slot.index] for slot in slots if slot]
        return stage_of(position), pieces, self._engine.moves(position)

    def _is_declared(self, text: str) -> bool:
        """A damaged text in the general form should be refused as one."""
        words = text.replace(";", " ").split()
        return self._form is not None and _GENERAL_WORDS.isdisjoint(words)

    def _stage(self, position: Position) -> Stage:
        return self._program.stages[stage_of(position)]

    def _seat(self, position: Position) -> int:
        return 0 if stage_of(position) == OVER else self._stage(position).player or 0

    def _begun(self, position: Position) -> Position:
        return self._engine.run(self._beginnings[self._seat(position)], position, self._span)

    def _check_required(self, position: Position) -> None:
        for condition, tests in self._required:
            if not self._engine.evaluate(tests[self._seat(position)], position, condition.span):
                raise IllegalPosition(condition.reason or f"`{condition.span.text}` does not hold")


def _check_turn(draft: Draft) -> None:
    """The compiled rules rely on a mover who is still in, and on choices that could be made."""
    program, needed = draft.program, general.variables_in(draft.program, draft.stage)
    mover = draft.mover
    if mover is not None and program.out and draft[program.out[mover]]:
        raise IllegalPosition(f"{program.players[mover]} is out, and so cannot be to move")
    for variable in program.variables:
        name, slot = variable.name, variable.slot
        if slot not in program.remembered:
            continue
        if variable not in needed:
            if slot in draft.given:
                raise IllegalPosition(f"`{name}` has no value at this point of a turn")
            draft[slot] = slot.start
        elif slot not in draft.given:
            raise IllegalPosition(f"this phase needs the value of `{name}`")
        elif not any(_could_be(choice, draft[slot]) for choice in _choices(program, name)):
            held = general.value_text(program, draft.position, variable)
            raise IllegalPosition(f"`{name}` is never `{held}`")


def _choices(program: Program, name: str) -> Iterator[Choice]:
    actions = (action for stage in program.stages for action in stage.actions)
    return (choice for action in actions for choice in action.choices if choice.name == name)


def _could_be(choice: Choice, held: int) -> bool:
    if choice.kinds:
        return held in choice.kinds
    return choice.local.low <= held <= choice.local.high and (held >= 0 or choice.sort == "number")
