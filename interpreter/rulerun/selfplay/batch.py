"""Many games at once, as NumPy arrays."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import pairwise
from operator import index

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulerun.diagnostics import RuleError
from rulerun.engine.rng import fresh_seed, stream
from rulerun.play import Game, IllegalMove, State, internal
from rulerun.play.match import Match
from rulerun.search.kernels import CHANCE
from rulerun.search.runner import Runner
from rulerun.search.sight_tables import sight_of
from rulerun.search.words import NONE, Words
from rulerun.selfplay import stepping
from rulerun.selfplay.actions import ActionNumbers
from rulerun.selfplay.planes import Planes
from rulerun.selfplay.stepping import MOVED, Games, NobodyActs, NoRoom, Rules

_FIRST_ROOM = 8  # for one game's legal moves


class Batch:
    """`size` games that step together. Chance moves by itself, and a finished game starts again.

    The arrays have a row for each game, and every step writes over them. `observations`, `masks`
    and `players` are for the next to act; `rewards`, `done` and `truncated` tell of the last step.
    """

    def __init__(
        self,
        game: Game,
        size: int,
        seed: int | None = None,
        *,
        threads: int = 1,
        turned: bool = False,
        compact: bool = False,
        move_limit: int | None = None,
        engine: str = "auto",
    ) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"a batch needs a game from `rulerun.load`, not {game!r:.60}")
        size, threads = index(size), index(threads)
        if size < 1 or threads < 1:
            raise ValueError("a batch needs at least 1 game and 1 thread")
        self.game, self.actions = game, ActionNumbers(game, compact=compact)
        self.planes = Planes(game, turned=turned)
        reference, threads = internal.engine(game), min(threads, size)
        self._runners = [Runner(reference, engine, scored=False) for _ in range(threads)]
        self._pool = ThreadPoolExecutor(threads - 1) if threads > 1 else None
        self._rules = self._make_rules(Match(game, 0, move_limit).move_limit)
        self.observations = np.zeros((size, *self.planes.shape), np.float32)
        self.masks = np.zeros((size, max(1, len(self.actions))), np.bool_)
        self.players = np.zeros(size, np.int64)
        self.rewards = np.zeros((size, len(game.players)), np.float32)
        self.done, self.truncated = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
        self._games = Games(
            notes=np.zeros(size, stepping.GAME),
            positions=np.zeros((size, self._runners[0].words), np.int64),
            moves=np.zeros((size, _FIRST_ROOM), np.int64),
            numbers=np.zeros((size, _FIRST_ROOM), np.int32),
            actions=np.zeros(size, np.int64),
            observations=self.observations.reshape(size, -1),
            masks=self.masks.view(np.int8),
            players=self.players.view(),
            rewards=self.rewards.view(),
            done=self.done.view(np.int8),
            truncated=self.truncated.view(np.int8),
        )
        # A step changes only what it must of these, and so relies on what they hold.
        for array in self.masks, self.players, self.rewards, self.done, self.truncated:
            array.flags.writeable = False
        self._picked = np.zeros(size, np.int64)
        self._bind()
        self.reset(fresh_seed() if seed is None else seed)

    def __len__(self) -> int:
        return len(self._picked)

    def __repr__(self) -> str:
        return f"<Batch of {self.game.name}: {len(self)} at once>"

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a batch cannot be copied or pickled; make another from its game")

    def reset(self, seed: int | None = None) -> None:
        """Starts every game again. Without a seed, the random numbers go on from where they are."""
        games, notes = self._games, self._games.notes
        if seed is not None:
            streams = [stream(index(seed), number) for number in range(len(self))]
            for name in "draws", "picks":
                notes[name] = [each.draw() >> 2 for each in streams]
        notes["progress"], notes["length"], notes["has_begun"] = MOVED, 0, 0
        games.positions[:] = self._rules.start
        for array in games.masks, games.rewards, games.done, games.truncated:
            array.fill(0)
        self._finish_step()

    def step(self, actions: ArrayLike) -> None:
        """Makes one action in each game. An illegal one raises `IllegalMove`, and none is made.

        If the rules fail, it raises `RuleError`, and the batch needs a `reset`.
        """
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions are whole numbers, not {given.dtype}")
        if given.shape != (len(self),):
            raise ValueError(f"{len(self)} games need one action each, not the shape {given.shape}")
        self._check_whole()
        self._games.actions[:] = given
        if (wrong := self._choose()) != NONE:
            raise self._refusal(wrong, int(given[wrong]))
        self._finish_step()

    def random_actions(self) -> NDArray[np.int64]:
        """A new array, with a legal action for each game. It does not change what chance does."""
        self._check_whole()
        self._pick()
        return self._picked.copy()

    def state(self, number: int) -> State:
        """The true state of one game, secrets and all."""
        words = self._games.positions[index(number)].tobytes()
        return internal.state_of_words(self.game, words)

    def _make_rules(self, move_limit: int) -> Rules:
        runner, program = self._runners[0], internal.program(self.game)
        actors = runner.game.movers
        if len(self.actions) == 0:
            seats = [CHANCE if stage.player is None else stage.player for stage in program.stages]
            actors = np.array(seats, np.int64)
        fields = [runner.layout.fields[slot.index] for slot in program.verdict.scores]
        scores = [(*divmod(field.start, 64), field.mask, field.low) for field in fields]
        tables = self.actions._numbering, self.planes._drawing
        return Rules(runner.start, move_limit, actors, np.array(scores, stepping.SCORE), *tables)

    def _bind(self) -> None:
        games, runners = self._games, self._runners
        self._choose = runners[0].bind(stepping.choose, games)
        self._pick = runners[0].bind(stepping.pick, games, self._picked)
        ends = [len(self) * n // len(runners) for n in range(len(runners) + 1)]
        self._shares: list[Callable[[], None]] = []
        for runner, share in zip(runners, pairwise(ends), strict=True):
            sight = sight_of(runner.program, runner.layout)
            weights: Words = np.zeros(games.moves.shape[1], np.int64)
            run = runner.bind(stepping.advance, runner.game, sight, self._rules, games, weights)
            self._shares.append(partial(run, *share))

    def _finish_step(self) -> None:
        self._is_whole = False
        while not self._is_whole:
            try:
                self._run_shares()
                self._is_whole = True
            except NoRoom:
                moves, numbers = self._games.moves, self._games.numbers
                self._games = self._games._replace(
                    moves=np.hstack([moves, moves]), numbers=np.hstack([numbers, numbers])
                )
                self._bind()
            except NobodyActs:
                raise ValueError(f"games of {self.game.name} end before anyone acts") from None
            except RuleError as error:
                error.add_note("the batch needs a `reset`")
                raise

    def _run_shares(self) -> None:
        if self._pool is None:
            self._shares[0]()
            return
        others = [self._pool.submit(share) for share in self._shares[1:]]
        try:
            self._shares[0]()
        finally:
            wait(others)
        for other in others:
            other.result()

    def _check_whole(self) -> None:
        if not self._is_whole:
            raise RuntimeError("the last step did not finish, so the batch needs a `reset`")

    def _refusal(self, number: int, action: int) -> IllegalMove:
        refusal = IllegalMove(str(action), "the only action of a game of pure chance is 0")
        if len(self.actions):
            try:
                state = self.state(number)
                state.view(state.player).move(text := self.actions.text(action))
                refusal = IllegalMove(text, "it is not among the legal moves")
            except IllegalMove as error:
                refusal = error
        reason = f"in game {number} of the batch, {refusal.reason}"
        return IllegalMove(refusal.move, reason, refusal.span)
