"""The kernels that play at random, with the position in registers: `playout` and `batch`.

    int64 batch(uint64 seed, uint64 first, uint64 count, const int64 *limit, uint64 *tally)

plays so many games from a position that is compiled in, and adds them to the tally. It returns how
many it played, which is fewer if the next one faults or if another thread sets the limit to `STOP`.
"""

from abc import abstractmethod

from rulerun.core import ir
from rulerun.core.program import OVER, TRIES, Position, Program, Stage, stage_of
from rulerun.core.steps import block_steps
from rulerun.engine.native.abi import FAULT, SEATS_MASK, STOP
from rulerun.engine.native.emit import chance
from rulerun.engine.native.emit.assembly import Function, Module, Variable
from rulerun.engine.native.emit.counting import MoveCounter
from rulerun.engine.native.emit.frame import read_stage
from rulerun.engine.native.emit.meter import Meter
from rulerun.engine.native.emit.picking import Handover
from rulerun.engine.native.emit.turn_loop import TurnLoop
from rulerun.engine.native.layout import Layout
from rulerun.engine.native.totals import SQUARE_SPLIT, TallyLayout
from rulerun.engine.rng import INCREMENT


def write_playout(module: Module, program: Program, layout: Layout) -> None:
    code = module.function("playout", "ptr %position", "ptr %rng", "i64 %limit")
    _Playout(code, program, layout).write()


def write_batch(module: Module, program: Program, layout: Layout, start: Position) -> None:
    code = module.function(
        "batch", "i64 %seed", "i64 %first", "i64 %count", "ptr %limit", "ptr %tally"
    )
    _Batch(code, program, layout).write(start)


class _RandomPlay(TurnLoop):
    def __init__(self, code: Function, program: Program, layout: Layout) -> None:
        super().__init__(code, program, layout, keeps_floods=True)
        self.rng, self.stage = code.variable(), code.variable()
        self.unfinished = code.label("unfinished")

    @abstractmethod
    def limit(self) -> str: ...

    def arrive(self, index: int, stuck: str) -> None:
        code, stage, moves = self.code, self.program.stages[index], Handover(self.values)
        if stage.candidates is None:
            with self.values.hot():
                groups, total = self.count(stage, to_pick=True)
            code.jump_if(code.compare("eq", total, 0), stuck)
            self._count_move(index)
            self.pick(groups, chance.below(code, self.rng, total), moves)
            self.play(stage, moves)
            return
        # Whether there is any move shows only now, so the game's own generator must wait.
        rng = code.variable(chance.first_draw(code, code.get(self.rng)))
        self._try_candidates(stage, rng, moves, stuck)
        groups, total = self.count(stage)
        code.jump_if(code.compare("eq", total, 0), stuck)
        self.pick(groups, chance.below(code, rng, total), moves)
        self.values.available.clear()

        def commit() -> None:
            self._count_move(index)
            code.add_to(self.rng, INCREMENT)

        self.play(stage, moves, commit)

    def _count_move(self, index: int) -> None:
        code = self.code
        code.set(self.stage, index)
        at_limit = code.compare("sge", code.get(self.moves), self.limit())
        code.jump_if(at_limit, self.unfinished, rare=True)
        code.add_to(self.moves, 1)

    def _try_candidates(self, stage: Stage, rng: Variable, moves: Handover, stuck: str) -> None:
        """Hands over one that is legal, or else goes on to the code that follows."""
        assert stage.candidates is not None
        code, values, meter = self.code, self.values, self.values.meter
        again, failed = code.label("try"), code.label("failed")
        values.meter = Meter(code, failed) if meter else None
        counter, tries, drawn = (
            MoveCounter(values, to_pick=True),
            code.variable(0),
            Handover(values),
        )
        if values.meter:
            values.meter.charge(block_steps(stage.candidates))
        with values.hot():
            groups = counter.groups(stage.candidates)
        total = counter.total(groups)
        code.jump_if(code.compare("eq", total, 0), stuck)
        code.begin(again)
        code.jump_if(code.compare("eq", code.get(tries), TRIES), failed, rare=True)
        code.add_to(tries, 1)
        self.pick(groups, chance.below(code, rng, total), drawn)
        for index in drawn.receive(stage):
            action = stage.actions[index]
            with values.available.dead_end():
                if values.meter:
                    values.meter.restart()
                if action.costly is not None:
                    code.jump_if(code.invert(values.flag(action.costly)), again)
                moves.give(index, [values.number(choice.local) for choice in action.choices])
        code.begin(failed)
        values.meter = meter
        values.available.clear()


