"""The cards of a game and the piles that they lie in, in sentences."""

from collections import defaultdict
from collections.abc import Iterator

from rulerun.core.bits import bits
from rulerun.core.cards import Deck
from rulerun.core.program import value
from rulerun.diagnostics import counted
from rulerun.drawing.svg.picture import piece_name
from rulerun.english import Wording, joined, spaced
from rulerun.play import Game, State, internal
from rulerun.resolve import declarations


def card_facts(game: Game) -> Iterator[str]:
    deck = internal.program(game).deck
    cards = [deck.cards[bit] for bit in bits(deck.mask)]
    if not cards:
        return
    named = []
    for card in cards:
        # A name such as `queen_hearts` already gives the traits.
        more = [
            f"{t} {held}" for t, held in card.traits.items() if f"_{held}_" not in f"_{card.name}_"
        ]
        told = "; ".join(filter(None, [spaced(", ".join(more)), card.about.strip().rstrip(".")]))
        named.append(spaced(card.name) + (f" ({told})" if told else ""))
    yield f"There are {counted(len(cards), 'card')}: {joined(named)}."
    for trait, sort in deck.traits.items():
        if sort == "word":
            yield _order(
                deck, trait, {str(card.traits[trait]) for card in cards if trait in card.traits}
            )


def _order(deck: Deck, trait: str, words: set[str]) -> str:
    listed = [word for word in deck.words if word in words]
    counts = [w if w == str(deck.words[w]) else f"{spaced(w)} ({deck.words[w]})" for w in listed]
    return f"A card's {spaced(trait)}, with what it counts as a number, is {joined(counts, 'or')}."


def piles(game: Game, wording: Wording) -> Iterator[tuple[str, str]]:
    for name, pile in internal.resolved(game).equipment.items():
        if isinstance(pile, declarations.Pile):
            told = [
                wording.about("piles", name),
                "Each player has this pile." if pile.is_per_player else "A pile that all share.",
                "Every card starts here." * pile.is_first,
                wording.secrecy(name) or "It lies face up.",
            ]
            yield spaced(name), " ".join(told)


def moved(before: State, after: State) -> Iterator[str]:
    """The cards that a move took from one pile to another."""
    program, ways = internal.program(before.game), defaultdict(list)

    def places(state: State) -> dict[int, str]:
        position = internal.visible_position(state)
        return {
            bit: spaced(piece_name(program, pile.name, pile.owner))
            for pile in program.deck.piles
            for bit in bits(value(position, pile.slot))
        }

    was, now = places(before), places(after)
    for bit in was.keys() & now.keys():
        if was[bit] != now[bit]:
            ways[was[bit], now[bit]].append(spaced(program.deck.cards[bit].name))
    for (origin, target), names in ways.items():
        yield f"{joined(names)}: {origin} → {target}"
