"""Puts the parts of the checker together, and yields the program."""

from rulerun import limits, syntax
from rulerun.check import entries, names, pieces
from rulerun.check.board.drawing import BAD_DRAWING, read_drawing, read_legend
from rulerun.check.board.features import Features
from rulerun.check.coercion import Operand
from rulerun.check.configuration import Configuration
from rulerun.check.context import Context, Declared, Definition, Reference, Scope, too_slow
from rulerun.check.dice import read_dice
from rulerun.check.expressions import lower
from rulerun.check.memory import Memory
from rulerun.check.phases import parse_all
from rulerun.check.placement import place
from rulerun.check.rules import Rules
from rulerun.check.statements import Exits, lower_block
from rulerun.check.turn import Turn
from rulerun.check.values import Value
from rulerun.check.variables import storage_of
from rulerun.core import ir
from rulerun.core.board import Board
from rulerun.core.facts import block_work, facts, most_offers, operands, slots_read, walk
from rulerun.core.program import Dice, Layer, Program, Stage, Variable
from rulerun.diagnostics import RuleError, Span
from rulerun.source.nodes import Mapping, Node, Scalar
from rulerun.syntax import tree


def compile_rules(rules: Rules, configuration: Configuration) -> "Compiled":
    """Raises `RuleError` with every independent error."""
    return Compiled(rules, configuration)


class _Game(Features):
    """The checker's `Environment`."""

    turn: Turn
    memory: Memory

    def dice(self, declared: Declared) -> Value:
        return read_dice(declared, self.context)[0]

    def can(self, action: tree.Name, player: int, phase: str | None) -> ir.Expr:
        return self.turn.can(action, player, phase)

    def remembered(self, name: tree.Name, phase: str | None) -> Value:
        return self.memory.read(name, phase)


