// Shows what changed between two pictures: a piece that moved slides, and a new one grows.

const EASE = { duration: 220, easing: "ease-out" };

/** Each pile of pieces in a picture, and where it stands. */
export function piecesOn(root) {
  return [...root.querySelectorAll("[data-piece]")].map((element) => {
    const { piece, cell, count } = element.dataset;
    const { e: x, f: y, a: scale } = element.parentNode.getCTM() ?? {};
    return { element, piece, place: `${piece} ${cell}`, count: Number(count), x, y, scale };
  });
}

export function slide(before, after) {
  if (!before.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [had, has] = [before, after].map((piles) => new Map(piles.map((p) => [p.place, p.count])));
  const left = before.filter((pile) => (has.get(pile.place) ?? 0) < pile.count);
  for (const pile of after.filter((each) => !had.has(each.place) && each.scale)) {
    const origins = left.filter((each) => each.piece === pile.piece);
    const [dx, dy] = ["x", "y"].map((axis) => (origins[0]?.[axis] - pile[axis]) / pile.scale);
    const from = origins.length === 1 ? `translate(${dx}px, ${dy}px)` : "scale(0.4)";
    // Its cell goes to the front, or the piece would pass under its neighbours.
    const cell = pile.element.parentNode.parentNode;
    const next = cell.nextSibling;
    cell.parentNode.lastChild.before(cell);
    const motion = pile.element.animate({ transform: [from, "none"] }, EASE);
    motion.onfinish = () => next.before(cell);
  }
}
