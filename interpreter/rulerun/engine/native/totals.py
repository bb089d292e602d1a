"""What a batch of random games comes to."""

from collections import Counter
from dataclasses import dataclass, field

from rulerun.core.program import Program
from rulerun.engine.native.abi import SEATS_MASK

_BLOCK = 512
# A score's square is added up in two words, split at this bit, so that neither can overflow.
SQUARE_SPLIT = 30


@dataclass(frozen=True)
class Totals:
    """How many games had each outcome, ending and length.

    An outcome is the seat that moved first after any lot (-1 if none did) and a bit for each
    winner. An ending indexes the verdict's. Only `lengths` counts unfinished games too.
    `scores` has the sum of each seat's scores under `(seat, 1)`, and of their squares under
    `(seat, 2)`.
    """

    outcomes: Counter[tuple[int, int]] = field(default_factory=Counter)
    endings: Counter[int] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    scores: Counter[tuple[int, int]] = field(default_factory=Counter)

    @property
    def games(self) -> int:
        return self.lengths.total()

    @property
    def moves(self) -> int:
        return sum(length * games for length, games in self.lengths.items())

    @property
    def unfinished(self) -> int:
        return self.games - self.outcomes.total()


class TallyLayout:
    """The word at which each table starts, in the buffer that the `batch` kernel counts in."""

    def __init__(self, program: Program) -> None:
        self.longest = 0
        self.outcomes = 1
        self.endings = self.outcomes + (len(program.players) + 1) * (SEATS_MASK + 1)
        self.scores = self.endings + len(program.verdict.endings) + 1
        self.lengths = self.scores + 3 * len(program.verdict.scores)

    def read(self, words: memoryview) -> Totals:
        def table(start: int, stop: int) -> Counter[int]:
            found: Counter[int] = Counter()
            for first in range(start, stop, _BLOCK):
                block = words[first : min(stop, first + _BLOCK)]
                if block.tobytes() != bytes(block.nbytes):  # long games leave long gaps
                    found.update({key: n for key, n in enumerate(block, first - start) if n})
            return found

        outcomes = {
            (key // (SEATS_MASK + 1) - 1, key & SEATS_MASK): games
            for key, games in table(self.outcomes, self.endings).items()
        }
        lengths = table(self.lengths, self.lengths + words[self.longest] + 1)
        scores: Counter[tuple[int, int]] = Counter()
        for seat, at in enumerate(range(self.scores, self.lengths, 3)):
            total, low, high = words[at : at + 3].cast("B").cast("q")
            scores[seat, 1], scores[seat, 2] = total, low + (high << SQUARE_SPLIT)
        return Totals(Counter(outcomes), table(self.endings, self.scores), lengths, scores)
