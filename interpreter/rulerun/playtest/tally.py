"""Counts that add up exactly, in memory that does not grow with the number of games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rulerun.core.program import Ply, Program, RawMove
from rulerun.playtest.cards import CardCounts

NOTABLE = ("longest", "shortest", "drawn", "unfinished")

# The moves of the first few games are kept, if short, to show where on the board bots play.
KEPT_GAMES = 100
_KEPT_LENGTH = 1_000


class FinishedGame(NamedTuple):
    """A finished game. `first` is the seat that began; `winners` has a bit for each seat."""

    rotation: int
    first: int
    winners: int


class Lead(NamedTuple):
    """A notable game is among `games`. The lower `rank`, the more notable."""

    rank: int
    games: range


@dataclass
class Details:
    """What only a game watched move by move can tell. The lot counts for none of it."""

    games: int = 0
    turns: Counter[int] = field(default_factory=Counter)
    branching: Counter[int] = field(default_factory=Counter)
    uses: Counter[str] = field(default_factory=Counter)
    games_using: Counter[str] = field(default_factory=Counter)
    won_by_user: Counter[str] = field(default_factory=Counter)
    cells: Counter[tuple[str, int]] = field(default_factory=Counter)
    cards: CardCounts = field(default_factory=CardCounts)

    def add(self, other: "Details") -> None:
        self.games += other.games
        self.turns.update(other.turns)
        self.branching.update(other.branching)
        self.uses.update(other.uses)
        self.games_using.update(other.games_using)
        self.won_by_user.update(other.won_by_user)
        self.cells.update(other.cells)
        self.cards.add(other.cards)


class Scorer:
    """Enters watched games in `details`."""

    def __init__(self, program: Program) -> None:
        self.details = Details()
        self._program, self._stages = program, program.stages
        # A move's place on the board is the last cell that it names: where a piece lands.
        self._actions = [
            [
                (
                    action.name,
                    max(
                        (n for n, c in enumerate(action.choices, 1) if c.sort == "cell"), default=0
                    ),
                )
                for action in stage.actions
            ]
            for stage in program.stages
        ]

    def enter(self, steps: Sequence[Ply], winners: int) -> None:
        details, turns = self.details, 0
        users: dict[str, int] = {}
        names, cells, choices = [], [], []
        for index, move, options, turn_ended in steps:
            stage = self._stages[index]
            if stage.player is None:
                continue
            name, place = self._actions[index][move[0]]
            names.append(name)
            users.setdefault(name, stage.player)
            turns += turn_ended
            if place and move[place] >= 0:
                cells.append((name, move[place]))
            if not stage.is_chance:
                choices.append(options)
        details.games += 1
        details.turns[turns] += 1
        details.branching.update(choices)
        details.uses.update(names)
        details.cells.update(cells)
        for name, seat in users.items():
            details.games_using[name] += 1
            details.won_by_user[name] += winners >> seat & 1
        if self._program.deck.cards:
            details.cards.enter(self._program, steps, winners)


@dataclass
class Tally:
    """Of consecutive games. `transcripts` holds the moves of those that bots may not repeat.

    `scores` adds up those of finished games, to the power 1 or 2, by a seat or an agent's text and
    that power. An agent's score in a game is the total of its seats.
    """

    games: int = 0
    unfinished: int = 0
    outcomes: Counter[FinishedGame] = field(default_factory=Counter)
    endings: Counter[int] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    scores: Counter[tuple[int | str, int]] = field(default_factory=Counter)
    leads: dict[str, Lead] = field(default_factory=dict)
    transcripts: dict[int, tuple[RawMove, ...]] = field(default_factory=dict)
    details: Details = field(default_factory=Details)
    seconds: float = 0.0

    @property
    def moves(self) -> int:
        return sum(length * games for length, games in self.lengths.items())

    @property
    def draws(self) -> int:
        return sum(games for outcome, games in self.outcomes.items() if not outcome.winners)

    def decided(self) -> "Tally":
        """Just the results of the games that had a winner."""
        outcomes = Counter({each: games for each, games in self.outcomes.items() if each.winners})
        return Tally(outcomes.total(), outcomes=outcomes)

    def note_leads(self, games: range) -> None:
        """Marks what is notable in a tally of exactly these games."""
        if self.games:
            self.leads["longest"] = Lead(-max(self.lengths), games)
            self.leads["shortest"] = Lead(min(self.lengths), games)
        if self.draws:
            self.leads["drawn"] = Lead(0, games)
        if self.unfinished:
            self.leads["unfinished"] = Lead(0, games)

    def add(self, later: "Tally") -> None:
        self.games += later.games
        self.unfinished += later.unfinished
        self.outcomes.update(later.outcomes)
        self.endings.update(later.endings)
        self.lengths.update(later.lengths)
        self.scores.update(later.scores)
        self.details.add(later.details)
        self.seconds += later.seconds
        for kind, lead in later.leads.items():
            if kind not in self.leads or lead.rank < self.leads[kind].rank:
                self.leads[kind] = lead
        notable = {lead.games.start for lead in self.leads.values()}
        self.transcripts = {
            number: moves
            for number, moves in (self.transcripts | later.transcripts).items()
            if number in notable or (number < KEPT_GAMES and len(moves) <= _KEPT_LENGTH)
        }
