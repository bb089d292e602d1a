"""How pieces are held in a position, and how they are counted, put down and picked up."""

from rulerun.check import entries
from rulerun.check.context import Context, Declared, Lower, Scope
from rulerun.check.values import Part, Pieces
from rulerun.core import build, ir
from rulerun.core.facts import bounds
from rulerun.core.program import Layer
from rulerun.syntax import expression

# Up to this height a stack is a few sets, which whole-board operations can work on at once.
_MOST_PLANES = 4


def layers_of(declared: Declared, context: Context, lower: Lower) -> tuple[Layer, ...]:
    """One layer for a neutral piece; one for each seat for an owned one."""
    name, span = declared.definition.name, declared.definition.span

    def make() -> tuple[Layer, ...]:
        capacity = 1
        if stack := entries.scalar_at(declared.node, "stack"):
            capacity = lower(expression(stack), Scope(context), "number").constant()
            if capacity < 1:
                raise entries.BAD_VALUE.error(stack.span, "a stack must hold at least one piece")
            entries.within_limit(capacity, stack.span)
        if not context.game.geometry().board.cells:
            hint = "add a `board`, or count things with `variables`"
            raise entries.BAD_VALUE.error(span, "a game with pieces needs a board", hint)
        layers = []
        for owner in context.seats if entries.flag_at(declared.node, "owned") else [None]:
            label = name if owner is None else f"{name} of {context.players[owner]}"
            tall = capacity > _MOST_PLANES
            planes = tuple(context.slot(label, "set", span) for _ in range(1 if tall else capacity))
            counters = context.slot(label, "counters", span, 0, capacity) if tall else None
            layers.append(Layer(name, owner, capacity, planes, counters))
        return tuple(layers)

    return context.once(declared.definition, f"the piece `{name}`", span, make)


def count_pieces(pieces: Pieces, context: Context) -> ir.Expr:
    return build.sum_of(count_part(part, context) for part in pieces.parts)


def count_part(part: Part, context: Context) -> ir.Expr:
    layer, within = part.layer, part.within
    if layer.counters is None:
        if isinstance(within, ir.Single):
            return build.sum_of(build.has(ir.Load(plane), within.cell) for plane in layer.planes)
        stacked = (build.intersection(ir.Load(plane), within) for plane in layer.planes)
        return build.sum_of(map(build.count, stacked))
    if isinstance(within, ir.Single):
        return build.simplify(ir.Counter(layer.counters, within.cell))
    if isinstance(within, ir.Cells) and within.mask.bit_count() == 1:
        return ir.Counter(layer.counters, build.lowest(within))
    cell = context.local_over(part.cells)
    return build.simplify(ir.Sum(cell, part.cells, ir.Counter(layer.counters, cell)))


def each_cell(cells: ir.Expr, context: Context) -> tuple[ir.Expr, ir.Local | None]:
    """A cell to write a statement for, and the local to loop it with unless there is just one."""
    if isinstance(cells, ir.Single):
        return cells.cell, None
    if isinstance(cells, ir.Cells) and cells.mask.bit_count() == 1:
        return build.lowest(cells), None
    local = context.local_over(cells)
    return local, local


def add(
    layer: Layer, cells: ir.Expr, amount: ir.Expr, full: ir.Fault, context: Context
) -> ir.Block:
    """Adds to each cell. Neither `cells` nor `amount` may read the position."""
    if layer.counters is None:
        top = ir.Load(layer.planes[-1])
        if bounds(amount)[1] <= 1:
            cells = build.provided(build.compare("<", build.ZERO, amount), cells)
        block = list(build.require(build.negate(build.some(build.intersection(top, cells))), full))
        for k in reversed(range(len(layer.planes))):
            raised = build.intersection(ir.Load(layer.planes[k - 1]), cells) if k else cells
            block.append(ir.Store(layer.planes[k], build.union(ir.Load(layer.planes[k]), raised)))
        if bounds(amount)[1] <= 1:
            return tuple(block)
        return repeat(amount, layer.capacity + 1, tuple(block), context)
    cell, loop = each_cell(cells, context)
    height = build.arithmetic("+", ir.Counter(layer.counters, cell), amount)
    body = (
        *build.require(build.compare("<=", height, ir.Const(layer.capacity)), full),
        ir.StoreCounter(layer.counters, cell, height),
    )
    filled = build.provided(build.compare("<", build.ZERO, amount), cells)
    return (
        *((ir.For(loop, cells, body),) if loop else body),
        ir.Store(layer.planes[0], build.union(ir.Load(layer.planes[0]), filled)),
    )


def remove(layer: Layer, cells: ir.Expr, amount: ir.Expr, context: Context) -> ir.Block:
    """Takes up to `amount` from each cell. Neither `cells` nor `amount` may read the position."""
    if layer.counters is None:
        block = []
        for k, plane in enumerate(layer.planes):
            above = ir.Load(layer.planes[k + 1]) if k + 1 < len(layer.planes) else build.NO_CELLS
            block.append(
                ir.Store(plane, build.difference(ir.Load(plane), build.difference(cells, above)))
            )
        return repeat(amount, layer.capacity, tuple(block), context)
    cell, loop = each_cell(cells, context)
    height, occupied = ir.Counter(layer.counters, cell), layer.planes[0]
    lower = build.arithmetic("max", build.arithmetic("-", height, amount), build.ZERO)
    emptied = build.provided(build.compare("<=", height, amount), build.single(cell))
    body = (
        ir.Store(occupied, build.difference(ir.Load(occupied), emptied)),
        ir.StoreCounter(layer.counters, cell, lower),
    )
    return (ir.For(loop, cells, body),) if loop else body


def clear(layer: Layer, cells: ir.Expr, context: Context) -> ir.Block:
    """Takes everything from the cells, which must not read the position."""
    block: list[ir.Stmt] = []
    if layer.counters is not None:
        held = build.intersection(ir.Load(layer.planes[0]), cells)
        cell, loop = each_cell(cells if isinstance(cells, ir.Single) else held, context)
        zero = ir.StoreCounter(layer.counters, cell, build.ZERO)
        block.append(ir.For(loop, held, (zero,)) if loop else zero)
    block += (ir.Store(plane, build.difference(ir.Load(plane), cells)) for plane in layer.planes)
    return tuple(block)


def repeat(times: ir.Expr, most: int, block: ir.Block, context: Context) -> ir.Block:
    if times == build.ONE:
        return block
    rounds = ir.Range(build.ONE, build.arithmetic("min", times, ir.Const(most)))
    return (ir.For(context.local_over(rounds), rounds, block),)
