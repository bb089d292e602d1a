"""Playing one game of a run move by move, to let bots choose or to see what is done."""

from collections.abc import Mapping
from ctypes import CFUNCTYPE, addressof, c_int64, c_uint64, c_void_p, memmove
from functools import cache
from threading import Event
from typing import NamedTuple

from rulerun.core.program import OVER, Position, RawMove, stage_of, value
from rulerun.diagnostics import RuleError
from rulerun.engine.native import Native, abi
from rulerun.engine.native.layout import move_format
from rulerun.engine.rng import stream
from rulerun.play.match import reached_by
from rulerun.play.notation import move_of
from rulerun.playtest.plan import Plan
from rulerun.playtest.tally import Step
from rulerun.search.agents import Agent, make_agent

_KERNEL = CFUNCTYPE(c_int64, c_void_p, c_void_p, c_void_p)
_APPLY = CFUNCTYPE(c_int64, c_void_p, c_int64, c_void_p)


class Stopped(Exception):
    """The run was called off in the middle of a game."""


class Watched(NamedTuple):
    steps: list[Step]
    last: Position


def watch(plan: Plan, number: int, stop: Event) -> Watched:
    """One game on the reference engine. Every move uses up one draw, whoever makes it."""
    game, engine, stages = plan.game, plan.game._engine, plan.game._program.stages
    rng = stream(plan.seed, number)
    bots = _bots(plan, number)
    position = plan.start
    steps: list[Step] = []
    while (stage := stage_of(position)) != OVER and len(steps) < plan.move_limit:
        if stop.is_set():
            raise Stopped
        bot = None if stages[stage].is_chance else bots.get(stages[stage].player)
        if bot is None:
            move = engine.random_move(position, rng)
        else:
            move = bot(game._state(position))._raw
            rng.draw()
        options = engine.count(position)
        try:
            position, turn_ended = engine.advance(position, move)
        except RuleError as error:
            if plan.start != game.start()._position:
                raise  # no list of moves leads there
            made = [*(step[:2] for step in steps), (stage, move)]
            raise reached_by(error, game, [move_of(game._program, *m) for m in made]) from None
        steps.append((stage, move, options, turn_ended))
    return Watched(steps, position)


def _bots(plan: Plan, number: int) -> Mapping[int | None, Agent]:
    seed = stream(plan.seed, number).state
    return {
        seat: make_agent(spec, plan.game, seed, engine=plan.engine)
        for seat, spec in enumerate(plan.seating(plan.rotation(number)))
        if spec.kind != "random"
    }


def winners_in(plan: Plan, last: Position) -> int:
    """A bit for each seat that won; none in a drawn or unfinished game."""
    return value(last, plan.game._program.verdict.winners) if stage_of(last) == OVER else 0


class NativeWatcher:
    """Replays random games that are known not to fault, a kernel call at a time. One a thread."""

    def __init__(self, plan: Plan, native: Native) -> None:
        self._plan = plan
        self._chance = [stage.is_chance for stage in native.program.stages]
        self._list = _KERNEL(native.address("moves"))
        self._apply = _APPLY(native.address("apply"))
        self._start = native.pack(plan.start).tobytes()
        self._position = (c_uint64 * native.words)()
        self._moves = (c_int64 * native.most_moves)()
        self._weights = (c_int64 * native.most_moves)()
        formats = map(move_format, native.program.stages)
        self._readers = [cache(each.unpack) for each in formats if each is not None]

    @staticmethod
    def suits(native: Native) -> bool:
        """Whether every move can be read from its word alone."""
        return all(move_format(stage) is not None for stage in native.program.stages)

    def watch(self, number: int, stop: Event) -> tuple[list[Step], int]:
        """The game's steps and its winners."""
        position, moves, weights = self._position, self._moves, self._weights
        at, moves_at, weights_at = addressof(position), addressof(moves), addressof(weights)
        memmove(at, self._start, len(self._start))
        below = stream(self._plan.seed, number).below
        steps: list[Step] = []
        for _ in range(self._plan.move_limit):
            stage = (position[0] & abi.STAGE_MASK) - 1
            if stage == OVER:
                break
            if stop.is_set():
                raise Stopped
            options = self._list(at, moves_at, weights_at)
            if self._chance[stage]:
                index, ticket = 0, below(sum(weights[:options]))
                while (ticket := ticket - weights[index]) >= 0:
                    index += 1
            else:
                index = below(options)
            move: RawMove = self._readers[stage](moves[index])
            steps.append((stage, move, options, self._apply(at, moves[index], at) == 1))
        over = position[0] & abi.STAGE_MASK == 0
        return steps, position[0] >> abi.WINNERS_SHIFT & abi.SEATS_MASK if over else 0
