"""Telling a game in words: its heading, each turn, and how it ended."""

from collections.abc import Sequence

from rulerun.cli.terminal.screen import Screen
from rulerun.core.program import stage_of, value
from rulerun.diagnostics import counted
from rulerun.drawing.changes import changed_cells
from rulerun.drawing.text.canvas import FAINT, Line, Run, flowed
from rulerun.play import Move, State
from rulerun.play.match import Match
from rulerun.play.settings import changed_settings


def summary(match: Match) -> dict[str, object]:
    """The JSON document of `play` and `replay`."""
    return {
        "game": match.game.name,
        "players": list(match.game.players),
        "options": match.game.options,
        "seed": match.seed,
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
        settings = [value for flag, value in changed_settings(game) if flag == "set"]
        screen.say(", ".join([game.name, *settings, f"seed {self.match.seed}"]), "bold")
        seats = ((screen.player(seat), Run(f" ({agent})")) for seat, agent in enumerate(agents))
        screen.show(flowed(seats, screen.width, gap=" "))

    def catch_up(self, *, boards: bool = False) -> None:
        """Tells the moves not yet told, a line for each player's run of them."""
        states = self.match.states
        while self.told < len(self.match.moves):
            start, end = self.told, self.told + 1
            while end < len(self.match.moves) and states[end]._seat == states[start]._seat:
                end += 1
            self.told = end
            self._tell(start, end)
            if boards and end < len(self.match.moves):
                ends = states[start]._position, states[end]._position
                self.screen.board(states[end], changed_cells(self.match.game._program, *ends))

    def _tell(self, start: int, end: int) -> None:
        match, screen = self.match, self.screen
        seat = match.states[start]._seat
        opening: Line = (Run(f"{start + 1:>4}.", FAINT),)
        if seat is not None:
            opening += (Run(" "), screen.player(seat), Run(":"))
        moves = (
            (
                Run(str(match.moves[index])),
                Run(_remark(match.states[index], match.moves[index]), FAINT),
                Run("," if index + 1 < end else ""),
            )
            for index in range(start, end)
        )
        screen.show(flowed([opening, *moves], screen.width, gap=" ", indent=" " * 6))
        before, after = match.states[start]._position, match.states[end]._position
        for loser, slot in enumerate(match.game._program.out):
            if value(after, slot) and not value(before, slot):
                screen.show([(Run(" " * 6), screen.player(loser), Run(" is out"))])

    def ending(self) -> None:
        match, screen = self.match, self.screen
        self.catch_up()
        screen.board(match.state)
        line = f"Result: {match.result} after {counted(len(match.moves), 'move')}"
        if match.is_over and not match.state.is_over:
            line += ", the move limit"
        screen.say(f"{line}.", "bold")
        ranks = match.result.ranks
        if len(set(ranks.values())) > 2:
            places = (f"{ranks[name]}. {name}" for name in sorted(ranks, key=ranks.__getitem__))
            screen.say(f"Places: {', '.join(places)}")


def _remark(state: State, move: Move) -> str:
    """What a move's text does not say: how dice with named faces fell, and who was left stuck."""
    program, remarks = state.game._program, []
    action = program.stages[stage_of(state._position)].actions[move._raw[0]]
    for dice in program.dice:
        if action.dice == dice.name and not dice.faces[0].lstrip("-").isdigit():
            remarks.append(" ".join(dice.throws[move._raw[1]]))
    _, _, stuck = state.game._engine.trace(state._position, move._raw)
    for seat in dict.fromkeys(program.stages[stage].player for stage in stuck):
        if seat is not None:
            remarks.append(f"{program.players[seat]} has no move")
    return f" ({'; '.join(remarks)})" if remarks else ""