class _Playout(_RandomPlay):
    def limit(self) -> str:
        return "%limit"

    def write(self) -> None:
        code, ended = self.code, self.code.label("ended")
        self.frame.unpack("%position")
        code.set(self.rng, code.load("%rng"))
        entries = {index: self.entry(index) for index in range(len(self.program.stages))}
        code.switch(read_stage(code, "%position"), entries, ended)
        self.write_stages()
        code.begin(ended)
        code.give(0)
        code.begin(self.fault)
        code.give(FAULT)
        code.begin(self.over)
        code.set(self.stage, OVER)
        code.begin(self.unfinished)
        self.frame.pack("%position", code.get(self.stage))
        code.store("%rng", code.get(self.rng))
        code.give(code.get(self.moves))


class _Batch(_RandomPlay):
    """Nothing reads the last position but the tally, so LLVM drops what only that would show."""

    def __init__(self, code: Function, program: Program, layout: Layout) -> None:
        super().__init__(code, program, layout)
        self._first_seat = code.variable()
        self._has_lot = False

    def limit(self) -> str:
        return self.code.watch("%limit")

    def write(self, start: Position) -> None:
        code, verdict, tally = self.code, self.program.verdict, TallyLayout(self.program)
        opening = stage_of(start)
        opener = None if opening == OVER else self.program.stages[opening].player
        self._has_lot = opening != OVER and opener is None
        played, head, count = code.variable(0), code.label("game"), code.label("count")
        run = chance.first_draw(code, "%seed")  # the half of `rng.stream` that all games share

        code.begin(head)
        code.jump_if(code.compare("eq", code.get(played), "%count"), self.fault, rare=True)
        number = code.op("add", "%first", code.get(played))
        code.set(self.rng, chance.first_draw(code, code.op("xor", run, number)))
        code.set(self._first_seat, ir.NOBODY if opener is None else opener)
        self.frame.assign(start)
        self.restart()
        code.jump(self.over if opening == OVER else self.entry(opening))
        self.write_stages()

        code.begin(self.fault)
        code.give(code.get(played))
        code.begin(self.unfinished)
        code.jump_if(code.compare("eq", self.limit(), STOP), self.fault)
        code.jump(count)

        code.begin(self.over)
        row = code.op("mul", code.op("add", code.get(self._first_seat), 1), SEATS_MASK + 1)
        winners = code.op("and", self.frame.get(verdict.winners), SEATS_MASK)
        self._bump(tally.outcomes, code.op("add", row, winners))
        self._bump(
            tally.endings,
            code.extreme("umin", self.frame.get(verdict.ending), len(verdict.endings)),
        )
        for seat, slot in enumerate(verdict.scores):
            score = self.frame.get(slot)
            square = code.op("mul", score, score)
            low = code.op("and", square, 2**SQUARE_SPLIT - 1)
            for word, part in enumerate((score, low, code.op("lshr", square, SQUARE_SPLIT))):
                self._bump(tally.scores, 3 * seat + word, part)

        code.begin(count)
        moves, longest = code.get(self.moves), code.item("%tally", tally.longest)
        self._bump(tally.lengths, moves)
        with code.when(code.compare("ugt", moves, code.load(longest)), rare=True):
            code.store(longest, moves)
        code.add_to(played, 1)
        code.jump(head)

    def passing(self, stage: Stage, goto: ir.Goto, *, was_stuck: bool) -> None:
        seat = self.program.stages[goto.stage].player
        if seat is not None and (was_stuck or stage.player is None):
            self._seat_first(seat)

    def stalled(self) -> None:
        self._seat_first(ir.NOBODY)

    def _seat_first(self, seat: int) -> None:
        """Whoever has the move once the lot is cast and any `stuck` rules have run is first."""
        code = self.code
        if self._has_lot:
            just_cast = code.compare("eq", code.get(self.moves), 1)
            code.set(self._first_seat, code.select(just_cast, seat, code.get(self._first_seat)))

    def _bump(self, table: int, index: str | int, by: str | int = 1) -> None:
        code = self.code
        address = code.item(code.item("%tally", table), index)
        code.store(address, code.op("add", code.load(address), by))
