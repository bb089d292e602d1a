"""Telling a game in words: its heading, each turn, and how it ended."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rulerun.cli.terminal.screen import Screen
from rulerun.diagnostics import counted
from rulerun.drawing.text.canvas import FAINT, Run, StyledLine, flowed
from rulerun.play import Move, State, internal
from rulerun.play.audience import Audience
from rulerun.play.knowledge import UNSEEN
from rulerun.play.match import Match
from rulerun.play.narration import ending
from rulerun.play.settings import Settings

_MARGIN = " " * 6  # as wide as a move's number
_MOST_NAMED = 3  # of the cards that one deal gives to a player


def summary(match: Match, audience: Audience | None = None) -> dict[str, object]:
    """The JSON document of `play` and `replay`. Until the end it keeps secrets from an audience."""
    if audience and not (audience.sees_all or match.is_over):
        moves = [*map(audience.move, match.states, match.moves)]
        return summary(match) | {"seed": None, "position": None, "moves": moves}
    return {
        "game": match.game.name,
        "players": list(match.game.players),
        "options": match.game.options,
        "seed": match.seed,
        **({"start": start} if (start := match.position) else {}),
        "position": match.state.position,
        "moves": [str(move) for move in match.moves],
        "result": match.result.as_dict(),
    }


class Narrator:
    """`told` counts the moves that it has told."""

    def __init__(self, match: Match, screen: Screen, audience: Audience | None = None) -> None:
        self.match = match
        self.audience = audience or Audience(match.game)
        self.screen = screen
        self.told = 0

    def heading(self, agents: Sequence[str] = ()) -> None:
        game, screen = self.match.game, self.screen
        settings = [f"{name}={value}" for name, value in Settings.of(game).options]
        settings += [f"seed {self.match.seed}"] * self.audience.sees_all
        screen.say(", ".join([game.name, *settings]), "bold")
        seats = ((screen.player(seat), Run(f" ({agent})")) for seat, agent in enumerate(agents))
        screen.show(flowed(seats, screen.width, gap=" "))

    def catch_up(self, *, boards: bool = False) -> None:
        """Tells the moves not yet told. A line has one player's run of them, up to a remark."""
        match, audience = self.match, self.audience
        while self.told < len(match.moves):
            start, before = self.told, match.states[self.told]
            state, words, dealt = before, [], internal.is_deal(before)
            while True:
                move = match.moves[self.told]
                seen = audience.move(state, move)
                words.append((Run(seen), Run(_faces(state, move) * (seen == str(move)), FAINT)))
                self.told += 1
                remarked = audience.remarks(state, move, state := match.states[self.told])
                goes_on = state.player == before.player and internal.is_deal(state) == dealt
                if remarked or self.told == len(match.moves) or not goes_on:
                    break
            if dealt:
                self._tell(start + 1, None, [*_deal([line[0].text for line in words])])
            else:
                self._tell(start + 1, internal.seat(before), words)
            for remark in remarked:
                self._show([(Run(word),) for word in (_MARGIN[1:], *remark.text.split())])
            if boards and self.told < len(match.moves):
                self.board(state, before)

    def board(self, state: State, before: State | None = None) -> None:
        """What has changed since `before` is marked."""
        view = self.audience.view
        self.screen.board(view(state), internal.changed_cells(view(before or state), view(state)))

    def _tell(self, number: int, seat: int | None, moves: Sequence[StyledLine]) -> None:
        opening: StyledLine = (Run(f"{number:>4}.", FAINT),)
        if seat is not None:
            opening += (Run(" "), self.screen.player(seat), Run(":"))
        self._show([opening, *((*move, Run(",")) for move in moves[:-1]), moves[-1]])

    def _show(self, words: Sequence[StyledLine]) -> None:
        self.screen.show(flowed(words, self.screen.width, gap=" ", indent=_MARGIN))

    def ending(self) -> None:
        match, screen = self.match, self.screen
        self.catch_up()
        self.board(match.state)
        if why := ending(match.state):
            screen.say(f"By the rule: {why}", indent=2)
        line = f"Result: {match.result} after {counted(len(match.moves), 'move')}"
        if match.is_over and not match.state.is_over:
            line += ", the move limit"
        screen.say(f"{line}.", "bold")
        ranks = match.result.ranks
        if len(set(ranks.values())) > 2:
            places = (f"{ranks[name]}. {name}" for name in sorted(ranks, key=ranks.__getitem__))
            screen.say(f"Places: {', '.join(places)}")
        if scores := match.result.scores:
            screen.say(f"Scores: {', '.join(f'{name} {score}' for name, score in scores.items())}")
        if not self.audience.sees_all:
            screen.say(f"The seed was {match.seed}.")


def _deal(moves: Sequence[str]) -> Iterator[StyledLine]:
    """What each player was dealt, by name if that is seen and short."""
    dealt: dict[str, list[str]] = defaultdict(list)
    for _, *names, card in map(str.split, moves):
        dealt["".join(f" to {name}" for name in names)].append(card)
    for index, (receiver, cards) in enumerate(dealt.items()):
        is_named = len(cards) <= _MOST_NAMED and UNSEEN not in cards
        what = " ".join(cards) if is_named else counted(len(cards), "card")
        yield (Run("deal " * (index == 0) + what + receiver),)


def _faces(state: State, move: Move) -> str:
    """How dice with named faces fell, which the move's text does not say."""
    rolls = zip(internal.action_of(state, move).choices, internal.raw_move(move)[1:], strict=True)
    named = [
        " ".join(dice.throws[score])
        for roll, score in rolls
        for dice in internal.program(state.game).dice
        if roll.dice == dice.name and not dice.faces[0].lstrip("-").isdigit()
    ]
    return f" ({', '.join(named)})" if named else ""
