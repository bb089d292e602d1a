"""The third pass: makes a lowered program fast, without changing what it does.

Takes a program whose moves are plain loops over each choice; gives one with the same moves,
effects and faults. Only the order of the moves may differ. For

    for origin in my stone
      for target in step(origin, north)
        if target in empty: offer origin, target

it gives one group of moves, and no loop:

    offer target - 8, target for each target in step(my stone, north) and empty

| Module | Does |
|---|---|
| `factoring` | Takes out what both sides of a union are narrowed by |
| `setwise` | Turns a condition on a cell into the set of the cells that meet it |
| `groups` | Lays out the moves of an action as sets and ranges, and so answers `can` too |
| `pruning` | Drops from a look-ahead what cannot affect its answer |
| `estimates` | Bounds a value over many choices of a cell at once |
| `trials` | Passes whole sets of moves by such a bound, so that a look-ahead tries only the rest |
| `sharing` | Works out once what an expression uses twice, or in every round of a loop |
"""

from dataclasses import replace

from rulerun.core import ir
from rulerun.core.blocks import locals_needed, with_expressions
from rulerun.core.program import Action, Program, Stage
from rulerun.optimise.factoring import Factoring
from rulerun.optimise.groups import SPARE_LOCALS, Grouping
from rulerun.optimise.setwise import SetForms
from rulerun.optimise.sharing import Sharing
from rulerun.optimise.trials import Trials

__all__ = ["SetForms", "optimise", "optimise_block"]


def optimise(program: Program) -> Program:
    origins = dict(program.origins)
    forms = SetForms(program.board.universe, origins)
    trials = Trials(program, forms)
    factored, grouping = Factoring(forms).expression, Grouping(forms, program.locals, trials)
    sharing = Sharing(program.locals + SPARE_LOCALS, origins)

    def expression(expr: ir.Expr) -> ir.Expr:
        return sharing.shared(grouping.expression(factored(expr)))

    def block(statements: ir.Block) -> ir.Block:
        return with_expressions(statements, expression)

    def action(old: Action, costly: ir.Expr | None) -> Action:
        guards = tuple(replace(guard, test=expression(guard.test)) for guard in old.guards)
        untested = None if costly is None else sharing.shared(costly)
        return replace(old, guards=guards, effect=block(old.effect), costly=untested)

    def stage(old: Stage) -> Stage:
        moves, candidates, untested = grouping.moves(with_expressions(old.moves, factored))
        if old.is_chance:
            untested = {}
        return replace(
            old,
            moves=with_expressions(moves, sharing.shared),
            candidates=with_expressions(candidates, sharing.shared) if untested else None,
            actions=tuple(action(each, untested.get(n)) for n, each in enumerate(old.actions)),
            stuck=block(old.stuck),
            end=block(old.end),
        )

    return replace(
        program,
        stages=tuple(map(stage, program.stages)),
        setup=block(program.setup),
        evaluation=tuple(map(expression, program.evaluation)),
        routines=tuple(replace(each, body=block(each.body)) for each in trials.routines),
        locals=sharing.locals,
        origins=origins,
    )


def optimise_block(block: ir.Block, board: int) -> ir.Block:
    """For statements that are no part of the program, such as a test's. `board` is its mask."""
    spare = locals_needed(block)
    grouping, sharing = Grouping(SetForms(board, {}), spare), Sharing(spare + SPARE_LOCALS, {})
    return with_expressions(block, lambda expr: sharing.shared(grouping.expression(expr)))
