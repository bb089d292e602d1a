"""OpenSpiel's games as sides for `turns`, and how its rules differ from the published ones."""

import copy
import re

import pyspiel

from tests.models.turns import Side, grid


class Spiel(Side):
    def __init__(self, game, **parameters):
        self.state = pyspiel.load_game(game, parameters).new_initial_state()

    @property
    def player(self):
        return self.state.current_player()

    @property
    def is_chance(self):
        return self.state.is_chance_node()

    @property
    def winners(self):
        if not self.state.is_terminal():
            return None
        return {seat for seat, gain in enumerate(self.state.returns()) if gain > 0}

    def moves(self):
        return map(self._after, self.state.legal_actions())

    def throws(self):
        return [(self._after(action), chance) for action, chance in self.state.chance_outcomes()]

    def _after(self, action):
        after = copy.copy(self)
        after.state = self.state.child(action)
        return after

    def __str__(self):
        return str(self.state)


class Oware(Spiel):
    """The abapa rules. A position is `{(seat, pit): seeds, (seat, "store"): seeds}`.

    Pits count from 1 to 6 in the order of sowing. Sowing skips the pit that it started from. A
    move that would capture all the other side's seeds is legal, and captures none. A player must
    give seeds to a side that has none.

    The game ends when a store has 25 or both have 24, when the mover has no legal move, or when a
    position stands for the second time with the same mover (OpenSpiel's form of an endless cycle).
    However it ends, each player then stores the seeds on their own side.
    """

    def __init__(self):
        super().__init__("oware")

    @property
    def position(self):
        numbers = [round(48 * share) for share in self.state.observation_tensor(0)]
        places = [(seat, pit) for seat in (0, 1) for pit in range(1, 7)]
        return dict(zip([*places, (0, "store"), (1, "store")], numbers, strict=True))

    @property
    def parted(self):
        return self.state.move_number() >= self.state.get_game().max_game_length()


class Backgammon(Spiel):
    """A position is `{(seat, point): checkers, "dice": (2, 5)}`.

    Each seat counts its own points, from 24 down to 1; 25 is the bar, and checkers borne off are
    left out. "dice" is the pair as thrown, lower first, and is absent before a throw and at the
    end. At the end "points" is what the winner scores: 1, 2 for a gammon or 3 for a backgammon.

    The opening throw is never a double, and gives either seat the first move, to be made with it.
    Both dice must be played if they can, or else the higher if it can. There is no cube.
    """

    player = None

    def __init__(self):
        super().__init__("backgammon", scoring_type="full_scoring", max_player_turns=100_000)

    @property
    def position(self):
        state, text = self.state, str(self.state)
        position = {(0, 24 - n): state.board(0, n) for n in range(24)}
        position |= {(1, n + 1): state.board(1, n) for n in range(24)}
        bar = re.search(r"Bar:(.*)", text)[1]
        position |= {(0, 25): bar.count("x"), (1, 25): bar.count("o")}
        if state.is_terminal():
            position["points"] = round(max(state.returns()))
        elif not self.is_chance:
            position["dice"] = tuple(sorted(map(int, re.search(r"Dice: (\d+)", text)[1])))
        return position

    def _after(self, action):
        after = super()._after(action)
        after.player = 1 - self.player if after.is_chance else after.state.current_player()
        return after


class ChineseCheckers(Spiel):
    """For 2, 3, 4 or 6 players. A position is `{hole: "1", ...}`, where "1" is seat 0's marble.

    Holes count from 0 to 120 as one reads: the top point first, then each row from the left.
    Seat 0 starts in the top point and the seats go clockwise: in points 0 and 3; 0, 2 and 4;
    0, 1, 3 and 4; or all six. Each has ten marbles.

    A marble steps, or hops over single neighbours of any colour and stops when it likes, but not
    where it started. It may rest in any point, and leave its goal. A player with no move passes.
    The first with all ten in the opposite point wins and ends the game; there is no rule against
    staying at home to block, and no draw.
    """

    ROWS = (1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1)
    # As (half-holes right of the centre, rows below it).
    HOLES = tuple((2 * n + 1 - w, row - 8) for row, w in enumerate(ROWS) for n in range(w))
    TIPS = ((0, -8), (12, -4), (12, 4), (0, 8), (-12, 4), (-12, -4))

    def __init__(self, players=2):
        super().__init__("chinese_checkers", players=players, max_moves=100_000)
        homes = {2: (0, 3), 3: (0, 2, 4), 4: (0, 1, 3, 4), 6: range(6)}[players]
        self.goals = [self.TIPS[(home + 3) % 6] for home in homes]

    @property
    def position(self):
        marks = str(self.state).split()[: len(self.HOLES)]
        return {hole: mark for hole, mark in enumerate(marks) if mark != "."}

    def pick(self, ends, rng):
        """Mostly heads for the goal, since a random game would never end."""
        x, y = self.goals[self.player]

        def way_to_go(end):
            mine = [self.HOLES[n] for n, m in end.position.items() if int(m) == self.player + 1]
            return sum((a - x) ** 2 + 3 * (b - y) ** 2 for a, b in mine)

        return rng.choice(ends) if rng.random() < 0.1 else min(ends, key=way_to_go)


class Pentago(Spiel):
    """A position is `{"a1": "M", "b1": "m", ...}`, where M is seat 0's marble.

    A turn places a marble, then must twist any quadrant a quarter either way. Five in a row then
    win for their owner, whoever twisted. Five for both, or a full board with none, is a draw.

    OpenSpiel twists even when the marble placed makes five. Here, as in the published rules, that
    wins at once with no twist (see also games.stanford.edu, "pentago").
    """

    CELLS = grid(6, 6)

    def __init__(self):
        super().__init__("pentago")

    @property
    def position(self):
        marks = re.findall(r"[.O@]", str(self.state))
        cells = zip(self.CELLS, marks, strict=True)
        return {cell: "M" if mark == "O" else "m" for cell, mark in cells if mark != "."}

    def moves(self):
        position, marble, moves = self.position, "Mm"[self.player], []
        mine = {divmod(n, 6) for n, cell in enumerate(self.CELLS) if position.get(cell) == marble}
        for action in self.state.legal_actions():
            place, twist = divmod(action, 8)
            if not _has_five(mine | {divmod(place, 6)}):
                moves.append(self._after(action))
            elif twist == 0:
                moves.append(_Won(self.player, position | {self.CELLS[place]: marble}))
        return moves


class _Won(Side):
    def __init__(self, winner, position):
        self.winners, self.position = {winner}, position


def _has_five(cells):
    return any(
        all((row + n * down, column + n * across) in cells for n in range(1, 5))
        for row, column in cells
        for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
    )


class Go(Spiel):
    """As `go.Go` with `ko="simple"`, until a position repeats, which OpenSpiel calls a draw."""

    def __init__(self, size=9, komi=7.5):
        super().__init__("go", board_size=size, komi=float(komi), max_game_length=10_000)
        self.size = size

    @property
    def position(self):
        rows = re.findall(r"^ ?\d+ ([+XO]+)$", str(self.state), re.MULTILINE)
        cells = zip(grid(self.size, self.size), "".join(reversed(rows)), strict=True)
        return {cell: "S" if mark == "X" else "s" for cell, mark in cells if mark != "+"}

    @property
    def parted(self):
        return self.state.is_terminal() and self.state.history()[-2:] != [self.size**2] * 2
