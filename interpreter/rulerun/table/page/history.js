// The list of moves, the buttons that walk through it, and the banner that says where one is.
import { $, counted, html, prose, refill } from "./dom.js";
import { wholeLine } from "./sitting.js";

const MOST_LISTED = 300; // around the position on show

export function wireHistory(sitting, match, editor) {
  const toLatest = () => match.show(() => Infinity);
  $("first").onclick = () => match.show(() => 0);
  $("back").onclick = () => match.show((shown) => shown - 1);
  $("forward").onclick = () => match.show((shown) => shown + 1);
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

function drawMoves(match) {
  const { game, history, shown } = match.view;
  const start = Math.max(0, Math.min(shown - MOST_LISTED / 2, history.length - MOST_LISTED));
  const items = history.slice(start, start + MOST_LISTED).map(({ move, seat, remarks }, index) => {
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
    // The whole remark is under the board once the move is clicked.
    const gists = remarks.map(({ text }) => html("small", {}, prose(text.split(/(?<=\.) /)[0])));
    return html("li", {}, button, gists);
  });
  refill($("history"), items);
  $("history").scrollTop = (items[shown - 1 - start]?.offsetTop ?? 0) - 100;
}
