"""Plays `mcts` against OpenSpiel's C++ information-set search, for `bench_bots`.

One game is played in both programs at once. Each deal is played twice, with the seats exchanged.
"""

import random
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyspiel

import rulerun
from rulerun.search.runner import Runner
from rulerun.search.secret.bot import SecretBot

_RANKS = dict(zip("TJQKA", ["10", "jack", "queen", "king", "ace"], strict=True))
_SUITS = dict(zip("CDHS", ["clubs", "diamonds", "hearts", "spades"], strict=True))


def card(theirs: str) -> str:
    """OpenSpiel writes the rank and the suit in either order."""
    suit, rank = sorted(theirs[-2:].upper(), key=lambda letter: letter not in _SUITS)
    return f"{_RANKS.get(rank, rank)}_{_SUITS[suit]}"


class Table:
    """A `match`, and OpenSpiel's `state` of the same game. `uct` suits its range of returns."""

    rules: str | Path
    uct: float
    state: Any

    def __init__(self, game: rulerun.Game, seed: int) -> None:
        self.match = rulerun.Match(game, seed)

    def word(self, action: int) -> str:
        """The last word of our move for one of their actions."""
        theirs = self.state.action_to_string(action)
        return theirs if theirs.isdigit() else card(theirs)

    def options(self) -> dict[int, rulerun.Move]:
        """Their actions that our rules allow too."""
        ours = {str(move).split()[-1]: move for move in self.match.state.moves()}
        return {a: ours[self.word(a)] for a in self.state.legal_actions() if self.word(a) in ours}

    def play(self, move: rulerun.Move) -> None:
        [action] = (action for action, each in self.options().items() if each == move)
        self.state.apply_action(action)
        self.match.play(move)

    def their_move(self, peer: "Peer") -> rulerun.Move:
        return self.options()[peer.choose(self.state, list(self.options()))]


class Hearts(Table):
    """Without passing, on which OpenSpiel's bot crashes."""

    rules, uct = "hearts", 13.0

    def __init__(self, game: rulerun.Game, seed: int) -> None:
        super().__init__(game, seed)
        self.state = pyspiel.load_game("hearts", {"pass_cards": False}).new_initial_state()
        self.state.apply_action(0)
        self.match.play("direction 0")


class OhHell(Table):
    """With every card dealt, since OpenSpiel's bot would know which are not."""

    rules, uct = Path(__file__).with_name("one-round.game"), 8.0

    def __init__(self, game: rulerun.Game, seed: int) -> None:
        super().__init__(game, seed)
        self.state = pyspiel.load_game("oh_hell", {"num_cards_per_suit": 7}).new_initial_state()
        self.state.apply_action(9)  # tricks
        self.state.apply_action(2)  # the dealer


class GinRummy(Table):
    """OpenSpiel lays melds down in another way, so after a knock `mcts` does that for both."""

    rules, uct = "gin-rummy", 20.0
    _WORDS = {52: "take", 53: "draw", 54: "pass"}  # noqa: RUF012
    _KNOCK = 55

    def __init__(self, game: rulerun.Game, seed: int) -> None:
        super().__init__(game, seed)
        self.state = pyspiel.load_game("gin_rummy").new_initial_state()
        dealt = [str(self.match.play_random()).split()[-1] for _ in range(20)]
        for name in dealt[::2] + dealt[1::2]:  # it deals one whole hand first
            self.state.apply_action(next(a for a in range(52) if self.word(a) == name))

    def word(self, action: int) -> str:
        return self._WORDS.get(action) or super().word(action) if action != self._KNOCK else ""

    def options(self, verb: str = "discard") -> dict[int, rulerun.Move]:
        moves = [
            m for m in self.match.state.moves() if m.action not in {"discard", "knock"} - {verb}
        ]
        ours = {str(move).split()[-1]: move for move in moves}
        return {a: ours[self.word(a)] for a in self.state.legal_actions() if self.word(a) in ours}

    def play(self, move: rulerun.Move) -> None:
        if move.action == "knock" or self.match.state.phase == "melding":
            self.match.play(move)
            while not self.match.is_over:
                view = self.match.view(self.match.state.player)
                self.match.play(_bot(self.match.game, 0).think(view, 300, 0.03).move)
            return
        forced = move.action == "pass" and self.match.state.player == self.match.game.players[1]
        super().play(move)
        if forced:  # a draw that our rules make by themselves
            self.state.apply_action(53)

    def their_move(self, peer: "Peer") -> rulerun.Move:
        can_knock = any(move.action == "knock" for move in self.match.state.moves())
        action = peer.choose(self.state, [*self.options(), *[self._KNOCK] * can_knock])
        if action != self._KNOCK:
            return self.options()[action]
        self.state.apply_action(action)
        return self.options("knock")[peer.choose(self.state, list(self.options("knock")))]


