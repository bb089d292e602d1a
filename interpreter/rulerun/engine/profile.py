"""Where the work of random play goes, by line of the rules.

It plays on the reference engine, but counts what the native engine would do: an operation is free
if its operands have not changed since it was last worked out in the same move, as the native engine
shares those. Counts, unlike times, are the same on any machine.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from rulerun.core import ir
from rulerun.core.facts import children, facts, own_steps, steps_per_cell
from rulerun.core.meaning import Closure, Frame, place
from rulerun.core.program import OVER, Position, Program, stage_of
from rulerun.diagnostics import Source, Span
from rulerun.engine.reference import Reference
from rulerun.engine.rng import Rng
from rulerun.engine.statements import Executor, Run

_T = TypeVar("_T")

# In operations. The end of a loop that has begun is a branch that is mostly predicted wrongly.
_LOOP = 16
_ROUND = 3
_GROUP = 6  # of moves: to count them, and to find the one that is drawn


class Line(NamedTuple):
    source: Source
    number: int

    @property
    def text(self) -> str:
        return self.source.text.split("\n")[self.number - 1].strip()


@dataclass(frozen=True)
class Share:
    """Fractions of all the work: the line's own, and that with all that runs inside it."""

    line: Line
    own: float
    inclusive: float


class Profile:
    """Adds up the work of the games that it plays from `start`."""

    def __init__(self, program: Program, start: Position) -> None:
        self.games = self.moves = 0
        self._start, self._counter = start, _Counting(program)
        self._engine = Reference(program, self._counter)

    def play(self, rng: Rng, move_limit: int, stop: Callable[[], bool]) -> None:
        """One game, asking after each move whether to `stop`. A fault raises `RuleError`."""
        engine, position = self._engine, self._start
        self.games += 1
        for _ in range(move_limit):
            if stage_of(position) == OVER:
                return
            self.moves += 1
            self._counter.begin_move(engine.program.stages[stage_of(position)].span)
            position = engine.apply(position, engine.random_move(position, rng))
            if stop():
                return

    def shares(self) -> list[Share]:
        """The costliest line first."""
        own, inclusive, total = self._counter.own, self._counter.inclusive, self._counter.total
        found = (
            Share(line, own[line] / total, max(own[line], inclusive[line]) / total)
            for line in own | inclusive
        )
        return sorted(found, key=lambda share: (-share.own, share.line.number))


class _Counting(Executor):
    """What has no line of its own is counted on that of whatever is running it."""

    joins_loads = False

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.own, self.inclusive, self.total = Counter[Line](), Counter[Line](), 0
        self._line_of = cache(lambda span: Line(span.source, span.line))
        self._running: list[Line] = []
        self._move = 0

    def begin_move(self, phase: Span) -> None:
        self._running = [self._line_of(phase)]
        self._move += 1

    def make(self, expr: ir.Expr) -> Closure:
        run = super().make(expr)
        if not children(expr) and not facts(expr).has_loop:
            return run  # it is a constant, or in a register
        known, steps, last = facts(expr), own_steps(expr), None
        inputs = itemgetter(0, *known.slots, *(place(ir.Local(index)) for index in known.locals))
        per_cell = steps_per_cell(expr) if isinstance(expr, ir.Flood) else 0

        def counted(frame: Frame) -> int:
            nonlocal last
            now = self._move, inputs(frame)
            value = run(frame)
            if now != last:
                last = now
                self._count(steps + per_cell * value.bit_count())
            return value

        loop = self.program.loops.get(expr.local.index) if isinstance(expr, ir.Loop) else None
        return self._on_line(loop.span if loop else self.program.origins.get(expr), counted)

    def call(self, call: ir.Call) -> Closure:
        return self._on_line(self.program.routines[call.routine].span, super().call(call))

    def statement(self, statement: ir.Stmt) -> Run:
        is_group = isinstance(statement, ir.Offer) and statement.domain is not None
        run, steps = super().statement(statement), _GROUP if is_group else 1

        def counted(*arguments: Any) -> Any:
            self._count(steps)
            return run(*arguments)

        return self._on_line(statement.span, counted)

    def members(self, loop: ir.Loop | ir.For) -> Callable[[Frame], Iterable[int]]:
        members = super().members(loop)

        def counted(frame: Frame) -> Iterator[int]:
            for number, member in enumerate(members(frame)):
                self._count(_ROUND if number else _LOOP)
                yield member

        return counted

    def _count(self, steps: int) -> None:
        self.own[self._running[-1]] += steps
        self.total += steps

    def _on_line(self, span: Span | None, run: Callable[..., _T]) -> Callable[..., _T]:
        if span is None:
            return run
        line = self._line_of(span)

        def running(*arguments: Any) -> _T:
            if line == self._running[-1]:
                return run(*arguments)
            before = self.total
            self._running.append(line)
            try:
                return run(*arguments)
            finally:
                self._running.pop()
                if line not in self._running[1:]:
                    self.inclusive[line] += self.total - before

        return running
