"""Pairs of histories that a player cannot tell apart, for the tests that nothing leaks."""

import copy
import random
from functools import cache
from itertools import takewhile

import pytest

import rulerun
from rulerun import shipped
from rulerun.play import internal
from tests.shipped_games import IS_LONG_RUN, load

LONGEST = 120  # moves in a history

# Found in the text, since loading every game would slow the collection of tests.
WITH_SECRETS = [
    name for name, path in shipped.games().items() if "seen_by" in path.read_text("utf-8")
]
every_game_with_secrets = pytest.mark.parametrize("name", WITH_SECRETS)


@cache
def look_alikes(name):
    """Triples of a player and two matches of a shipped game. Tests must not change them.

    The matches differ, but give that player equal knowledge. Each pair is as long as it can be,
    and `cut` gives its earlier moments, of which the same holds.
    """
    counts = load(name)._rules.player_counts
    games = [load(name, players) for players in sorted({min(counts), max(counts)})]
    wanted = (200 if IS_LONG_RUN else 6) // len(games)
    return [triple for game in games for triple in find_look_alikes(game, wanted)]


def find_look_alikes(game, count):
    """Of the variations of each random game, keeps the one that a player is slowest to notice."""
    found = []
    for seed in range(count):
        match, dice = rulerun.Match(game, seed, LONGEST), random.Random(seed)
        while not match.is_over:
            match.play_random()
        player, known = game.players[seed % len(game.players)], None
        unseen = [at for at in range(len(match.moves)) if _is_unseen(match, at, player)]
        pairs = []
        for at in dice.sample(unseen, min(3, len(unseen))):
            if other := variation(match, at, dice):
                known = known or match.knowledge(player)
                if (length := moves_alike(known, other.knowledge(player))) > at:
                    pairs.append((length, other))
        if pairs:
            length, other = max(pairs, key=lambda pair: pair[0])
            found.append((player, cut(match, length), cut(other, length)))
    return found


def variation(match, at, dice):
    """The match with other choices in one move, and as many of its later moves as are still legal.

    A card that takes another's place is swapped with it from then on. None if there was no choice.
    """
    made, *later = (str(move).split() for move in match.moves[at:])
    rivals = [str(move).split() for move in match.states[at].moves()]
    rivals = [words for words in rivals if words != made]
    if not rivals:
        return None
    rival = dice.choice([words for words in rivals if words[0] == made[0]] or rivals)
    cards, swap = match.game._program.deck.by_name, {}
    if made[-1] in cards and rival[-1] in cards:
        swap = {made[-1]: rival[-1], rival[-1]: made[-1]}
    other = cut(match, at)
    other.play(" ".join(rival))
    for words in later:
        text = " ".join(swap.get(word, word) for word in words)
        if other.is_over or text not in map(str, other.state.moves()):
            break
        other.play(text)
    return other


def moves_alike(one, other):
    """For how many moves two texts of knowledge agree."""
    lines = zip(one.splitlines(), other.splitlines(), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], lines))) - 1


def cut(match, length):
    """A copy of the match as it was after so many moves."""
    shorter = copy.copy(match)
    shorter.undo(len(match.moves) - length)
    return shorter


def _is_unseen(match, at, player):
    move = match.moves[at]
    return internal.seen_move(match.states[at], move, match.game.players.index(player)) != str(move)


def moments(name):
    """One pair, or in a long run all, for the front ends, cut at the player's last choice."""
    pairs = look_alikes(name)
    for player, one, other in pairs if IS_LONG_RUN else pairs[:1]:
        parted = next(n for n, move in enumerate(one.moves) if move != other.moves[n])
        own = (
            made
            for made in range(len(one.moves), parted, -1)
            if one.states[made].player == player and not one.states[made].is_chance
        )
        length = next(own, len(one.moves))
        yield player, cut(one, length), cut(other, length)


def attempts(one, other):
    """Some moves to try in both matches, most of which will be refused."""
    made = sorted({str(move) for move in (*one.moves, *other.moves) if move.action != "deal"})
    cards, action = one.game._program.deck.by_name, str([*one.state.moves(), "none"][0]).split()[0]
    tried = [*made, *(f"{action} {card}" for card in cards)]
    return ["nonsense", *random.Random(0).sample(tried, min(6, len(tried)))]