TABLES: dict[str, type[Table]] = {"hearts": Hearts, "oh-hell": OhHell, "gin-rummy": GinRummy}


class Peer:
    """It has no clock of CPU time, so it gets the simulations that it has been making in that time.

    They are counted apart for each length of game so far.
    """

    def __init__(self, uct: float, seconds: float) -> None:
        self._uct, self._seconds, self._seeds = uct, seconds, random.Random(0)
        self._rates: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0])
        self._latest = 1_000.0
        self.simulations = 0

    def choose(self, state: Any, allowed: list[int]) -> int:
        """The most visited of the actions."""
        seed, made = self._seeds.randrange(2**31), self._rates[len(state.history())]
        count = max(2, round(self._seconds * (made[0] / made[1] if made[1] else self._latest)))
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        began = time.process_time()
        visits = dict(pyspiel.ISMCTSBot(seed, evaluator, self._uct, count).get_policy(state))
        made[:] = made[0] + count, made[1] + time.process_time() - began
        self._latest, self.simulations = made[0] / made[1], self.simulations + count
        return max(self._seeds.sample(allowed, len(allowed)), key=lambda a: visits.get(a, 0))


def _bot(game: rulerun.Game, seed: int) -> SecretBot:
    runner = Runner(game._engine, "native")
    bot = SecretBot(runner, seed)
    runner.now = time.process_time  # type: ignore[method-assign]
    return bot


def contest(name: str, deals: range, seconds: float, uct: float | None) -> tuple[list[float], str]:
    """Our share of the win in each deal, and what the moves cost. Each has every other seat."""
    kind = TABLES[name]
    game = rulerun.load(kind.rules)
    peer, took, moves, made = Peer(uct or kind.uct, seconds), [0.0, 0.0], [0, 0], 0

    def shares(deal: int) -> Iterator[float]:
        nonlocal made
        for us in game.players[::2], game.players[1::2]:
            table, bots = kind(game, deal), {player: _bot(game, deal) for player in us}
            match = table.match
            while not match.is_over:
                if match.state.is_chance or len(match.state.moves()) == 1:
                    table.play(match.random_move())
                    continue
                player, began = match.state.player, time.process_time()
                if player in bots:
                    view = match.view(player)
                    found = bots[player].think(view, None, began + seconds - time.process_time())
                    move, made = found.move, made + found.simulations
                else:
                    move = table.their_move(peer)
                took[player not in bots] += time.process_time() - began
                moves[player not in bots] += 1
                table.play(move)
            winners = match.result.winners or game.players
            yield sum(winner in us for winner in winners) / len(winners)

    points = [sum(shares(deal)) / 2 for deal in deals]
    costs = zip(("rulerun", "OpenSpiel"), took, moves, (made, peer.simulations), strict=True)
    return points, ", ".join(
        f"{who} {1000 * spent / count:.1f} ms and {simulations / count:,.0f} simulations"
        for who, spent, count, simulations in costs
    )
