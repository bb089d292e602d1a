"""Keeps the order of ordered pieces as they are put, taken and moved.

Each layer still knows how many of its pieces are on each cell, which is all that most rules read.
"""

from collections.abc import Callable, Sequence

from rulerun.core import build, ir
from rulerun.core.program import Layer, Stacks
from rulerun.frozen import frozen
from rulerun.lower import pieces
from rulerun.lower.emitter import Emitter
from rulerun.lower.values import Part


@frozen
class Stacker:
    """`full` gives the fault for a layer that has no room on some cells."""

    stacks: Stacks
    out: Emitter
    full: Callable[[Layer | None, ir.Expr], ir.Fault]

    def put(self, layer: Layer, cells: ir.Expr, amount: ir.Expr) -> ir.Block:
        def on(cell: ir.Expr) -> ir.Block:
            one = self._push(cell, self._code(layer), [layer])
            return pieces.repeat(amount, self.stacks.capacity + 1, one, self.out) + self._retop(
                cell
            )

        return self._each(cells, on)

    def lift(
        self, parts: Sequence[Part], cells: ir.Expr, amount: ir.Expr | None, onto: ir.Expr | None
    ) -> ir.Block:
        """Takes the uppermost `amount` of these pieces from each cell, or all of them.

        With `onto`, they go on top of that cell in the same order.
        """
        layers = [part.layer for part in parts]

        def off(cell: ir.Expr) -> ir.Block:
            out = self.out.nested()
            height = out.hold(ir.Counter(self.stacks.heights, cell))
            last = build.arithmetic("-", height, build.ONE)
            here = {p.layer: out.hold(build.some(p.among(build.single(cell)))) for p in parts}
            any_kind = all(part.is_anywhere for part in parts) and {*layers} == {
                *self.stacks.layers
            }
            first: ir.Expr = build.ZERO
            if amount is not None and any_kind:
                first = out.hold(
                    build.arithmetic("max", build.arithmetic("-", height, amount), first)
                )

            def is_one(code: ir.Expr) -> ir.Expr:
                tests = (build.both_of(here[each], self._is(code, each)) for each in layers)
                return build.TRUE if any_kind else build.any_of(tests)

            levels = ir.Range(first, last)
            level, inner = out.local_over(levels), out.nested()
            code = inner.hold(self._at(cell, level))
            goes = is_one(code)
            if amount is not None and not any_kind:
                upper = ir.Range(level, last)
                other = out.local_over(upper)
                from_here_up = ir.Sum(other, upper, is_one(self._at(cell, other)))
                goes = inner.hold(build.both_of(goes, build.compare("<=", from_here_up, amount)))
            inner.block.append(
                ir.StoreCounter(self.stacks.pieces, self._place(cell, level), build.ZERO)
            )
            gone: ir.Block = ()
            for each in layers:
                taken = pieces.remove(each, build.single(cell), build.ONE, out)
                gone += build.branch(self._is(code, each), taken)
            gone += () if onto is None else self._push(onto, code, layers)
            inner.block += build.branch(goes, gone, self._push(cell, code, []))
            out.block.append(ir.StoreCounter(self.stacks.heights, cell, first))
            out.block.append(ir.For(level, levels, tuple(inner.block)))
            return (*out.block, *self._retop(cell))

        return self._each(cells, off) + (() if onto is None else self._retop(onto))

    def _each(self, cells: ir.Expr, body: Callable[[ir.Expr], ir.Block]) -> ir.Block:
        cell = self.out.local_over(cells)
        return (ir.For(cell, cells, body(cell)),)

    def _push(self, cell: ir.Expr, code: ir.Expr, counted: Sequence[Layer]) -> ir.Block:
        """Puts a piece on top, and counts it if it is of one of these layers."""
        stacks, out, here = self.stacks, self.out.nested(), build.single(cell)
        height = out.hold(ir.Counter(stacks.heights, cell))
        higher = build.arithmetic("+", height, build.ONE)
        out.require(build.compare("<=", higher, ir.Const(stacks.capacity)), self.full(None, here))
        out.block.append(ir.StoreCounter(stacks.heights, cell, higher))
        out.block.append(ir.StoreCounter(stacks.pieces, self._place(cell, height), code))
        for layer in counted:
            added = pieces.add(layer, here, build.ONE, self.full(layer, here), out)
            out.block += build.branch(self._is(code, layer), added)
        return tuple(out.block)

    def _retop(self, cell: ir.Expr) -> ir.Block:
        out, here = self.out.nested(), build.single(cell)
        below = build.arithmetic("-", ir.Counter(self.stacks.heights, cell), build.ONE)
        code = out.hold(self._at(cell, build.arithmetic("max", below, build.ZERO)))
        for layer in self.stacks.layers:
            assert layer.top is not None
            others = build.difference(ir.Load(layer.top), here)
            tops = build.union(others, build.provided(self._is(code, layer), here))
            out.block.append(ir.Store(layer.top, tops))
        return tuple(out.block)

    def _code(self, layer: Layer) -> ir.Const:
        return ir.Const(self.stacks.layers.index(layer) + 1)

    def _is(self, code: ir.Expr, layer: Layer) -> ir.Expr:
        return build.compare("==", code, self._code(layer))

    def _at(self, cell: ir.Expr, level: ir.Expr) -> ir.Expr:
        return ir.Counter(self.stacks.pieces, self._place(cell, level))

    def _place(self, cell: ir.Expr, level: ir.Expr) -> ir.Expr:
        """Below 0 for `NOWHERE`, which is only reached in looking ahead to a fault."""
        start = build.arithmetic("*", cell, ir.Const(self.stacks.capacity))
        return build.arithmetic("max", build.arithmetic("+", start, level), build.NOWHERE)
