"""Tries the rules out in play, under every setting, and says what went wrong or never happened.

All files get the same short sample. Only one that leaves a doubt gets the longer, guided search
that stands between a rare rule and a warning.
"""

from collections.abc import Iterator
from contextlib import suppress

from rulerun.core.program import OVER
from rulerun.diagnostics import Code, Diagnostic, RuleError, Span
from rulerun.play import Game
from rulerun.verify.allowance import Allowance, move_cost
from rulerun.verify.phases import actions, reachable
from rulerun.verify.sampling import Coverage, Sampler, Trail
from rulerun.verify.settings import Games, Settings, mixtures
from rulerun.verify.shortening import shortened, with_moves

NEVER_LEGAL = Code(
    "never-legal",
    "An action was not legal once in sampled play, with any number of players or value of an "
    "option, nor in any test. Usually its conditions cannot all hold. If it is only very rare, "
    "add a test in which it is legal.",
    "warning",
)
NEVER_ENDS = Code(
    "never-ends",
    "No sampled game came to an end, or play reached a position from which none can. If the game "
    "only ends when it is played with a purpose, add a test that reaches a result.",
    "warning",
)

# In the lightest moves, for one file.
_SAMPLE = 10_000
_FINISHING = 24_000
_SEARCH = 60_000
_SHORTENING = 30_000
_TRAP = 2_000

_SAY_WHEN = "say when someone `wins` or it is a `draw`"
_MIXTURES = 8
_FAIR_TRY = 1_000  # moves: a game so heavy that it gets fewer is not warned about


def try_out(games: Games, compiled: dict[Settings, Game], coverage: Coverage) -> list[Diagnostic]:
    """`coverage` holds what the file's tests have already shown."""
    shown_to_end = bool(coverage.ended)
    samplers = {settings: Sampler(game, coverage) for settings, game in compiled.items()}
    _sample(list(samplers.values()))
    if faults := _faults(samplers):
        return faults  # games that the faults cut short prove nothing else
    warnings = [
        *_endless(games, samplers, shown_to_end),
        *_never_legal(games, samplers, coverage),
    ]
    return _faults(samplers) or warnings


def _sample(samplers: list[Sampler]) -> None:
    shares = [max(1, len(samplers) // 2)] + [1] * (len(samplers) - 1)  # most for the defaults
    for sampler, share in zip(samplers, shares, strict=True):
        sampler.play(Allowance(_SAMPLE * share / sum(shares)))
    # Many faults lie at the end of a game, so one is played out under each setting.
    waiting = [sampler for sampler in samplers if not sampler.has_ended]
    reserve = Allowance(_FINISHING)
    for number, sampler in enumerate(waiting):
        allowance = reserve.portion(reserve.left / min(2, len(waiting) - number))
        sampler.finish(allowance)
        reserve.left += allowance.left


def _faults(samplers: dict[Settings, Sampler]) -> list[Diagnostic]:
    """Each fault once, under the first settings that show it."""
    found: dict[tuple[str, Span], Settings] = {}
    for settings, sampler in samplers.items():
        found |= {key: settings for key in sampler.faults if key not in found}
    faults = []
    for key, settings in found.items():
        game, allowance = samplers[settings].game, Allowance(_SHORTENING / len(found))
        fault = shortened(samplers[settings].faults[key], game, allowance)
        faults.append(with_moves(fault.diagnostic, game, settings, fault.moves, fails=True))
    return faults


def _endless(
    games: Games, samplers: dict[Settings, Sampler], shown_to_end: bool
) -> Iterator[Diagnostic]:
    root = games.document.root
    span = root.keys["end" if "end" in root.keys else "turn"].span
    reserve = Allowance(_SEARCH)
    for settings, sampler in samplers.items():
        if not sampler.game._program.verdict.endings:
            yield NEVER_ENDS.at(span, "no rule ends the game", _SAY_WHEN)
            return
        if not sampler.has_ended and not shown_to_end:
            allowance = reserve.portion(reserve.left / 2)
            sampler.explore(allowance, lambda: sampler.has_ended)  # noqa: B023
            reserve.left += allowance.left
            if not (sampler.has_ended or sampler.is_progressing) and sampler.moves >= _FAIR_TRY:
                message = "no game ended in sampled play"
                if settings.flags():
                    message += f" with {' '.join(settings.flags())}"
                yield NEVER_ENDS.at(span, message, f"{_SAY_WHEN}, or add a test that ends a game")
                return
        if trap := _trap(sampler):
            message = "play can reach a position from which no game ends"
            warning = NEVER_ENDS.at(span, message if trap.length else "no game can end", _SAY_WHEN)
            yield with_moves(warning, sampler.game, settings, trap.moves(), fails=False)
            return


def _trap(sampler: Sampler) -> Trail | None:
    """Where the unfinished game entered positions that lead only to one another, if it did."""
    trail = sampler.unfinished
    if trail is None or not _repeats(trail):
        return None
    engine, cost = sampler.game._engine, move_cost(sampler.game._program)
    allowance = Allowance(_TRAP)
    seen, waiting = {trail.position}, [trail.position]
    while waiting:
        position = waiting.pop()
        for move in engine.moves(position):
            try:
                after = engine.apply(position, move)
            except RuleError:
                return None
            if after[0] == OVER or not allowance.spend(cost):
                return None
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    while trail.before and trail.before.position in seen:
        trail = trail.before
    return trail


def _repeats(last: Trail) -> bool:
    """Whether the latest moves mostly went round in circles."""
    positions = []
    trail: Trail | None = last
    while trail and len(positions) < 400:
        positions.append(trail.position)
        trail = trail.before
    return 2 * len(set(positions)) < len(positions)


def _never_legal(
    games: Games, samplers: dict[Settings, Sampler], coverage: Coverage
) -> Iterator[Diagnostic]:
    root = games.document.root
    phases = reachable(root)
    wanted = {key: span for key, span in actions(root).items() if key[0] in phases}

    def all_seen() -> bool:
        return coverage.legal.issuperset(wanted)

    if all_seen():
        return
    searchers = {id(sampler.game): sampler for sampler in samplers.values()}
    for settings in mixtures(games.rules, _MIXTURES):
        with suppress(RuleError):  # the file never promised that these go together
            game = games.get(settings, root.span)
            searchers.setdefault(id(game), Sampler(game, coverage))
    first = next(iter(searchers.values()))
    for part in (0.05, 0.15, 0.3):  # in rounds, since any of them may be the one
        first.explore(Allowance(_SEARCH * part), all_seen)
        for sampler in searchers.values():
            sampler.explore(Allowance(_SEARCH * part / len(searchers)), all_seen)
    if coverage.moves < _FAIR_TRY and not first.has_ended:
        return
    for (phase, action), span in wanted.items():
        if (phase, action) not in coverage.legal:
            message = f"`{action}` was never legal in sampled play"
            hint = "can its conditions all hold? If it is only rare, add a test where it is legal"
            if not any(seen == phase for seen, _ in coverage.legal):
                hint = f"no move was ever made in the phase `{phase}`: does play get there?"
            yield NEVER_LEGAL.at(span, message, hint)
