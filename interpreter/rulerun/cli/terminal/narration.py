"""Telling a game in words: its heading, each turn, and how it ended."""

from collections.abc import Sequence

from rulerun.cli.terminal.screen import Screen
from rulerun.diagnostics import counted
from rulerun.drawing.text.canvas import FAINT, Run, StyledLine, flowed
from rulerun.play import Move, State, internal
from rulerun.play.match import Match
from rulerun.play.narration import ending, remarks
from rulerun.play.settings import Settings

_MARGIN = " " * 6  # as wide as a move's number


def summary(match: Match) -> dict[str, object]:
    """The JSON document of `play` and `replay`."""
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

    def __init__(self, match: Match, screen: Screen) -> None:
        self.match = match
        self.screen = screen
        self.told = 0

    def heading(self, agents: Sequence[str] = ()) -> None:
        game, screen = self.match.game, self.screen
        settings = [f"{name}={value}" for name, value in Settings.of(game).options]
        screen.say(", ".join([game.name, *settings, f"seed {self.match.seed}"]), "bold")
        seats = ((screen.player(seat), Run(f" ({agent})")) for seat, agent in enumerate(agents))
        screen.show(flowed(seats, screen.width, gap=" "))

    def catch_up(self, *, boards: bool = False) -> None:
        """Tells the moves not yet told. A line has one player's run of them, up to a remark."""
        match = self.match
        while self.told < len(match.moves):
            start, before = self.told, match.states[self.told]
            state, words = before, []
            while True:
                move = match.moves[self.told]
                words.append((Run(str(move)), Run(_faces(state, move), FAINT)))
                remarked = remarks(state, move)
                self.told += 1
                state = match.states[self.told]
                if remarked or self.told == len(match.moves) or state.player != before.player:
                    break
            self._tell(start + 1, internal.seat(before), words)
            for remark in remarked:
                self._show([(Run(word),) for word in (_MARGIN[1:], *remark.text.split())])
            if boards and self.told < len(match.moves):
                self.screen.board(state, internal.changed_cells(before, state))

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
        screen.board(match.state)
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
