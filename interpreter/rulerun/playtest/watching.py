"""Playing one game of a run move by move, to let bots choose or to see what is done."""

from collections.abc import Mapping
from threading import Event
from typing import NamedTuple

from rulerun.core.program import OVER, Ply, Position, stage_of, value
from rulerun.diagnostics import RuleError
from rulerun.engine.rng import stream
from rulerun.play import internal
from rulerun.play.match import reached_by
from rulerun.play.move import shortened
from rulerun.play.notation import move_of, move_text
from rulerun.playtest.plan import Plan
from rulerun.search.agents import Agent, AgentFault, make_agent

_MOST_QUOTED = 2_000  # characters


class Stopped(Exception):
    """The run was called off in the middle of a game."""


class Watched(NamedTuple):
    steps: list[Ply]
    last: Position


def watch(plan: Plan, number: int, stop: Event) -> Watched:
    """One game on the reference engine. Every move uses up one draw, whoever makes it."""
    game, engine, program = plan.game, internal.engine(plan.game), internal.program(plan.game)
    rng = stream(plan.seed, number)
    bots = _bots(plan, number)
    position = plan.start
    state = internal.state_at(game, position)
    known = {seat: internal.knowledge([state], [], seat) for seat in bots if program.secrets}
    steps: list[Ply] = []
    while (stage := stage_of(position)) != OVER and len(steps) < plan.move_limit:
        if stop.is_set():
            raise Stopped
        seat = program.stages[stage].player
        bot = None if program.stages[stage].is_chance else bots.get(seat)
        if bot is None:
            move = engine.random_move(position, rng)
        else:
            shown = internal.view_with(state, known[seat]) if known else state
            try:
                move = internal.raw_move(bot(shown))
            except AgentFault as fault:
                played = ", ".join(move_text(program, *step[:2]) for step in steps)
                way = f"after: {shortened(played, _MOST_QUOTED)}" if steps else "at the start"
                raise AgentFault(f"{fault} (in game {number}, {way})") from fault.__cause__
            rng.draw()
        options = engine.count(position)
        try:
            position, turn_ended = engine.advance(position, move)
        except RuleError as error:
            start = internal.state_at(game, plan.start)
            made = [*(step[:2] for step in steps), (stage, move)]
            raise reached_by(error, start, [move_of(program, *m) for m in made]) from None
        steps.append((stage, move, options, turn_ended))
        before, state = state, internal.state_at(game, position)
        for each, seen in known.items():
            known[each] = seen.after(before, internal.named_move(before, move), state)
    return Watched(steps, position)


def _bots(plan: Plan, number: int) -> Mapping[int | None, Agent]:
    seed = stream(plan.seed, number).state
    return {
        seat: make_agent(spec, plan.game, seed, seat=seat, engine=plan.engine)
        for seat, spec in enumerate(plan.seating(plan.rotation(number)))
        if spec.kind != "random"
    }


def winners_in(plan: Plan, last: Position) -> int:
    """A bit for each seat that won; none in a drawn or unfinished game."""
    return value(last, internal.program(plan.game).verdict.winners) if stage_of(last) == OVER else 0
