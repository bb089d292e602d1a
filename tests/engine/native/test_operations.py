"""Every expression of the IR means the same in machine code as in `core.meaning`."""

import random
from dataclasses import replace

import pytest

from rulerun.core import ir
from rulerun.core.bits import bits, mask_of
from rulerun.core.board import Board, Cell
from rulerun.core.facts import bounds
from rulerun.core.program import Action, Program, Stage, Verdict
from rulerun.diagnostics import LIMIT, Source, Span
from rulerun.engine.native import Native, llvm
from rulerun.engine.reference import Reference

SPAN = Span(Source("operations", ""), 0, 0)
SET_FORMS = [
    ir.Union, ir.Intersection, ir.Difference, ir.Spread, ir.Ray, ir.Beyond, ir.Enclosed, ir.Flood,
    ir.Line, ir.Single, ir.CellsLookup, ir.Gather, ir.Select,
]  # fmt: skip
NUMBER_FORMS = [
    "+", "-", "*", "/", "mod", "min", "max", "==", "!=", "<", "<=", ir.Not, ir.And, ir.Or, ir.Has,
    ir.Some, ir.Line, ir.Count, ir.Lowest, ir.Lookup, ir.Counter, ir.Sum, ir.Exists, ir.Select,
]  # fmt: skip


