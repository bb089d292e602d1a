// The dialog that gives a position's text, takes one, and sets one up by hand.
import { cause } from "../../table/page/answers.js";
import { $, html, icon, picture, prose, refill, shape, spaced } from "../../table/page/dom.js";
import { call } from "./api.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function wirePosition(match) {
  const part = (name) => $(`position-${name}`);
  let shown = null; // the server's last answer
  let piece = null; // the one that a click puts down; null takes pieces away
  let cursor = null; // the one cell that Tab stops at
  let isRefused = false;
  let queue = Promise.resolve();

  const say = (text) => part("message").replaceChildren(...prose(text ?? ""));

  /** Changes are made one at a time, each to what the one before left. */
  function send(change, text) {
    const ask = async () => {
      const position = text === undefined ? shown.draft : text;
      const answer = await call("arrange", { ...match.here, position, change });
      isRefused = Boolean(answer.error || answer.refusal);
      say(answer.error ? cause(answer) : answer.refusal && `Not yet: ${answer.refusal}.`);
      if (!answer.error) draw((shown = answer));
    };
    queue = queue.then(ask).catch(reportError);
    return queue;
  }

  function cellButton({ name, centre, outline, label }, index, cells) {
    const press = () => {
      cursor = name;
      send({ cell: name, piece, on_top: part("on-top").checked });
    };
    const onkeydown = (event) => {
      if (event.key in STEPS) {
        const next = (index + STEPS[event.key] + cells.length) % cells.length;
        event.target.parentNode.children[next].focus();
      } else if (event.key === "Enter" || event.key === " ") press();
      else return;
      event.preventDefault();
    };
    const attributes = { d: outline, transform: `translate(${centre.join(" ")})`, role: "button" };
    const tabindex = name === (cursor ?? cells[0].name) ? 0 : -1;
    return shape(
      "path",
      { ...attributes, class: "spot", tabindex, "data-key": name, onclick: press, onkeydown },
      shape("title", {}, label),
    );
  }

  function drawPieces() {
    const pictures = new Map(match.view.game.key);
    const button = (name) => {
      const onclick = () => {
        piece = name;
        drawPieces();
      };
      const words = spaced(name ?? "take away");
      const state = { "aria-pressed": name === piece, "data-key": name ?? "" };
      const content = pictures.has(name) ? icon(pictures.get(name)) : words;
      return html("button", { ...state, onclick, "aria-label": words, title: words }, content);
    };
    refill(part("pieces"), [...shown.pieces, null].map(button));
  }

  function draw({ picture: svg, cells, pieces, mover, variables, texts }) {
    const drawing = picture(svg);
    if (cells.length) drawing.setAttribute("role", "group");
    drawing.append(shape("g", {}, cells.map(cellButton)));
    refill(part("board"), [drawing]);
    if (!pieces.includes(piece)) piece = null;
    drawPieces();
    part("tools").hidden = !pieces.length;

    const players = match.view.game.players.map(({ name }) => html("option", {}, name));
    const onchange = ({ target }) => send({ mover: target.value });
    const turn = html("select", { onchange, "data-key": " " }, players);
    turn.value = mover;
    const box = ([variable, value]) => {
      const onchange = ({ target }) => send({ variable, value: target.value });
      const input = html("input", { value, onchange, "data-key": variable });
      return html("label", {}, spaced(variable), input);
    };
    refill(part("fields"), [html("label", {}, "to move", turn), ...variables.map(box)]);

    part("text").value = texts[0];
    part("general").value = texts.at(-1);
    part("general").parentNode.hidden = texts.length < 2;
  }

  async function start(position) {
    const answer = await match.configure({ position });
    if (answer.error) say(cause(answer));
    else $("position").close();
  }

  $("open-position").onclick = async () => {
    [shown, cursor] = [null, null];
    await send(null, null);
    if (shown) $("position").showModal();
  };
  part("text").onchange = ({ target }) => send(null, target.value);
  for (const name of ["text", "general"]) part(name).onfocus = ({ target }) => target.select();
  part("clear").onclick = () => send({ clear: true });
  part("usual").onclick = () => start(undefined);
  part("close").onclick = () => $("position").close();
  part("start").onclick = async () => {
    await queue;
    if (!isRefused) start(shown.draft);
  };
}
