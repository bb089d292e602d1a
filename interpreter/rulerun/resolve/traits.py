"""Makes a kind of piece for each way of combining a piece's `traits`."""

import math
from dataclasses import replace
from itertools import product

from rulerun import limits
from rulerun.diagnostics import past_limit
from rulerun.resolve import entries
from rulerun.resolve.names import Declared, Index, claim
from rulerun.syntax import tree


def declare_traits(name: str, declared: dict[str, Declared], index: Index) -> None:
    """Adds the kinds, such as `tall_dark`, and each trait as a name for those that have it."""
    family = declared[name]
    written = entries.field(family.node, "traits")
    assert written is not None
    lists = [entries.scalars(values) for _, values in entries.pairs(written)]
    if not lists or not all(lists):
        hint = "list what each can be, as in `traits: {size: [tall, short]}`"
        raise entries.BAD_VALUE.error(written.span, "these traits make no kind of piece", hint)
    if math.prod(map(len, lists)) > limits.KINDS.value:
        raise past_limit(written.span, limits.KINDS)
    words = [word for each in lists for word in each]
    entries.distinct_words(words, "a trait")
    kinds = {"_".join(each): each for each in product(*([w.text for w in ws] for ws in lists))}
    made = {name: replace(family, kinds=tuple(kinds))}
    for word in words:
        claim(tree.Name(word.span, word.text), "trait", declared)
        having = tuple(kind for kind, traits in kinds.items() if word.text in traits)
        definition = replace(index.define(word.text, "trait", word.span), kind="piece")
        made[word.text] = Declared(definition, family.node, kinds=having)
    for kind, traits in kinds.items():  # with only one list, each replaces its trait
        claim(tree.Name(written.span, kind), "kind of piece", declared)
        definition = replace(family.definition, name=kind)
        made[kind] = Declared(definition, family.node, traits=(name, *traits))
    declared |= made
