"""Seeded play that notes what happened: faults, endings, and the actions that were legal."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias
from weakref import WeakSet

from rulerun.core.program import OVER, Position, Program, RawMove, stage_of
from rulerun.diagnostics import Diagnostic, RuleError, Span
from rulerun.engine.reference import Reference
from rulerun.engine.rng import Rng, stream
from rulerun.play import Game, internal
from rulerun.verify.allowance import Allowance, cost_of
from rulerun.verify.leaks import leaks
from rulerun.verify.watcher import Watcher

_EXCURSION = 40  # moves from a position that showed something new
_MOVES_WATCHED_FOR_LEAKS = 1_500

Policy: TypeAlias = Callable[[Position], RawMove]
Measure: TypeAlias = tuple[int, str]


class Trail(NamedTuple):
    """A position, and the way to it. Trails that branch share what they have in common."""

    position: Position
    length: int = 0
    move: RawMove = ()
    before: "Trail | None" = None

    def then(self, move: RawMove, position: Position) -> "Trail":
        return Trail(position, self.length + 1, move, self)

    def moves(self) -> list[RawMove]:
        moves = []
        step = self
        while step.before is not None:
            moves.append(step.move)
            step = step.before
        return moves[::-1]


@dataclass(frozen=True)
class Counterexample:
    """The rules failed on the last of `moves`, or in the set-up if there are none."""

    diagnostic: Diagnostic
    moves: list[RawMove]


@dataclass
class Coverage:
    """What a file's play and tests have shown to be possible, under any settings."""

    legal: set[tuple[str, str]] = field(default_factory=set)  # phase and action
    ended: WeakSet[Program] = field(default_factory=WeakSet)
    any_ended: bool = False

    def note(self, engine: Reference, program: Program, position: Position) -> bool:
        """Returns whether this stage of the game has nothing more to show."""
        if stage_of(position) == OVER:
            self.ended.add(program)
            self.any_ended = True
            return True
        stage = program.stages[stage_of(position)]
        if any((stage.phase, action.name) not in self.legal for action in stage.actions):
            open_now = {move[0] for move in engine.moves(position)}
            self.legal.update((stage.phase, stage.actions[index].name) for index in open_now)
            return False
        return True


