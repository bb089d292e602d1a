"""Tries the rules out in play, under every setting, and says what went wrong or never happened.

All files get the same short sample. Only one that leaves a doubt gets the longer, guided search
that stands between a rare rule and a warning.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from rulerun.core.blocks import walk
from rulerun.core.ir import Offer
from rulerun.core.program import OVER, Position, Program
from rulerun.diagnostics import Code, Diagnostic, RuleError, Span
from rulerun.play import Game, internal
from rulerun.play.settings import Settings
from rulerun.verify.aimless import aimless
from rulerun.verify.allowance import Allowance
from rulerun.verify.phases import reachable
from rulerun.verify.sampling import Coverage, Sampler, Trail
from rulerun.verify.settings import Games, mixtures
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
_FAIR_TRY = 500  # moves: a game so heavy that it would get fewer is not warned about


class Trial:
    """The sampled play of one file, under `total` settings in all.

    Those in `compiled`, the defaults first, are played together and kept for the longer search.
    Any others are given to `add`, and leave only their findings behind. `coverage` holds what the
    file's tests have already shown.
    """

    def __init__(
        self, games: Games, compiled: dict[Settings, Game], coverage: Coverage, total: int
    ) -> None:
        self._games, self._coverage, self._total = games, coverage, total
        self._shown_to_end = coverage.any_ended
        self._finishing, self._ending = Allowance(_FINISHING), Allowance(_SEARCH)
        self._faults: list[Diagnostic] = []
        self._warnings: dict[Diagnostic, Diagnostic] = {}  # each with the way to see it
        self._endless: Diagnostic | None = None
        self._offered: set[tuple[str, str]] = set()
        self._kept = {settings: Sampler(game, coverage) for settings, game in compiled.items()}
        self._sample(self._kept, _SAMPLE)

    def add(self, settings: Settings, game: Game) -> None:
        sampler, legal = Sampler(game, self._coverage), self._coverage.legal
        self._sample({settings: sampler}, _SAMPLE / self._total)
        offered = set(_offered(internal.program(game)))
        self._offered |= offered
        if _can_search(sampler):
            sampler.explore(Allowance(_SEARCH / 2 / self._total), lambda: offered <= legal)
        self._note_faults({settings: sampler})

    def findings(self) -> list[Diagnostic]:
        if self._faults:
            return self._faults  # games that the faults cut short prove nothing else
        warnings = [self._endless] if self._endless else []
        warnings = warnings or [*aimless(next(iter(self._kept.values())))]
        warnings += _never_legal(self._games, self._kept, self._coverage, self._offered)
        self._note_faults(self._kept)
        return self._faults or [*warnings, *self._warnings.values()]

    def _sample(self, samplers: dict[Settings, Sampler], moves: float) -> None:
        shares = [max(1, len(samplers) // 2)] + [1] * (len(samplers) - 1)  # most for the defaults
        for sampler, share in zip(samplers.values(), shares, strict=True):
            sampler.play(Allowance(moves * share / sum(shares)))
        # Many faults lie at the end of a game, so one is played out under each setting.
        waiting = [sampler for sampler in samplers.values() if not sampler.has_ended]
        for number, sampler in enumerate(waiting):
            allowance = self._finishing.portion(
                self._finishing.left / min(2, len(waiting) - number)
            )
            sampler.finish(allowance)
            self._finishing.left += allowance.left
        self._note_faults(samplers)
        if not (self._faults or self._endless):
            self._endless = _endless(self._games, samplers, self._shown_to_end, self._ending)

    def _note_faults(self, samplers: dict[Settings, Sampler]) -> None:
        self._faults += _faults(samplers, {(each.code, each.span) for each in self._faults})
        for settings, sampler in samplers.items():
            for warning, trail in sampler.warnings.items():
                if warning not in self._warnings:
                    shown = with_moves(warning, sampler.game, settings, trail.moves(), fails=False)
                    self._warnings[warning] = shown


def _faults(samplers: dict[Settings, Sampler], known: set[tuple[str, Span]]) -> list[Diagnostic]:
    """Each new fault once, under the first settings that show it."""
    found: dict[tuple[str, Span], Settings] = {}
    for settings, sampler in samplers.items():
        found |= {key: settings for key in sampler.faults if key not in found and key not in known}
    faults = []
    for key, settings in found.items():
        game, allowance = samplers[settings].game, Allowance(_SHORTENING / len(found))
        fault = shortened(samplers[settings].faults[key], game, allowance)
        faults.append(with_moves(fault.diagnostic, game, settings, fault.moves, fails=True))
    return faults


def _endless(
    games: Games, samplers: dict[Settings, Sampler], shown_to_end: bool, reserve: Allowance
) -> Diagnostic | None:
    keys = games.document.root.keys
    span = keys["end" if "end" in keys else "turn"].span
    for settings, sampler in samplers.items():
        if not internal.program(sampler.game).verdict.endings:
            return NEVER_ENDS.at(span, "no rule ends the game", _SAY_WHEN)
        if not (sampler.has_ended or shown_to_end) and _can_search(sampler):
            allowance = reserve.portion(reserve.left / 2)
            sampler.explore(allowance, lambda: sampler.has_ended)  # noqa: B023
            reserve.left += allowance.left
            if not (sampler.has_ended or sampler.is_progressing) and sampler.moves >= _FAIR_TRY:
                hint = f"{_SAY_WHEN}, or add a test that ends a game"
                warning = NEVER_ENDS.at(span, "no game ended in sampled play", hint)
                return with_moves(warning, sampler.game, settings, [], fails=False)
        if trap := _trap(sampler):
            message = "play can reach a position from which no game ends"
            warning = NEVER_ENDS.at(span, message if trap.length else "no game can end", _SAY_WHEN)
            return with_moves(warning, sampler.game, settings, trap.moves(), fails=False)
    return None


def _can_search(sampler: Sampler) -> bool:
    return sampler.move_cost * _FAIR_TRY <= _SEARCH


def _trap(sampler: Sampler) -> Trail | None:
    """Where the unfinished game entered positions that lead only to one another, if it did."""
    trail = sampler.unfinished
    if trail is None or not _repeats(trail):
        return None
    engine = internal.engine(sampler.game)
    allowance = Allowance(_TRAP)
    seen, waiting = {trail.position}, [trail.position]
    while waiting:
        position = waiting.pop()
        for move in engine.moves(position):
            try:
                after = allowance.apply(engine, position, move)
            except RuleError:
                return None
            if after[0] == OVER or allowance.left <= 0:
                return None
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    while trail.before and trail.before.position in seen:
        trail = trail.before
    return trail


def _repeats(last: Trail) -> bool:
    """Whether the latest moves mostly went round in circles."""
    positions: list[Position] = []
    trail: Trail | None = last
    while trail and len(positions) < 400:
        positions.append(trail.position)
        trail = trail.before
    return 2 * len(set(positions)) < len(positions)


def _never_legal(
    games: Games,
    samplers: dict[Settings, Sampler],
    coverage: Coverage,
    elsewhere: set[tuple[str, str]],
) -> Iterator[Diagnostic]:
    """`elsewhere` are the actions offered under settings that have had their search."""
    tree = internal.resolved(next(iter(samplers.values())).game)
    phases = reachable(tree)
    wanted = {
        (phase.name, action.name): action.span
        for phase in tree.phases.values()
        if phase.name in phases
        for action in phase.actions.values()
    }
    if coverage.legal.issuperset(wanted):
        return
    searchers = {internal.program(sampler.game): sampler for sampler in samplers.values()}
    for settings in mixtures(games.rules, _MIXTURES):
        with suppress(RuleError):  # the file never promised that these go together
            game = games.get(settings, games.document.root.span)
            if internal.program(game) not in searchers:
                searchers[internal.program(game)] = Sampler(game, coverage)
    offered = {key for program in searchers for key in _offered(program)} & wanted.keys()
    conclusive = _search(list(searchers.values()), lambda: offered <= coverage.legal)
    offered |= elsewhere
    for key, span in wanted.items():
        if key not in coverage.legal and (conclusive or key not in offered):
            phase, action = key
            hint = "can its conditions all hold? If it is only rare, add a test where it is legal"
            if key in offered and not any(seen == phase for seen, _ in coverage.legal):
                hint = f"no move was ever made in the phase `{phase}`: does play get there?"
            yield NEVER_LEGAL.at(span, f"`{action}` was never legal in sampled play", hint)


def _offered(program: Program) -> Iterator[tuple[str, str]]:
    """The actions that the compiler has not already ruled out."""
    for stage in program.stages:
        for statement in walk(stage.moves):
            if isinstance(statement, Offer):
                yield stage.phase, stage.actions[statement.action].name


def _search(samplers: list[Sampler], enough: Callable[[], bool]) -> bool:
    """False if, with the default settings, a longer search might well find more."""
    defaults = samplers[0]
    if not _can_search(defaults):
        return False
    for part in (0.05, 0.15, 0.3):  # in rounds, since any of them may be the one
        defaults.explore(Allowance(_SEARCH * part), enough)
        for sampler in filter(_can_search, samplers):
            sampler.explore(Allowance(_SEARCH * part / len(samplers)), enough)
    return not defaults.is_progressing
