"""How pieces are held in a position, and how they are counted, put down and picked up."""

from rulerun.core import build, ir
from rulerun.core.facts import bounds
from rulerun.core.program import Layer
from rulerun.lower.emitter import Emitter
from rulerun.lower.locals import scratch
from rulerun.lower.values import Part, Pieces


def count_pieces(pieces: Pieces) -> ir.Expr:
    return build.sum_of(map(count_part, pieces.parts))


def count_part(part: Part) -> ir.Expr:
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
    cell = scratch(part.cells)
    return build.simplify(ir.Sum(cell, part.cells, ir.Counter(layer.counters, cell)))


def each_cell(cells: ir.Expr, out: Emitter) -> tuple[ir.Expr, ir.Local | None]:
    """A cell to write a statement for, and the local to loop it with unless there is just one."""
    if isinstance(cells, ir.Single):
        return cells.cell, None
    if isinstance(cells, ir.Cells) and cells.mask.bit_count() == 1:
        return build.lowest(cells), None
    local = out.local_over(cells)
    return local, local


def add(layer: Layer, cells: ir.Expr, amount: ir.Expr, full: ir.Fault, out: Emitter) -> ir.Block:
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
        return repeat(amount, layer.capacity + 1, tuple(block), out)
    cell, loop = each_cell(cells, out)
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


def remove(layer: Layer, cells: ir.Expr, amount: ir.Expr, out: Emitter) -> ir.Block:
    """Takes up to `amount` from each cell. Neither `cells` nor `amount` may read the position."""
    if layer.counters is None:
        block = []
        for k, plane in enumerate(layer.planes):
            above = ir.Load(layer.planes[k + 1]) if k + 1 < len(layer.planes) else build.NO_CELLS
            block.append(
                ir.Store(plane, build.difference(ir.Load(plane), build.difference(cells, above)))
            )
        return repeat(amount, layer.capacity, tuple(block), out)
    cell, loop = each_cell(cells, out)
    height, occupied = ir.Counter(layer.counters, cell), layer.planes[0]
    lower = build.arithmetic("max", build.arithmetic("-", height, amount), build.ZERO)
    emptied = build.provided(build.compare("<=", height, amount), build.single(cell))
    body = (
        ir.Store(occupied, build.difference(ir.Load(occupied), emptied)),
        ir.StoreCounter(layer.counters, cell, lower),
    )
    return (ir.For(loop, cells, body),) if loop else body


def clear(layer: Layer, cells: ir.Expr, out: Emitter) -> ir.Block:
    """Takes everything from the cells, which must not read the position."""
    block: list[ir.Stmt] = []
    if layer.counters is not None:
        held = build.intersection(ir.Load(layer.planes[0]), cells)
        cell, loop = each_cell(cells if isinstance(cells, ir.Single) else held, out)
        zero = ir.StoreCounter(layer.counters, cell, build.ZERO)
        block.append(ir.For(loop, held, (zero,)) if loop else zero)
    block += (ir.Store(plane, build.difference(ir.Load(plane), cells)) for plane in layer.planes)
    return tuple(block)


def repeat(times: ir.Expr, most: int, block: ir.Block, out: Emitter) -> ir.Block:
    if times == build.ONE:
        return block
    rounds = ir.Range(build.ONE, build.arithmetic("min", times, ir.Const(most)))
    return (ir.For(out.local_over(rounds), rounds, block),)
