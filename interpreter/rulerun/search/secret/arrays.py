"""Lays out all the memory of a search in a game with secrets."""

from typing import NamedTuple

import numpy as np

from rulerun.core.cards import Deck
from rulerun.search.runner import Runner
from rulerun.search.secret import ismcts, racing, worlds
from rulerun.search.secret.ismcts import Tree
from rulerun.search.secret.racing import Race
from rulerun.search.secret.worlds import Known, Scratch, World
from rulerun.search.words import Words

_DEEPEST = 256


class Sizes(NamedTuple):
    """The most positions in a history and moves in a position; the entries, a power of two."""

    length: int
    room: int
    entries: int


def lay_out(runner: Runner, sizes: Sizes) -> tuple[Known, Scratch, World, Tree]:
    """The world is the one to `find`."""
    (length, room, entries), seats = sizes, len(runner.program.players)
    deck = runner.program.deck
    cards = len(deck.cards)

    def words(*shape: int) -> np.ndarray:
        return np.zeros(shape, np.int64)

    def world() -> World:
        steps, totals = np.zeros(length, worlds.STEP), np.zeros(1, worlds.TOTALS)
        return World(steps, words(length, runner.words), totals)

    found = world()
    found.positions[0] = runner.start
    views = words(length, runner.words + len(runner.program.secrets))
    known = Known(seat=words(1), moves=np.zeros(length, worlds.SEEN), views=views)
    work = Scratch(
        runner.attempt,
        trial=world(),
        hidden=words(length),
        moves=words(room),
        weights=words(room),
        unseen=words(cards + 1),
        since=words(cards),
        partners=words(cards),
        traits=_traits(deck),
        waiting=words(cards),
        tried=words(len(deck.traits)),
        kept=words(len(deck.traits)),
    )
    tree = Tree(
        race=Race(words(room), np.zeros(room, racing.RUNNER), np.zeros(1, racing.TOTALS)),
        entries=np.zeros(entries, ismcts.ENTRY),
        world=world(),
        keys=words(seats),
        root=words(runner.words),
        leaf=words(runner.words),
        values=np.zeros(seats),
        path=np.zeros(_DEEPEST, ismcts.STEP),
        counters=np.zeros(1, ismcts.COUNTERS),
    )
    return known, work, found, tree


def _traits(deck: Deck) -> Words:
    table = np.zeros((len(deck.traits), len(deck.cards)), np.int64)
    for row, trait in zip(table, deck.traits, strict=True):
        first: dict[object, int] = {}
        row[:] = [first.setdefault(card.traits.get(trait), card.bit) for card in deck.cards]
    return table
