"""Where on the board two positions differ, for marks and heat maps."""

from rulerun.core.program import Position, Program, value


def changed_cells(program: Program, before: Position, after: Position) -> int:
    """The set of cells whose pieces differ, if only in their order."""
    changed = 0
    for layer in program.layers:
        for plane in layer.planes:
            changed |= value(before, plane) ^ value(after, plane)
        if layer.counters and before[layer.counters.index] != after[layer.counters.index]:
            for bit in program.board.by_bit:
                changed |= (layer.height(before, bit) != layer.height(after, bit)) << bit
    if (stacks := program.stacks) and before[stacks.pieces.index] != after[stacks.pieces.index]:
        for bit in program.board.by_bit:
            changed |= (stacks.on(before, bit) != stacks.on(after, bit)) << bit
    return changed
