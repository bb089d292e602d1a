"""How often each card is played, and how those who have it fare. Copies count as one card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rulerun.core.program import Ply, Program
from rulerun.playtest.statistics import Share


@dataclass(frozen=True)
class CardUsage:
    """A card is played by any move that chooses it, and its player is the last to do so.

    Its holder is whoever is dealt it. Both shares count a player once in a game.
    """

    card: str
    plays: dict[str, int]  # by action
    games: Share
    player_wins: Share
    holder_wins: Share

    @property
    def per_game(self) -> float:
        return sum(self.plays.values()) / max(self.games.total, 1)

    def as_dict(self) -> dict[str, object]:
        fates = {"player_wins": self.player_wins, "holder_wins": self.holder_wins}
        return {
            "card": self.card,
            "plays": sum(self.plays.values()),
            "by_action": self.plays,
            "per_game": self.per_game,
            "games": self.games.count,
            **self.games.as_dict(),
            **{
                key: {"wins": s.count, "of": s.total, **s.as_dict()} if s.total else None
                for key, s in fates.items()
            },
        }


@dataclass
class CardCounts:
    """By title: and by action for `plays`, or by whether they won for `players` and `holders`."""

    games: Counter[str] = field(default_factory=Counter)
    plays: Counter[tuple[str, str]] = field(default_factory=Counter)
    players: Counter[tuple[str, bool]] = field(default_factory=Counter)
    holders: Counter[tuple[str, bool]] = field(default_factory=Counter)

    def add(self, other: "CardCounts") -> None:
        self.games.update(other.games)
        self.plays.update(other.plays)
        self.players.update(other.players)
        self.holders.update(other.holders)

    def enter(self, program: Program, steps: Sequence[Ply], winners: int) -> None:
        cards, players, holders = program.deck.cards, {}, set()
        for index, move, _, _ in steps:
            stage = program.stages[index]
            if stage.is_deal:
                if len(move) == 3:  # it has a receiver
                    holders.add((cards[move[2]].title, move[1]))
            elif stage.player is not None:
                action = stage.actions[move[0]]
                for choice, bit in zip(action.choices, move[1:], strict=True):
                    if choice.sort == "card" and bit >= 0:
                        self.plays[cards[bit].title, action.name] += 1
                        players[bit] = cards[bit].title, stage.player
        self.games.update({title for title, _ in players.values()})
        for counts, pairs in (self.players, set(players.values())), (self.holders, holders):
            counts.update((title, bool(winners >> seat & 1)) for title, seat in pairs)

    def usages(self, program: Program, games: int) -> list[CardUsage]:
        """In the order of the deck, with those never played."""
        deck = program.deck
        titles = dict.fromkeys(card.title for card in deck.cards if deck.mask >> card.bit & 1)
        plays: dict[str, dict[str, int]] = {title: {} for title in titles}
        for (title, action), times in sorted(self.plays.items()):
            plays.setdefault(title, {})[action] = times

        def wins(counts: Counter[tuple[str, bool]], title: str) -> Share:
            return Share(counts[title, True], counts[title, True] + counts[title, False])

        return [
            CardUsage(
                title,
                plays[title],
                Share(self.games[title], games),
                wins(self.players, title),
                wins(self.holders, title),
            )
            for title in titles
        ]
