"""The third pass: makes a lowered program fast, without changing what it does.

Takes a program whose moves are plain loops over each choice; gives one with the same moves,
effects and faults. Only the order of the moves may differ. For

    for origin in my pawn
      for target in step(origin, north)
        if target in empty: offer origin, target

it gives one group of moves, and no loop:

    offer target - 8, target for each target in step(my pawn, north) and empty

| Module | Does |
|---|---|
| `setwise` | Turns a condition on a cell into the set of the cells that meet it |
| `groups` | Lays out the moves of an action as sets and ranges, and so answers `can` too |
| `sharing` | Works out once what an expression uses twice, or in every round of a loop |
"""

from dataclasses import replace

from rulerun.core import ir
from rulerun.core.blocks import locals_needed, with_expressions
from rulerun.core.program import Action, Program, Stage
from rulerun.optimise.groups import Grouping
from rulerun.optimise.setwise import SetForms
from rulerun.optimise.sharing import Sharing

__all__ = ["SetForms", "optimise", "optimise_block"]


def optimise(program: Program) -> Program:
    origins = dict(program.origins)
    grouping = Grouping(SetForms(program.board.mask, origins))
    sharing = Sharing(program.locals, origins)

    def expression(expr: ir.Expr) -> ir.Expr:
        return sharing.shared(grouping.expression(expr))

    def block(statements: ir.Block) -> ir.Block:
        return with_expressions(statements, expression)

    def action(old: Action) -> Action:
        guards = tuple(replace(guard, test=expression(guard.test)) for guard in old.guards)
        return replace(old, guards=guards, effect=block(old.effect))

    def stage(old: Stage) -> Stage:
        return replace(
            old,
            moves=with_expressions(grouping.moves(old.moves), sharing.shared),
            actions=tuple(map(action, old.actions)),
            stuck=block(old.stuck),
            end=block(old.end),
        )

    stages, setup = tuple(map(stage, program.stages)), block(program.setup)
    return replace(program, setup=setup, stages=stages, locals=sharing.locals, origins=origins)


def optimise_block(block: ir.Block, board: int) -> ir.Block:
    """For statements that are no part of the program, such as a test's. `board` is its mask."""
    grouping, sharing = Grouping(SetForms(board, {})), Sharing(locals_needed(block), {})
    return with_expressions(block, lambda expr: sharing.shared(grouping.expression(expr)))
