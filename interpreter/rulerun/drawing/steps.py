"""The numbers to print on a board where players move by number, and not by the cells' names."""

from rulerun.core.program import OVER, Position, Program, stage_of


def path_steps(program: Program, position: Position | None) -> dict[int, str]:
    """Each cell's step along the mover's path if a move can name it, or else its lowest step."""
    board = program.board
    actions = (a for stage in program.stages if not stage.is_chance for a in stage.actions)
    choices = [choice for action in actions for choice in action.choices]
    sorts = {choice.sort for choice in choices}
    if not board.paths or "number" not in sorts or "cell" in sorts:
        return {}
    paths = [[bit for bit in path if not board.by_bit[bit].is_store] for path in board.paths]
    stage = OVER if position is None else stage_of(position)
    mover = 0 if stage == OVER else program.stages[stage].player or 0
    highest = max(choice.local.high for choice in choices if choice.sort == "number")
    steps = _lowest_steps(paths) | _lowest_steps([paths[mover][: max(highest, 0)]])
    return {bit: str(step) for bit, step in steps.items()}


def _lowest_steps(paths: list[list[int]]) -> dict[int, int]:
    steps: dict[int, int] = {}
    for path in paths:
        for step, bit in enumerate(path, 1):
            steps[bit] = min(step, steps.get(bit, step))
    return steps
