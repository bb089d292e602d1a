// The list of moves, and the buttons that walk through it.
import { $, html, refill } from "./dom.js";

const MOST_LISTED = 300; // around the position on show

export function wireHistory(match) {
  $("first").onclick = () => match.show(() => 0);
  $("back").onclick = () => match.show((shown) => shown - 1);
  $("forward").onclick = () => match.show((shown) => shown + 1);
  $("latest").onclick = () => match.show(() => match.view.history.length);
  $("undo").onclick = () => match.undo();
  $("restart").onclick = () => match.restart();
}

export function drawHistory(match) {
  const { game, history, shown } = match.view;
  const start = Math.max(0, Math.min(shown - MOST_LISTED / 2, history.length - MOST_LISTED));
  const items = history.slice(start, start + MOST_LISTED).map(({ move, seat }, index) => {
    const number = start + index + 1;
    const button = html(
      "button",
      {
        "aria-current": number === shown,
        "data-key": number,
        tabindex: -1, // the step buttons do the same, without a stop for every move
        onclick: () => match.show(() => number),
      },
      html("span", { class: "number" }, String(number)),
      html("span", { class: "move" }, move),
      html("span", { class: "mover" }, game.players[seat]?.name),
    );
    return html("li", {}, button);
  });
  refill($("history"), items);
  $("history").scrollTop = (items[shown - 1 - start]?.offsetTop ?? 0) - 100;
  $("first").disabled = $("back").disabled = $("undo").disabled = shown === 0;
  $("forward").disabled = $("latest").disabled = match.isLatest;
}
