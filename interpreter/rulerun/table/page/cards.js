// The piles of cards, with a button for each card that is face up.
import { $, html, icon, refill, spaced } from "./dom.js";

const MOST_SPREAD = 3; // more than these, in a pile that is not in play, are fanned

/** The card that a click's `key` ends in, if it does. */
export function cardOf({ actions }, key) {
  const [name, ...words] = key.split(" ");
  const sorts = actions.find((action) => action.name === name)?.sorts ?? [];
  return sorts[words.length - 1] === "card" ? words.at(-1) : null;
}

/** A move in words, with each card and trait as its sign and in its colour. */
export function signed({ cards }, move) {
  return move.split(" ").flatMap((word, index) => {
    const known =
      index && [cards?.faces, cards?.traits].find((all) => all && Object.hasOwn(all, word));
    const { label, colour } = known ? known[word] : {};
    const sign = label && html("span", { class: "sign", style: `color: ${colour}` }, spaced(label));
    return [index ? " " : "", sign || word];
  });
}

/** `marks` has a list of cards for each of `target`, `picked` and `hinted`. The piles of the `near`
 * seat come last. */
export function drawCards({ game, position }, near, marks, onCard) {
  const { cards, players } = game;
  $("cards").hidden = !cards;
  if (!cards) return;
  $("cards").style.setProperty("--cloth", cards.cloth);
  $("cards").style.setProperty("--pen", cards.pen);
  $("cards").style.setProperty("--shape", cards.shape);
  $("cards").classList.toggle("indexed", cards.isIndexed);

  function card(name) {
    const { picture, words, hasTitle } = cards.faces[name];
    const kinds = Object.keys(marks).filter((mark) => marks[mark].includes(name));
    const attributes = {
      class: ["card", hasTitle ? "titled" : "", ...kinds].join(" "),
      "data-key": name,
      "aria-label": words,
      title: words,
      tabindex: kinds.length ? 0 : -1,
      onclick: () => onCard(name),
    };
    return html("button", attributes, icon(picture));
  }

  function pile({ name, owner, isSecret, shown, unseen }) {
    const isInPlay = shown.some(
      (each) => marks.target.includes(each) || marks.picked.includes(each),
    );
    const isHand = shown.length > 0 && isSecret && owner !== null && owner === near;
    const size = isInPlay || isHand ? "near" : shown.length > MOST_SPREAD ? "fanned" : "";
    const count = html("b", { "aria-label": `${unseen ?? "some"} unseen` }, String(unseen ?? "?"));
    const back = unseen !== 0 && html("span", { class: "card back" }, icon(cards.back), count);
    return html(
      "figure",
      { class: size },
      html("figcaption", {}, spaced(name)),
      html("div", {}, back, shown.map(card)),
    );
  }

  const piles = cards.piles.map((each, index) => ({ ...each, ...position.piles[index] }));
  function place(owner) {
    const held = piles.filter(
      (each) => each.owner === owner && (each.shown.length || each.unseen !== 0),
    );
    const facts = position.facts
      .at(owner ?? -1)
      .join(owner !== null && owner === near ? ", " : "\n");
    if (owner === null && !held.length && !facts) return null;
    const attributes = {
      class: owner === null || owner === near ? "wide" : null,
      "aria-current": owner !== null && owner === position.seat,
    };
    return html(
      "section",
      attributes,
      owner !== null && html("h3", {}, players[owner].name, html("small", {}, facts)),
      held.map(pile),
      owner === null && facts && html("p", {}, facts),
    );
  }

  const seats = players.map((_, seat) => (seat + (near ?? -1) + 1) % players.length);
  const others = seats.filter((seat) => seat !== near);
  refill($("cards"), [...others, null, ...seats.filter((seat) => seat === near)].map(place));
}
