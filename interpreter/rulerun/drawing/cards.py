"""What is printed on each card, and the piles as a view shows them, for text and for pictures."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from rulerun.core.bits import bits
from rulerun.core.cards import Card, Deck
from rulerun.core.program import Position, Program, value
from rulerun.core.secrets import unseen
from rulerun.drawing.colours import NAMED
from rulerun.drawing.look import CardLook

_COLOURS = ("red", "green", "blue", "purple", "orange", "teal", "brown", "pink")
MOST_PIPS = 9


class Face(NamedTuple):
    """A card with `pips` has only those, and one with a `title` has its traits in `lines`.

    Any other has the last of its `corner` in the middle too, over the words that it shortens.
    `label` is the card in a few characters, if that is possible, and `name` is as in a move.
    """

    name: str
    label: str
    colour: str
    corner: tuple[str, ...] = ()
    pips: tuple[int, ...] = ()
    title: str = ""
    lines: tuple[str, ...] = ()
    about: str = ""

    @property
    def gist(self) -> str:
        """All that is written under its title."""
        return ". ".join(filter(None, [", ".join(self.lines), self.about]))


class ShownPile(NamedTuple):
    """`unseen` counts the cards that lie face down. It is None if their number is a secret."""

    name: str
    owner: int | None
    faces: list[Face]
    unseen: int | None


class Faces:
    """`by_bit` has the cards of the game, in the order in which they are laid out."""

    def __init__(self, deck: Deck, look: CardLook) -> None:
        self._look = look
        cards = [deck.cards[bit] for bit in bits(deck.mask)]
        self._values = {
            trait: list(dict.fromkeys(str(c.traits[trait]) for c in cards if trait in c.traits))
            for trait in deck.traits
        }
        worded = [trait for trait, sort in deck.traits.items() if sort == "word"]
        common = [trait for trait in worded if all(trait in card.traits for card in cards)]
        painted = [t for t in deck.traits if look.colours.keys() & set(self._values[t])]
        self._suit = next(iter(painted + common[::-1] + worded), "")
        spare = (NAMED[name] for name in cycle(_COLOURS))
        self._colours = look.colours or dict(
            zip(self._values.get(self._suit, ()), spare, strict=False)
        )
        self._numbers = [trait for trait, sort in deck.traits.items() if sort == "number"]
        self._deck = deck
        cards.sort(key=lambda card: [self._rank(card, t) for t in look.order or [self._suit]])
        self.by_bit = {card.bit: self._face(card) for card in cards}

    def _rank(self, card: Card, trait: str) -> int:
        held = card.traits.get(trait, 0)
        return self._deck.words[held] if isinstance(held, str) else held

    def _sign(self, trait: str, word: str) -> str:
        """The look's text, a number, or as few letters as tell the word from the trait's others."""
        if word in self._look.texts or word.lstrip("-").isdigit():
            return self._look.texts.get(word, word)
        others = [each for each in self._values[trait] if each != word]
        sizes = (n for n in range(1, len(word)) if all(o[:n] != word[:n] for o in others))
        return word[: next(sizes, len(word))].capitalize()

    def _face(self, card: Card) -> Face:
        look, traits = self._look, {trait: str(held) for trait, held in card.traits.items()}
        colours = (self._colours.get(traits.get(t, "")) for t in (self._suit, *traits))
        face = Face(card.name, card.name, next(filter(None, colours), NAMED["black"]))
        pips = tuple(self._rank(card, trait) for trait in look.pips if trait in traits)
        if pips and all(0 <= count <= MOST_PIPS for count in pips):
            return face._replace(label=f"[{'|'.join(map(str, pips))}]", pips=pips)
        is_plain = card.title == " ".join(traits.values()) and not card.about
        usual = sorted(traits, key=self._suit.__eq__) if is_plain else self._numbers[:1]
        cornered = [trait for trait in look.corner or usual if trait in traits][:3]
        corner = tuple(self._sign(trait, traits[trait]) for trait in cornered)
        if is_plain and len(corner) == len(traits):
            words = [traits[trait] for trait in cornered]
            initialled = [w for w, s in zip(words, corner, strict=True) if s.isalpha()]
            is_clear = card.name == "_".join(traits.values()) and words[-1] in look.texts
            return face._replace(
                label="".join(corner) if is_clear else card.name,
                corner=corner,
                lines=tuple(word.replace("_", " ") for word in initialled),
            )
        return face._replace(
            corner=corner,
            title=card.title.replace("_", " "),
            lines=tuple(self._lines(card)),
            about=" ".join(card.about.split()),
        )

    def _lines(self, card: Card) -> Iterator[str]:
        for trait, held in card.traits.items():
            if self._deck.traits[trait] == "truth":
                words = [trait] if held else []
            else:
                sign = self._look.texts.get(str(held), "")
                words = [sign, str(held)] if trait == self._suit else [trait, sign, str(held)]
            if words:
                yield " ".join(filter(None, words)).replace("_", " ")


def shown_piles(program: Program, faces: Faces, position: Position) -> Iterator[ShownPile]:
    secrets = {secret.slots[0]: secret for secret in program.secrets if secret.kind == "pile"}
    counts, is_view = unseen(program, position), len(position) > len(program.slots) + 1
    for pile in program.deck.piles:
        held, secret = value(position, pile.slot), secrets.get(pile.slot)
        shown = [face for bit, face in faces.by_bit.items() if held >> bit & 1]
        if secret and is_view and not secret.counted and not shown:
            yield ShownPile(pile.name, pile.owner, shown, None)
        else:
            yield ShownPile(pile.name, pile.owner, shown, counts.get(secret, 0) if secret else 0)
