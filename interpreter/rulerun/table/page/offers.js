// Moves as runs of clicks. Each choice is one click: on a cell if it stands for one, and otherwise
// on a button, or on the piece in a hand or store if it chooses a kind.

const MOST_BUTTONS = 500; // any other move can be typed

const known = new WeakMap();

/** Each move with its `words`, and the `keys` of its clicks: a cell's name, or its words so far. */
function routesOf(position) {
  if (!known.has(position)) {
    const routes = position.moves.map((move) => {
      const words = move.text.split(" ");
      const keys = move.cells.map((cell, index) => cell ?? upTo(words, index + 1));
      return { ...move, words, keys };
    });
    known.set(position, routes);
  }
  return known.get(position);
}

const upTo = (words, choices) => words.slice(0, choices + 1).join(" ");

/** For each move, whether it begins with these clicks. */
export const following = (position, picked) =>
  routesOf(position).map(({ keys }) => picked.every((key, index) => key === keys[index]));

/** The clicks so far, and what can be clicked next. A cell that leaves no choice picks itself. */
export function choices(view, picked = []) {
  const offers = offersAfter(view, picked);
  if (offers.length === 1 && offers[0].cell && !offers[0].move) {
    return choices(view, [...picked, offers[0].key]);
  }
  const buttons = offers.filter((offer) => !offer.cell);
  const kept = [...offers.filter((offer) => offer.cell), ...buttons.slice(0, MOST_BUTTONS)];
  return { picked, offers: kept, more: offers.length - kept.length + view.position.unlisted };
}

/** An offer makes its `move` or, with none, adds its `key` to the clicks. `number` is what the
 * move calls its cell, if not by name, and `piece` names the picture of the kind it chooses. */
function offersAfter({ game, position }, picked) {
  const [depth, isFollowing] = [picked.length, following(position, picked)];
  const groups = new Map();
  for (const route of routesOf(position).filter((_, index) => isFollowing[index])) {
    const key = route.keys[depth] ?? route.text;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(route);
  }
  const written = new Map(position.cells.map((cell) => [cell.name, cell.written]));
  const pictured = new Map(game.key);
  const mover = game.players[position.seat]?.name;
  return [...groups].map(([key, routes]) => {
    const [first] = routes;
    const isLast = routes.length === 1 && first.keys.length <= depth + 1;
    const cell = first.cells[depth] ?? null;
    const label = [...new Set(routes.map(({ words }) => upTo(words, depth + 1)))].join(" or ");
    const { sorts } = position.actions.find((action) => action.name === first.words[0]);
    const kind = sorts[depth] === "kind" ? first.words[depth + 1] : null;
    const called = new Set(cell ? routes.map(({ words }) => words[depth + 1]) : []);
    for (const name of [cell, written.get(cell)]) called.delete(name);
    return {
      key,
      cell,
      label: isLast ? label : `${label} …`,
      move: isLast ? first.text : null,
      number: called.size === 1 ? [...called][0] : null,
      kind,
      odds: isLast ? first.odds : null,
      piece: (kind && [`${mover} ${kind}`, kind].find((name) => pictured.has(name))) ?? null,
    };
  });
}

/** The offer of a cell or, where the look has clicks pick a column or row, the only one there. */
export function offerAt(name, { offers }, cells) {
  const { lane } = cells.find((cell) => cell.name === name);
  const names = cells
    .filter((cell) => lane !== null && cell.lane === lane)
    .map((cell) => cell.name);
  const inLane = offers.filter(({ cell }) => names.includes(cell));
  return inLane.length === 1 ? inLane[0] : offers.find(({ cell }) => cell === name);
}

/** The pieces in the mover's hand, or in a common store, that stand for kinds on offer or picked.
 *
 * Only a first click is taken there: a kind that is chosen later, as in a promotion, is not drawn
 * from a store. */
export function piecesOnOffer({ cells, seat }, opening, picked) {
  const isOpen = (owner) => owner === null || owner === seat;
  const piles = cells
    .filter((cell) => cell.store && isOpen(cell.owner))
    .flatMap((cell) => cell.piles.map(([kind, owner]) => ({ cell, kind, owner })))
    .filter(({ owner }) => isOpen(owner));
  return piles.flatMap((pile) => {
    const offers = opening.offers.filter((offer) => offer.kind === pile.kind && !offer.odds);
    const [offer] = offers;
    return offers.length === 1 ? [{ ...pile, offer, isPicked: picked.includes(offer.key) }] : [];
  });
}

/** After a click on another of the mover's pieces, it is that one which they mean to move. */
export function meant({ cells, seat }, picked, name) {
  const isOwn = (key) =>
    cells.find((cell) => cell.name === key)?.piles.some(([, owner]) => owner === seat);
  return !picked.includes(name) && isOwn(picked[0]) && isOwn(name) ? [] : picked;
}