class Sampler:
    """Plays one game under one set of settings."""

    def __init__(self, game: Game, coverage: Coverage) -> None:
        self.game = game
        self.faults: dict[tuple[str, Span], Counterexample] = {}
        self.warnings: dict[Diagnostic, Trail] = {}  # with the first play to show each
        self.unfinished: Trail | None = None  # the longest evenly random game that was cut short
        self.moves = 0
        self._coverage = coverage
        self._watcher = watcher = Watcher(internal.compiled(game).watched)
        is_plain = watcher.program is internal.program(game)
        self._engine = internal.engine(game) if is_plain else Reference(watcher.program, watcher)
        self._spent = 0.0
        self._covered: set[int] = set()  # stages
        self._games = 0
        self._longest = 0
        self._start: Trail | None = None
        self._seen: set[tuple[Measure, int]] = set()
        self._extremes: dict[Measure, tuple[int, int]] = {}
        self._frontier: list[Trail] = []
        self._leaders: list[Trail] = []  # those of the frontier that passed an extreme
        self._explored = 0
        self._records: list[int] = []  # after how many moves of exploring each extreme was passed
        try:
            self._start = Trail(self._engine.start())
            self._arrive(self._start)
        except RuleError as error:
            self._record(error, [])

    @property
    def move_cost(self) -> float:
        """The mean so far."""
        return self._spent / self.moves if self.moves else cost_of(internal.program(self.game))

    @property
    def has_ended(self) -> bool:
        return internal.program(self.game) in self._coverage.ended

    @property
    def has_ended_at_random(self) -> bool:
        return self._longest > 0

    @property
    def is_progressing(self) -> bool:
        """Whether the later half of the exploring still broke more than a few records."""
        late = sum(2 * moment > self._explored for moment in self._records)
        return 4 * late > len(self._records)

    def play(self, allowance: Allowance) -> None:
        """Plays whole games: evenly at random and, once one has ended, every other one biased."""
        while self._start and stage_of(self._start.position) != OVER and allowance.left > 0:
            rng = self._next_stream()
            if self._longest and self._games % 2 == 0:
                self._run(self._start, self._biased(rng), 3 * self._longest + 50, allowance)
                continue
            # One game that goes on for ever must leave room for others.
            length = max(10 * self._longest + 200, int(allowance.left / self.move_cost / 2))
            last = self._run(self._start, self._even(rng), length, allowance)
            if last and stage_of(last.position) == OVER:
                self._longest = max(self._longest, last.length)
            elif last and (not self.unfinished or last.length > self.unfinished.length):
                self.unfinished = last

    def finish(self, allowance: Allowance) -> None:
        """Goes on with the unfinished game."""
        if self.unfinished:
            last = self._run(self.unfinished, self._even(self._next_stream()), None, allowance)
            self.unfinished = last if last and stage_of(last.position) != OVER else None

    def explore(self, allowance: Allowance, enough: Callable[[], bool]) -> None:
        """Plays on from positions that were the first to show something, such as a higher score.

        That gets to what chance alone would hardly ever reach, such as ten sixes in a row.
        """
        if not self._frontier:
            starts = [self._start, self.unfinished]
            self._frontier = [each for each in starts if each and stage_of(each.position) != OVER]
        while self._frontier and allowance.left > 0 and not enough():
            allowance.left -= 1
            rng = self._next_stream()
            pools = [self._frontier[:1], self._frontier, self._frontier[-4:], self._leaders[-2:]]
            pool = pools[min(3, rng.below(5))] or self._frontier
            start = pool[rng.below(len(pool))]
            policy = self._biased(rng) if rng.below(2) else self._even(rng)
            length = _EXCURSION << rng.below(3)
            self._run(start, policy, start.length + length, allowance, explores=True)

    def _next_stream(self) -> Rng:
        self._games += 1
        return stream(0, self._games)

    def _even(self, rng: Rng) -> Policy:
        return lambda position: self._engine.random_move(position, rng)

    def _biased(self, rng: Rng) -> Policy:
        """In each stage, a bias towards one action, or for the first or the last of the moves."""
        biases: dict[int, int] = {}

        def choose(position: Position) -> RawMove:
            moves = self._engine.moves(position)
            stage = stage_of(position)
            if stage not in biases:
                actions = internal.program(self.game).stages[stage].actions
                biases[stage] = rng.below(3 + len(actions)) - 3
            bias = biases[stage]
            if rng.below(8):
                if bias in (-1, -2):
                    return moves[bias + 1]
                moves = [move for move in moves if move[0] == bias] or moves
            return moves[rng.below(len(moves))]

        return choose

    def _run(
        self,
        trail: Trail,
        policy: Policy,
        length: int | None,
        allowance: Allowance,
        explores: bool = False,
    ) -> Trail | None:
        """Plays until the game ends or the trail has `length`. None if the rules fail."""
        most = internal.move_limit(self.game)
        limit = min(length or most, most)
        while trail.position[0] != OVER and trail.length < limit and allowance.left > 0:
            move, before = policy(trail.position), allowance.left
            self.moves += 1
            try:
                trail = trail.then(move, allowance.apply(self._engine, trail.position, move))
            except RuleError as error:
                self._record(error, [*trail.moves(), move])
                return None
            finally:
                self._spent += before - allowance.left
            self._arrive(trail)
            if internal.has_secrets(self.game) and self.moves <= _MOVES_WATCHED_FOR_LEAKS:
                self._note_leaks(trail)
            if explores:
                self._keep_if_novel(trail)
        return trail

    def _arrive(self, trail: Trail) -> None:
        stage, program = stage_of(trail.position), internal.program(self.game)
        if stage not in self._covered and self._coverage.note(
            self._engine, program, trail.position
        ):
            self._covered.add(stage)
        while self._watcher.seen:
            self.warnings.setdefault(self._watcher.seen.popitem()[0], trail)

    def _note_leaks(self, trail: Trail) -> None:
        assert trail.before is not None
        before, rng = trail.before, stream(1, self.moves)
        for leak in leaks(self.game, before.position, trail.move, trail.position, rng):
            self.warnings.setdefault(leak, trail)

    def _keep_if_novel(self, trail: Trail) -> None:
        """Keeps a position in which some measure has a value that it never had."""
        assert trail.before is not None
        self._explored += 1
        fresh = set(_measures(internal.program(self.game), trail.before.position, trail.position))
        fresh -= self._seen
        self._seen |= fresh
        if not fresh or trail.position[0] == OVER:
            return
        self._frontier.append(trail)
        for measure, value in fresh:
            low, high = self._extremes.setdefault(measure, (value, value))
            if not low <= value <= high:
                self._extremes[measure] = min(low, value), max(high, value)
                self._records.append(self._explored)
                self._leaders.append(trail)

    def _record(self, error: RuleError, moves: list[RawMove]) -> None:
        for diagnostic in error.diagnostics:
            key = diagnostic.code, diagnostic.span
            if key not in self.faults or len(moves) < len(self.faults[key].moves):
                self.faults[key] = Counterexample(diagnostic, moves)


def _measures(program: Program, before: Position, now: Position) -> Iterator[tuple[Measure, int]]:
    """Of what has changed: a number's value, the highest counter, and a set's size and extent."""
    for slot in program.slots:
        held = now[slot.index]
        if held == before[slot.index]:
            continue
        if isinstance(held, tuple):
            yield (slot.index, "most"), max(held)
        elif slot.shape == "number":
            yield (slot.index, "value"), held
        else:
            yield (slot.index, "size"), held.bit_count()
            yield (slot.index, "last"), held.bit_length()
            yield (slot.index, "first"), (held & -held).bit_length()
