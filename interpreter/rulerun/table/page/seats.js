// The players: who sits in each seat, and how they stand.
import { $, html, icon, refill } from "./dom.js";

const PLACES = ["1st", "2nd", "3rd"];

let drawn = null;

export function drawSeats(match) {
  const { game, position } = match.view;
  // Drawing a menu again would close it under the hand of someone who is choosing from it.
  const outline = JSON.stringify(game.players);
  if (outline !== drawn) {
    drawn = outline;
    refill(
      $("seats"),
      game.players.map((player, seat) => seatItem(match, player, seat)),
    );
  }
  [...$("seats").children].forEach((item, seat) => {
    const place = position.ending?.places[seat];
    const placing = place ? [PLACES[place - 1] ?? `${place}th`] : [];
    const menu = item.querySelector("select");
    if (menu.value !== match.sitter(seat)) menu.value = match.sitter(seat);
    item.ariaCurrent = seat === position.seat;
    item.querySelector("small").textContent = [...placing, ...position.facts[seat]].join("\n");
  });
  $("facts").textContent = position.facts.at(-1).join("\n");
}

function seatItem(match, player, seat) {
  const menu = html(
    "select",
    { "aria-label": `Who plays ${player.name}`, "data-key": seat },
    Object.entries(match.sitters).map(([value, label]) => html("option", { value }, label)),
  );
  menu.onchange = () => match.seat((at) => (at === seat ? menu.value : match.sitter(at)));
  const name = html("span", {}, html("b", {}, player.name), html("small"));
  return html("li", {}, icon(player.picture), name, menu);
}
