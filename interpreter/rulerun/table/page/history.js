// The list of moves, the buttons that walk through it, and the banner that says where one is.
import { $, counted, html, prose, refill } from "./dom.js";
import { wholeLine } from "./sitting.js";

const MOST_LISTED = 300; // around the position on show

export function wireHistory(sitting, match, editor) {
  const toLatest = () => match.show(() => Infinity);
  const stops = () => rowsOf(match.view.history).map(({ number }) => number);
  $("first").onclick = () => match.show(() => 0);
  $("back").onclick = () => match.show((shown) => stops().findLast((n) => n < shown) ?? 0);
  $("forward").onclick = () => match.show((shown) => stops().find((n) => n > shown) ?? shown);
  $("latest").onclick = toLatest;
  $("undo").onclick = () => match.undo();
  $("redo").onclick = () => match.redo();
  $("restart").onclick = () => match.restart();

  /** Some words, and what each of their buttons does. */
  function banner() {
    const [{ history, shown, stop }, { game, previous }] = [match.view, sitting];
    if (!match.isLatest) {
      const words = `This is an earlier position, after move ${shown} of ${history.length}.`;
      return [words, { "Back to the latest": toLatest }];
    }
    const choices = {};
    const words = [];
    if (stop && game.playedBy && game.playedBy !== game.rules) {
      words.push(
        `These rules allow ${history.length} of the game's ${counted(game.line.length, "move")}.`,
      );
      choices["Restore its rules"] = () => editor.replace(game.playedBy);
    }
    if (previous) {
      const length = counted(wholeLine(previous.game).length, "move");
      words.push(`A game of ${length} was set aside when ${previous.why}.`);
      choices["Bring it back"] = () => match.bringBack();
      choices.OK = () => match.forgetPrevious();
    }
    return [words.join(" "), choices];
  }

  match.addEventListener("change", () => {
    const [words, choices] = banner();
    const buttons = Object.entries(choices).map(([label, onclick]) =>
      html("button", { onclick, "data-key": label }, label),
    );
    refill($("moment"), [html("span", {}, words), ...buttons]);
    $("moment").hidden = !words;
    $("board").classList.toggle("earlier", !match.isLatest);
    drawMoves(match);
    $("first").disabled = $("back").disabled = match.view.shown === 0;
    $("forward").disabled = $("latest").disabled = match.isLatest;
    $("undo").disabled = match.view.shown === 0 && !sitting.previous;
    $("redo").disabled = !sitting.game.undone.length;
  });
}

/** One for each move, with its `number`; but a deal is one row, numbered by its last card. */
function rowsOf(history) {
  const rows = [];
  history.forEach((entry, index) => {
    const row = { ...entry, number: index + 1, cards: 1 };
    if (entry.deal && rows.at(-1)?.deal) {
      const { cards, remarks } = rows.pop();
      row.cards += cards;
      Object.assign(row, {
        move: `deal ${row.cards} cards`,
        remarks: [...remarks, ...row.remarks],
      });
    }
    rows.push(row);
  });
  return rows;
}

function drawMoves(match) {
  const { game, history, shown } = match.view;
  const rows = rowsOf(history);
  const current = shown ? rows.findIndex(({ number }) => number >= shown) : -1;
  const start = Math.max(0, Math.min(current + 1 - MOST_LISTED / 2, rows.length - MOST_LISTED));
  const items = rows.slice(start, start + MOST_LISTED).map(({ move, seat, remarks, number }) => {
    const button = html(
      "button",
      {
        "aria-current": number === rows[current]?.number,
        "data-key": number,
        tabindex: -1, // the step buttons do the same, without a stop for every move
        onclick: () => match.show(() => number),
      },
      html("span", { class: "number" }, String(number)),
      html("span", { class: "move" }, move),
      html("span", { class: "mover" }, game.players[seat]?.name),
    );
    // The whole remark is under the board once the move is clicked.
    const gists = remarks.map(({ text }) => html("small", {}, prose(text.split(/(?<=\.) /)[0])));
    return html("li", {}, button, gists);
  });
  refill($("history"), items);
  $("history").scrollTop = (items[current - start]?.offsetTop ?? 0) - 100;
}