class Compiled:
    """A program, with what editors and a file's tests need to know of its source."""

    program: Program

    def __init__(self, rules: Rules, configuration: Configuration) -> None:
        context = self._context = Context(rules, configuration)
        context.game = self._game = _Game(context)
        with context.recovering():
            self.program = self._compile()
        context.raise_errors()
        self.definitions: tuple[Definition, ...] = tuple(context.definitions.values())
        self.references: tuple[Reference, ...] = tuple(context.references.values())

    def _compile(self) -> Program:
        context, game, root = self._context, self._game, self._context.rules.root
        _declare_names(context)
        game.turn = Turn(context)
        game.memory = Memory(context, game.turn.phases)
        board, layers, variables, dice = self._equipment()
        setup = tuple[ir.Stmt, ...]()
        game.turn.begin_stage()
        with context.recovering():
            setup = place(game.marks(), Scope(context))
        text = parse_all(entries.field(root, "setup"), syntax.statements, context)
        setup += lower_block(text, Scope(context), Exits("`setup`"))
        unwoven, first = game.turn.stages()
        context.raise_errors()
        stages = game.memory.woven(unwoven, first, slots_read(setup))
        self._afford(setup, root.keys.get("setup", root.keys["name"]).span)
        return Program(
            name=context.rules.name,
            players=context.players,
            sides=context.sides,
            board=board,
            directions=game.geometry().direction_names,
            slots=tuple(context.slots),
            layers=tuple(layers),
            variables=(*variables, *game.memory.variables.values()),
            remembered=tuple(variable.slot for variable in game.memory.variables.values()),
            out=context.out,
            dice=tuple(dice),
            verdict=game.turn.verdict,
            setup=(*setup, ir.Goto(first, False)),
            stages=stages,
            move_limit=context.rules.move_limit,
            most_moves=max(1, *(most_offers(stage.moves) for stage in stages)),
            work=max(map(self._stage_work, stages)),
            locals=context.most_locals,
        )

    def _equipment(self) -> tuple[Board, list[Layer], list[Variable], list[Dice]]:
        context, board = self._context, Board("none")
        layers, variables, dice = list[Layer](), list[Variable](), list[Dice]()
        for declared in context.declared.values():
            with context.recovering():
                match declared.definition.kind:
                    case "piece":
                        layers += pieces.layers_of(declared, context, lower)
                    case "variable":
                        variables += storage_of(declared, context, lower).copies
                    case "dice":
                        dice.append(read_dice(declared, context)[1])
        with context.recovering():
            board = self._game.finished_board()
        return board, layers, variables, dice

    def _stage_work(self, stage: Stage) -> int:
        effects = [(action.effect, action.span) for action in stage.actions]
        making = [
            self._afford(b + stage.end, span) for b, span in [*effects, (stage.stuck, stage.span)]
        ]
        return max(self._afford(stage.moves, stage.span), *making)

    def _afford(self, block: ir.Block, span: Span) -> int:
        """The work of a block that is within the limits."""
        size = sum(facts(operand).size for s in walk(block) for operand in operands(s))
        self._context.keep(span, size)
        if (work := block_work(block)) > limits.WORK.value:
            raise too_slow(span, work)
        return work

    def statements(self, node: Node, player: int | None) -> ir.Block:
        """Statements that arrange a position, as `setup` does, with `player` as `me`."""
        scope = self._afresh(player)
        text = parse_all(node, syntax.statements, self._context)
        return self._checked(lower_block(text, scope, Exits("a test")), node.span)

    def expression(self, node: tree.Expression, player: int | None) -> Operand:
        scope, operand = self._afresh(player), None
        with self._context.recovering():
            operand = lower(node, scope)
        self._checked((), node.span)
        assert operand is not None
        return operand

    def drawing(self, drawing: Scalar, legend: Mapping | None) -> ir.Block:
        """Clears the grid and places what is drawn. `legend` adds to the board's own."""
        scope, geometry = self._afresh(None), self._game.geometry()
        if not geometry.places:
            raise BAD_DRAWING.error(drawing.span, "only a grid can be drawn", "use `setup` instead")
        symbols = read_legend(entries.field(self._game.node, "legend"), legend)
        marks = read_drawing(drawing, geometry.board.kind, symbols)
        if marks.keys() != geometry.bit_at.keys():
            rows = max(y for _, y in geometry.bit_at) + 1
            hint = f"the board has {len(geometry.bit_at)} cells in {rows} rows"
            raise BAD_DRAWING.error(drawing.span, "this is not the shape of the board", hint)
        everywhere = ir.Cells(geometry.on_board)
        cleared = [
            statement
            for layer in self.program.layers
            for statement in pieces.clear(layer, everywhere, self._context)
        ]
        return self._checked((*cleared, *place(marks, scope)), drawing.span)

    def _afresh(self, player: int | None) -> Scope:
        self._game.turn.begin_stage()
        self._context.start_afresh()
        return Scope(self._context, player)

    def _checked(self, block: ir.Block, span: Span) -> ir.Block:
        self._context.raise_errors()
        self._afford(block, span)
        return block


def _declare_names(context: Context) -> None:
    root, players = context.rules.root, context.rules.players
    for name, span in zip(players.names, players.spans, strict=True):
        context.define(name, "player", span)
    for option in context.rules.options.values():
        context.define(option.name, "option", option.span, option.about)
    board = entries.field(root, "board")
    sections = (
        (root, "pieces", "piece"),
        (root, "dice", "dice"),
        (root, "tables", "table"),
        (root, "variables", "variable"),
        (board, "regions", "region"),
    )
    for parent, section, kind in sections:
        for key, node in entries.pairs(entries.field(parent, section)):
            with context.recovering():
                name_node = tree.Name(key.span, entries.word(key, f"this {kind}"))
                names.declare_name(name_node, kind, node, context)
    with context.recovering():
        legend = entries.field(board, "legend")
        drawn = {r.text: r for mark in read_legend(legend).values() for r in mark.regions}
        for region in drawn.values():
            assert legend is not None
            names.declare_name(region, "region", legend, context)
    for key, node in entries.pairs(entries.field(root, "terms")):
        try:
            signature = syntax.signature(key)
            names.declare_name(signature.name, "term", node, context, signature.parameters)
        except RuleError as error:
            context.report(error)
            context.unreadable.add(key.text.partition("(")[0].strip())
        # Parsed now, so that a slip shows even in a term that nothing uses yet.
        for body in [value for _, value in entries.pairs(node)] or [node]:
            with context.recovering():
                syntax.expression(entries.scalar(body))