class Maker:
    """Random expressions over a grid whose rows are `stride` bits apart."""

    def __init__(self, columns, rows, stride):
        self.random = random.Random(columns * 1000 + stride)
        places = {(x, y): y * stride + x for y in range(rows) for x in range(columns)}
        self.board = Board("square", tuple(Cell(bit, str(bit), *at) for at, bit in places.items()))
        self.directions = [
            ir.Step(
                dy * stride + dx,
                mask_of(b for (x, y), b in places.items() if (x + dx, y + dy) in places),
            )
            for dx, dy in [
                (1, 0),
                (0, 1),
                (1, 1),
                (-1, 1),
                (-1, 0),
                (0, -1),
                (-1, -1),
                (1, -1),
                (1, 2),
            ]
            if dy * stride + dx
        ]
        self.slots = []
        self.locals = 0
        self.sets = [self.slot("set", 0, self.board.mask) for _ in range(3)]
        self.numbers = [self.slot("number", -40, 40), self.slot("number", 0, 9)]
        self.place = self.slot("number", ir.NOWHERE, self.board.width - 1)
        self.counters = [self.slot("counters", -3, 200), self.slot("counters", 0, 70_000)]

    def slot(self, shape, low, high):
        self.slots.append(ir.Slot(len(self.slots) + 1, "slot", shape, low, high))
        return self.slots[-1]

    def mask(self):
        share = self.random.choice([0, 0.05, 0.3, 0.6, 0.9, 1])
        return mask_of(bit for bit in bits(self.board.mask) if self.random.random() < share)

    def content(self, slot):
        if slot == self.place:
            return self.random.choice(
                [ir.NOWHERE, *self.random.choices(list(self.board.by_bit), k=4)]
            )
        if slot.shape == "counters":
            return tuple(self.random.randint(slot.low, slot.high) for _ in range(self.board.width))
        return (
            self.mask()
            if slot.shape == "set"
            else self.random.randint(slot.low, min(slot.high, 999))
        )

    def steps(self):
        if self.random.random() < 0.4:
            return tuple(self.directions[:8])
        return tuple(self.random.sample(self.directions, self.random.randint(1, 4)))

    def cell(self, depth):
        return ir.Lowest(self.cells(depth)) if self.random.random() < 0.3 else ir.Load(self.place)

    def loop(self, form, depth, body):
        self.locals += 1
        local = ir.Local(self.locals - 1, high=self.board.width - 1)
        if self.random.random() < 0.5:
            return form(local, self.cells(depth), body(ir.Spread(ir.Single(local), self.steps())))
        local = replace(local, low=-40, high=9)
        table = tuple(self.mask() for _ in range(5))
        return form(
            local, ir.Range(*map(ir.Load, self.numbers)), body(ir.CellsLookup(table, local))
        )

    def cells(self, depth, form=None):
        choose, less = self.random.choice, depth - 1
        match form or (choose(SET_FORMS) if depth > 0 else None):
            case None:
                return choose([*map(ir.Load, self.sets), ir.Cells(self.mask())])
            case ir.Union | ir.Intersection | ir.Difference as form:
                return form(self.cells(less), self.cells(less))
            case ir.Spread:
                return ir.Spread(self.cells(less), self.steps())
            case ir.Ray | ir.Beyond | ir.Flood as form:
                origins = choose([self.cells(less), ir.Single(self.cell(0))])
                return form(origins, self.steps(), self.cells(less))
            case ir.Enclosed:
                return ir.Enclosed(self.cell(0), self.steps(), self.cells(less), self.cells(0))
            case ir.Line:
                return ir.Line(self.cells(less), self.steps(), self.random.randint(1, 6))
            case ir.Single:
                return ir.Single(self.cell(less))
            case ir.CellsLookup:
                return ir.CellsLookup(tuple(self.mask() for _ in range(6)), self.number(less))
            case ir.Gather:
                return self.loop(ir.Gather, less, lambda near: ir.Difference(near, self.cells(0)))
            case ir.Select:
                return ir.Select(self.truth(less), self.cells(less), self.cells(less))

    def truth(self, depth):
        return self.number(depth, self.random.choice(["<", "!=", ir.Has]))

    def number(self, depth, form=None):
        choose, less = self.random.choice, depth - 1
        match form or (choose(NUMBER_FORMS) if depth > 0 else None):
            case None:
                return choose([*map(ir.Load, self.numbers), ir.Const(self.random.randint(-9, 9))])
            case "/" | "mod" as operator:
                divisor = ir.Arithmetic(
                    *choose(
                        [
                            ("max", self.number(0), ir.Const(1)),
                            ("min", self.number(0), ir.Const(-1)),
                        ]
                    )
                )
                return ir.Arithmetic(operator, self.number(less), divisor)
            case "==" | "!=" | "<" | "<=" as operator:
                return ir.Compare(operator, self.number(less), self.number(less))
            case str(operator):
                return ir.Arithmetic(operator, self.number(less), self.number(less))
            case ir.Not:
                return ir.Not(self.truth(less))
            case ir.And | ir.Or as form:
                return form(self.truth(less), ir.Some(self.cells(less)))
            case ir.Has:
                return ir.Has(self.cells(less), self.cell(less))
            case ir.Some | ir.Count | ir.Lowest as form:
                return form(self.cells(less))
            case ir.Line:
                return ir.Some(self.cells(depth, ir.Line))
            case ir.Lookup:
                size = choose([128, 2**15, 2**31, 2**33])
                return ir.Lookup((size, -size, 5, size - 1), self.number(less), -7)
            case ir.Counter:
                return ir.Counter(choose(self.counters), self.cell(less))
            case ir.Sum:
                return self.loop(ir.Sum, less, ir.Count)
            case ir.Exists:
                return self.loop(ir.Exists, less, lambda near: ir.Has(near, self.cell(0)))
            case ir.Select:
                return ir.Select(self.truth(less), self.number(less), self.number(less))

    def program(self, depth):
        """One move, which stores the value of every form of expression."""
        stores = [
            ir.Store(self.slot("set", 0, self.board.mask), self.cells(depth, form))
            for form in SET_FORMS
        ]
        for form in NUMBER_FORMS:
            value = self.number(depth, form)
            low, high = bounds(value)
            stores.append(ir.Store(self.slot("number", min(0, low), max(0, high)), value))
        write = ir.StoreCounter(self.counters[0], self.cell(0), ir.Const(-2))
        action = Action("work", SPAN, (), (), (*stores, write, ir.Goto(0, True)))
        endless = ir.Fault(LIMIT, SPAN, "endless")
        stage = Stage(
            "only", SPAN, 0, False, (action,), (ir.Offer(0, ()),), (ir.Finish(),), (), endless
        )
        verdict = Verdict(self.slot("number", 0, 1), (), self.slot("number", 0, 0), ())
        return Program(
            "operations", ("one",), (0,), self.board, (), tuple(self.slots), (), (), (), (), (),
            verdict, (ir.Goto(0, False),), (stage,), 10, self.locals,
        )  # fmt: skip


def check(maker, depth, target):
    program = maker.program(depth)
    native, reference = Native(program, target), Reference(program)
    for _ in range(25):
        position = (0, *map(maker.content, program.slots))
        assert native.unpack(native.pack(position)) == position
        assert native.advance(position, (0,)) == reference.advance(position, (0,))


@pytest.mark.parametrize(
    ("columns", "rows", "stride", "depth"),
    [
        (1, 1, 1, 2),
        (2, 5, 2, 2),
        (7, 6, 8, 2),
        (8, 8, 8, 2),
        (5, 13, 5, 1),
        (10, 11, 11, 1),
        (3, 43, 3, 1),
        (17, 17, 18, 1),
        (23, 23, 24, 1),
    ],
)
def test_every_form_of_expression(columns, rows, stride, depth):
    check(Maker(columns, rows, stride), depth, llvm.host())


def test_every_form_without_special_instructions():
    check(Maker(8, 8, 8), 2, llvm.host().without("bmi2", "avx2"))
