"""Moves as runs of clicks: what can be clicked next, and why a cell cannot.

Each choice of a move is one click, on a cell if it stands for one and on a button otherwise.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rulerun import limits
from rulerun.core.facts import locals_in
from rulerun.core.program import Action, Guard, RawMove
from rulerun.diagnostics import Span
from rulerun.play import Move, State, internal
from rulerun.play.narration import obstacles, reason
from rulerun.studio.pointing import Pointer

_MOST_TRIED = 4_096  # numbers, in search of the one that stands for a cell


@dataclass(frozen=True)
class ClickTarget:
    """One thing to click. It makes `move` or, with none, adds `key` to what has been picked.

    `number` is what the move calls the cell, if not by its name. `kind` is the kind of piece that
    a button chooses.
    """

    key: str
    cell: str | None
    label: str
    move: str | None
    number: str | None
    kind: str | None


@dataclass(frozen=True)
class Objection:
    reason: str
    rule: Span | None


@dataclass(frozen=True)
class _Route:
    """`keys` has a cell's name, or else the move's words so far, for each choice."""

    move: Move
    keys: tuple[str, ...]


class Clicks:
    """The clicks of one state that is not over."""

    def __init__(self, state: State) -> None:
        stage = internal.stage(state)
        assert stage is not None
        self._state = state
        self._stage = stage
        self._program = internal.program(state.game)
        engine, position = internal.engine(state.game), internal.visible_position(state)
        self._pointers = [Pointer(engine, action, position) for action in stage.actions]

    def cells(self, raw: RawMove) -> list[str | None]:
        """The cell that each choice of a move stands for."""
        return [self._pointers[raw[0]].cell(raw[1 : 1 + n]) for n in range(1, len(raw))]

    @cached_property
    def _routes(self) -> list[_Route]:
        routes: list[_Route] = []
        if len(internal.raw_moves(self._state)) > limits.STUDIO_CLICKS.value:
            return routes
        for move in self._state.moves():
            raw = internal.raw_move(move)
            # What chance will choose is not marked on the board, as if it were the player's to.
            cells = [None] * len(move.choices) if self._stage.is_chance else self.cells(raw)
            keys = (cell or _words(move, n) for n, cell in enumerate(cells, 1))
            routes.append(_Route(move, tuple(keys)))
        return routes

    def _following(self, picked: Sequence[str]) -> list[_Route]:
        return [route for route in self._routes if route.keys[: len(picked)] == tuple(picked)]

    def offers(self, picked: Sequence[str]) -> list[ClickTarget]:
        depth = len(picked)
        groups: dict[str, list[_Route]] = defaultdict(list)
        for route in self._following(picked):
            groups[route.keys[depth] if len(route.keys) > depth else str(route.move)].append(route)
        offers = []
        for key, routes in groups.items():
            is_last = len(routes) == 1 and len(routes[0].keys) <= depth + 1
            is_cell = key in self._program.board.by_name and len(routes[0].keys) > depth
            label = " or ".join(dict.fromkeys(_words(route.move, depth + 1) for route in routes))
            move = str(routes[0].move) if is_last else None
            number = self._number(key, routes, depth) if is_cell else None
            cell, kind = key if is_cell else None, self._kind(routes[0].move, depth)
            offers.append(ClickTarget(key, cell, move or f"{label} …", move, number, kind))
        return offers

    def after(self, picked: Sequence[str]) -> tuple[list[str], list[ClickTarget]]:
        """The picks and what is then on offer. A cell that leaves no choice picks itself."""
        keys = list(picked)
        while len(offers := self.offers(keys)) == 1 and offers[0].cell and not offers[0].move:
            keys.append(offers[0].key)
        return keys, offers

    def _kind(self, move: Move, depth: int) -> str | None:
        choices = internal.action_of(self._state, move).choices
        return move.choices[depth] if choices[depth:] and choices[depth].sort == "kind" else None

    def _number(self, name: str, routes: list[_Route], depth: int) -> str | None:
        board = self._program.board
        # Where there is only one column, the row that is written beside a cell names it too.
        is_one_column = board.kind == "square" and all(cell.column <= 1 for cell in board.cells)
        written = str(board.by_name[name].row) if is_one_column else name
        called = {route.move.choices[depth] for route in routes} - {name, written}
        return called.pop() if len(called) == 1 else None

    def objection(self, picked: Sequence[str], cell: str) -> Objection:
        """Why a cell is not on offer, by the action that comes closest to allowing it."""
        if not self._routes:
            return Objection("there are too many moves here to click: type one", None)
        if picked and cell not in picked and self._is_own(picked[0]) and self._is_own(cell):
            picked = []  # the player means to move that piece instead
        open_now = {raw[0] for raw in internal.raw_moves(self._state)}
        found: list[tuple[int, Objection]] = []
        for index, action in enumerate(self._stage.actions):
            values = self._values(index, picked, cell)
            if values is None or self._wants_another_part(index, picked, cell):
                continue
            given = {choice.local.index for choice in action.choices[: len(values)]}
            guards = [
                guard
                for guard in action.guards
                if guard.needs <= len(values)
                or (guard.choice is None and locals_in(guard.test) <= given)
            ]
            broken = [g for g in guards if not self._pointers[index].holds(g.test, values)]
            if not broken:
                if index in open_now:
                    found.append((2, self._dead_end(index, values)))
            elif index in open_now:
                found.append((0 if broken[0].reason else 3, _broken(broken[0])))
            elif all(guard.needs == 0 for guard in broken):
                found.append((1 if broken[0].reason else 4, _broken(broken[0])))
        if found:
            return min(found, key=lambda ranked: ranked[0])[1]
        if self._stage.is_chance:
            return Objection("the next move is up to chance", self._stage.span)
        return Objection("no move that is open now uses that cell", self._stage.span)

    def _wants_another_part(self, index: int, picked: Sequence[str], cell: str) -> bool:
        """Whether the action offers only cells where an edge was clicked, or the like."""
        places = self._program.board.by_name
        parts = {
            places[key].part
            for route in self._following(picked)
            for key in route.keys[len(picked) : len(picked) + 1]
            if key in places and internal.raw_move(route.move)[0] == index
        }
        return bool(parts) and places[cell].part not in parts

    def _is_own(self, name: str) -> bool:
        """Whether a piece of the mover's stands on the cell."""
        pieces = self._state.pieces(name) if name in self._program.board.by_name else ()
        return any(piece.owner == self._state.player for piece in pieces)

    def _dead_end(self, index: int, values: list[int]) -> Objection:
        """These choices break no rule yet, but every way to go on from them does."""
        action = self._stage.actions[index]
        stop = f"no `{action.name}` goes on from there"
        for guard, _ in obstacles(self._state, index, values):
            return Objection(f"{stop}: {reason(guard)}", guard.span)
        return Objection(stop, action.span)

    def _values(self, index: int, picked: Sequence[str], cell: str) -> list[int] | None:
        """The choices that the clicks would be for one action, if they can be its choices."""
        action, pointer = self._stage.actions[index], self._pointers[index]
        if self._stage.is_chance or len(action.choices) <= len(picked):
            return None
        values: list[int] = []
        if picked:
            raws = (internal.raw_move(route.move) for route in self._following(picked))
            raw = next((raw for raw in raws if raw[0] == index), None)
            values = list(raw[1 : 1 + len(picked)]) if raw else []
        for name in [*picked[len(values) :], cell]:
            value = self._value(action, pointer, values, name)
            if value is None:
                return None
            values.append(value)
        return values

    def _value(self, action: Action, pointer: Pointer, before: list[int], name: str) -> int | None:
        choice, cell = action.choices[len(before)], self._program.board.by_name.get(name)
        if cell is None or not pointer.points(len(before)):
            return None
        if choice.sort == "cell":
            return cell.bit
        numbers = range(choice.local.low, choice.local.high + 1)[:_MOST_TRIED]
        return next((n for n in numbers if pointer.cell([*before, n]) == name), None)


def _words(move: Move, choices: int) -> str:
    return " ".join((move.action, *move.choices[:choices]))


def _broken(guard: Guard) -> Objection:
    return Objection(reason(guard), guard.span)
