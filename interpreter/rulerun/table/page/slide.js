// Shows what changed between two pictures: a piece that moved slides, a new one grows, one that was
// taken fades, and dice tumble.

const SLIDE = { duration: 280, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
const APPEAR = { duration: 240, easing: "ease-out" };

const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const offset = (element) => element.getAttribute("transform").match(/-?[\d.]+/g).map(Number);

/** Each pile of pieces in a picture, and where its top one stands. */
export function piecesOn(root) {
  return [...root.querySelectorAll("[data-piece]")].map((element) => {
    const { piece, cell, count } = element.dataset;
    const drawn = [...element.children].filter((part) => !part.querySelector("[data-badge]"));
    const [[x, y], [dx, dy]] = [element.parentNode, drawn.at(-1)].map(offset);
    return { element, drawn, piece, cell, count: Number(count), x: x + dx, y: y + dy };
  });
}

/** A cell may have several piles of one piece, in a stack. The top one stands for them all. */
function byPlace(piles) {
  const places = new Map();
  for (const pile of piles) {
    const key = `${pile.piece} ${pile.cell}`;
    const { count = 0, shown = 0 } = places.get(key) ?? {};
    places.set(key, { ...pile, count: count + pile.count, shown: shown + pile.drawn.length });
  }
  return places;
}

export function slide(before, after) {
  if (isStill()) return;
  const [had, has] = [before, after].map(byPlace);
  const left = [...had].filter(([key, pile]) => (has.get(key)?.count ?? 0) < pile.count);
  const unexplained = new Map(left.filter(([key]) => !has.has(key)));
  for (const [key, pile] of has) {
    const old = had.get(key);
    if (old && old.count >= pile.count) continue;
    const distance = ([, from]) => Math.hypot(from.x - pile.x, from.y - pile.y);
    const origins = left.filter(([, from]) => from.piece === pile.piece);
    const isUsed = ([place]) => !unexplained.has(place);
    const [origin] = origins.sort((a, b) => isUsed(a) - isUsed(b) || distance(a) - distance(b));
    const moved = old ? pile.drawn.at(-1) : pile.element;
    if (old && old.shown >= pile.shown) moved.animate({ scale: [1.3, 1] }, APPEAR);
    else if (!origin) moved.animate({ scale: [0.4, 1], opacity: [0, 1] }, APPEAR);
    else carry(pile, moved, origin[1]);
    unexplained.delete(origin?.[0]);
  }
  const cells = after[0]?.element.ownerSVGElement;
  for (const pile of cells ? unexplained.values() : []) fade(pile, cells);
}

function carry(pile, moved, from) {
  // Its cell goes to the front, or the piece would pass under its neighbours.
  const cell = pile.element.parentNode;
  const mark = document.createComment("");
  cell.replaceWith(mark);
  mark.parentNode.lastChild.before(cell);
  const translate = [`${from.x - pile.x}px ${from.y - pile.y}px`, "0px 0px"];
  moved.animate({ translate }, SLIDE).onfinish = () => mark.replaceWith(cell);
}

function fade({ element }, drawing) {
  const ghost = element.parentNode.cloneNode();
  ghost.append(...element.children);
  ghost.style.pointerEvents = "none";
  drawing.lastChild.before(ghost);
  ghost.animate({ opacity: [1, 0] }, SLIDE).onfinish = () => ghost.remove();
}

export function tumble(root) {
  if (isStill()) return;
  root.querySelectorAll("[data-die]").forEach((die, index) => {
    const rotate = [`${index % 2 ? 400 : -400}deg`, "0deg"];
    die.animate({ rotate, scale: [0.4, 1.1, 1] }, { duration: 380, easing: "ease-out" });
  });
}
