"""Looks for a shorter way to a fault, and writes the way out."""

from collections import deque
from dataclasses import replace

from rulerun.core.program import Position, RawMove
from rulerun.diagnostics import Diagnostic, RuleError
from rulerun.play import Game, internal
from rulerun.play.settings import Settings
from rulerun.verify.allowance import Allowance
from rulerun.verify.sampling import Counterexample, Trail


def shortened(fault: Counterexample, game: Game, allowance: Allowance) -> Counterexample:
    """The shortest way of all if the allowance reaches it, else this one with moves left out."""
    if len(fault.moves) < 2:
        return fault
    fault = _pruned(fault, game, allowance.portion(allowance.left / 2))
    return _nearest(fault, game, allowance) or fault


def with_moves(
    diagnostic: Diagnostic, game: Game, settings: Settings, moves: list[RawMove], *, fails: bool
) -> Diagnostic:
    """Adds the flags that lead to it, and the last position. `fails`: the last move has none."""
    flags = settings.flags()
    notes = diagnostic.notes
    if moves:
        state = game.start()
        texts = []
        for number, move in enumerate(moves, 1):
            texts.append(str(internal.named_move(state, move)))
            if number < len(moves) or not fails:
                state = internal.after(state, move)
        flags.append(f'--moves "{", ".join(texts)}"')
        notes += (f"before `{texts[-1]}`:\n{state}" if fails else str(state),)
    if not flags:
        return diagnostic
    again = f"to see it, play with: {' '.join(flags)}"
    if len(again) > 500:  # too long for a hint, which is one line
        return replace(diagnostic, notes=(*notes, again))
    hint = f"{diagnostic.hint}; {again}" if diagnostic.hint else again
    return replace(diagnostic, hint=hint, notes=notes)


def _same(error: RuleError, fault: Counterexample) -> Diagnostic | None:
    wanted = fault.diagnostic.code, fault.diagnostic.span
    return next((each for each in error.diagnostics if (each.code, each.span) == wanted), None)


def _nearest(fault: Counterexample, game: Game, allowance: Allowance) -> Counterexample | None:
    """Searches breadth first."""
    engine = internal.engine(game)
    start = internal.position(game.start())
    waiting, seen = deque([Trail(start)]), {start}
    while waiting and waiting[0].length + 1 < len(fault.moves):
        trail = waiting.popleft()
        for move in engine.moves(trail.position):
            if allowance.left <= 0:
                return None
            try:
                after = allowance.apply(engine, trail.position, move)
            except RuleError as error:
                if again := _same(error, fault):
                    return Counterexample(again, [*trail.moves(), move])
                continue
            if after not in seen:
                seen.add(after)
                waiting.append(trail.then(move, after))
    return None


def _pruned(fault: Counterexample, game: Game, allowance: Allowance) -> Counterexample:
    """Leaves out ever shorter runs of moves, for as long as the fault still comes."""
    size = len(fault.moves) // 2
    while size and allowance.left > 0:
        start = len(fault.moves) - 1 - size
        while start >= 0 and allowance.left > 0:
            rest = fault.moves[:start] + fault.moves[start + size :]
            fault = _replayed(rest, fault, game, allowance) or fault
            start = min(start - max(1, size // 2), len(fault.moves) - 1 - size)
        size = size // 2 if size > 8 else size - 1
    return fault


def _replayed(
    moves: list[RawMove], fault: Counterexample, game: Game, allowance: Allowance
) -> Counterexample | None:
    """Plays those of the moves that are still legal when they come."""
    engine = internal.engine(game)
    position: Position = internal.position(game.start())
    legal = engine.moves(position)
    made = []
    for move in moves:
        if move not in legal:
            continue
        if allowance.left <= 0:
            return None
        made.append(move)
        try:
            position = allowance.apply(engine, position, move)
        except RuleError as error:
            again = _same(error, fault)
            return Counterexample(again, made) if again else None
        legal = engine.moves(position)
    return None
