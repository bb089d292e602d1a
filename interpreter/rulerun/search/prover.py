"""Solves by proof search: asks its questions, grows its table, and has the bot order its moves."""

import numpy as np

from rulerun.search import proof, table
from rulerun.search.bot import Bot
from rulerun.search.budget import Bounds, Budget
from rulerun.search.kernels import NONE, Words
from rulerun.search.machine import Machine, Pace
from rulerun.search.proof import FRAME, TALLY, Proof
from rulerun.search.table import WAYS, WIN, Table

KNOBS = [1, 1, 1, 6, 0, 2, 1, 4, 4, 0.01, 0.2, 0.2, 0.1, 1, 1, 0, 10, 20]
ADVICE = [2000, 0.05, 4, 0.0, 60]


class Unprovable(Exception):
    """The search met chance or a repetition, or a line too long for its stack."""


class Prover:
    """`ours` has a bit for each seat of the first side. What is proven is kept between calls."""

    def __init__(self, machine: Machine, budget: Budget, ours: int) -> None:
        self._machine = machine
        self._budget = budget
        self._pace = Pace(machine)
        self._adviser = Bot(machine, 0, budget.memory // 8)
        words, most = machine.words, max(1, machine.program.most_moves)
        self._most_rows = min(2**31, budget.memory * 7 // 10 // (8 * words + 8))
        depth = max(64, min(2**16, budget.memory // 64 // (8 * words)))
        self._proof = Proof(
            frames=np.zeros(depth, FRAME),
            line=np.zeros((depth, words), np.int64),
            moves=np.empty(most + 16 * depth, np.int64),
            ranks=np.empty(most + 16 * depth),
            homes=np.empty(most, np.int64),
            children=np.empty((most, words), np.int64),
            weights=machine.move_buffer(),
            table=Table(np.zeros(WAYS, np.int64), np.zeros((WAYS, words), np.int64)),
            history=np.zeros((2**16, 2), np.float32),
            passed=np.zeros(2**12, np.int32),
            tally=np.array([(0, 0, 0, ours)], TALLY),
            knobs=np.array(KNOBS, np.float64),
            cost=np.full(depth, 1.0),
            openings=np.zeros(2, np.int64),
            rng=np.ones(1, np.int64),
            spare=np.zeros(words, np.int64),
        )
        self._tally = self._proof.tally[0]
        self.advice = 0.0

    @property
    def positions(self) -> int:
        return int(self._tally["positions"])

    def ask(self, position: Words, target: int) -> tuple[Bounds, int | None]:
        """Whether the first side can be sure of a score. If the mover gets their way, the move."""
        self._proof.line[0] = position
        root = self._proof.frames[0]
        root["score"], self._tally["depth"], self._tally["target"] = NONE, 0, target
        while not self._advance(self.positions + ADVICE[0]):
            self._advise()
            self._grow()
        score = int(root["score"])
        is_reached = score >= target
        bounds = Bounds(score / WIN, 1) if is_reached else Bounds(0, score / WIN)
        has_way = is_reached == bool(root["is_ours"])
        return bounds, int(self._proof.moves[root["next"]]) if has_way else None

    def _advance(self, until: int) -> bool:
        """Searches up to a count of positions. Returns whether the question is answered."""
        machine = self._machine
        while (before := self.positions) < until:
            self._budget.check("searching for a proof", before)
            stop = min(until, before + self._pace.steps(self._budget.deadline))
            status = machine.run(proof.prove, machine.game, self._proof, stop)
            self._pace.record(self.positions - before)
            if status == proof.PROVED:
                return True
            if status != proof.RUNNING:
                raise Unprovable
        return False

    def _advise(self) -> None:
        frames, moves = self._proof.frames[: self._tally["depth"]], self._proof.moves
        work = self.positions - frames["started"]
        due = (work >= np.maximum(ADVICE[0], ADVICE[2] * frames["advised"])) & (
            frames["stop"] - frames["next"] > 1
        )
        for depth in np.flatnonzero(due):
            if self._adviser.effort > ADVICE[4] * self.positions:
                return
            t = self._machine.now()
            frame = frames[depth]
            frame["advised"] = work[depth]
            edges = self._adviser.explore(
                self._proof.line[depth], int(work[depth] * ADVICE[1]), self._budget.left
            )
            merits = dict(zip(edges["move"].tolist(), Bot.merits(edges).tolist(), strict=True))
            untried = slice(frame["next"], frame["stop"])
            self._proof.ranks[untried] = ranks = [merits[move] for move in moves[untried].tolist()]
            self.advice += self._machine.now() - t
            means = dict(zip(edges["move"].tolist(), edges["mean"].tolist(), strict=True))
            best = moves[untried][np.argmax(ranks)]
            if means[best] > means[moves[frame["next"]]] + ADVICE[3]:
                self._tally["depth"] = depth
                return

    def _grow(self) -> None:
        old = self._proof.table
        if self.positions < len(old.notes) or len(old.notes) + WAYS > self._most_rows:
            return
        rows = self._most_rows
        while rows // 4 > self.positions + 2**12:
            rows //= 4
        rows -= rows % WAYS
        new = Table(np.zeros(rows, np.int64), np.zeros((rows, self._machine.words), np.int64))
        for start, stop in Pace(self._machine).slices(0, len(old.notes)):
            self._budget.check("searching for a proof", self.positions)
            self._machine.run(table.rehash, old, new, start, stop)
        self._proof = self._proof._replace(table=new)
