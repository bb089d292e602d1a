// The key to the pieces, and to the marks that are drawn over them.
import { lastMark, numberTag } from "./board.js";
import { $, html, icon, shape } from "./dom.js";
import { choices } from "./offers.js";

const sample = (viewBox, mark) => shape("svg", { viewBox, "aria-hidden": true }, mark);

let isNumbered = false; // it stays once seen, or the key would change with every throw
let drawn = null;

export function drawKey({ game, position }) {
  if (game.fingerprint !== drawn) [drawn, isNumbered] = [game.fingerprint, false];
  isNumbered ||= choices({ game, position }).offers.some((offer) => offer.number);
  const items = [
    ...game.key.map(([name, svg]) => [icon(svg), name]),
    game.count_badge && [icon(game.count_badge), "how many are there"],
    isNumbered && [
      sample("-20 -20 40 40", numberTag("1")),
      "the number that a move calls the cell",
    ],
    position.cells.length && [sample("-16 -16 32 32", lastMark()), "the last move"],
  ];
  $("key").replaceChildren(...items.filter(Boolean).map((parts) => html("li", {}, parts)));
}
