// Making moves: whose turn it is, what can be clicked, and why something cannot.
import { call } from "./api.js";
import { Board } from "./board.js";
import { $, html, icon, picture, prose, refill, spaced } from "./dom.js";

export class Table {
  #match;
  #editor;
  #board = new Board((cell) => this.#clickCell(cell));
  #play;
  #picked = []; // the clicks so far of a move that takes several
  #choices;
  #hint = null;

  constructor(match, editor) {
    this.#match = match;
    this.#editor = editor;
    match.addEventListener("change", () => this.#showPosition());
    match.addEventListener("trouble", ({ detail }) => this.complain(detail));
    $("hint").onclick = () => this.#askHint();
    $("typed").addEventListener("keydown", ({ key }) => key === "Enter" && this.#readTyped());
    $("play").addEventListener("keydown", ({ key }) => key === "Escape" && this.#pick([]));
  }

  say(text, { rule = null, isWrong = false } = {}) {
    const wasCiting = Boolean($("message").querySelector("button"));
    const link = rule && html("button", { onclick: () => this.#editor.visit(rule) });
    link?.append(`line ${rule.line}`);
    $("message").replaceChildren(...[...prose(text), link].filter(Boolean));
    $("message").className = isWrong ? "wrong" : "";
    // Silence takes away only its own highlight, not that of a test just made.
    const isTyping = $("editor").contains(document.activeElement);
    if (!isTyping && (rule || wasCiting)) this.#editor.cite(rule);
  }

  /** Shows an answer that is an error, or the reason against a move. */
  complain({ error, reason, rule, problems }) {
    this.say(reason ?? problems?.[0]?.message ?? error, { rule: rule ?? problems?.[0], isWrong: true });
  }

  #showPosition() {
    const { game, position, stop, problems } = this.#match.view;
    this.#play = this.#match.player();
    this.#hint = null;
    $("name").textContent = game.name;
    $("about").textContent = game.about;
    $("dice").replaceChildren(position.dice ? picture(position.dice) : "");
    $("hint").disabled = Boolean(position.ending) || position.chance;
    this.#board.draw(position);
    this.#drawPrompt();
    this.#offer([], position);
    if (stop) this.say(`Play goes on from here, as ${stop}`, { rule: problems[0], isWrong: true });
    else if (position.ending?.rule) this.say("Ended by the rule on", position.ending);
    else this.say("");
  }

  #drawPrompt() {
    const { game, position } = this.#match.view;
    const { ending, actions } = position;
    const mover = game.players[position.seat];
    let [players, title] = [[], "Drawing lots"];
    if (ending) {
      players = game.players.filter((player) => ending.winners.includes(player.name));
      title = ending.text;
    } else if (mover) {
      const verbs = actions.map((action) => spaced(action.name)).join(" or ");
      const isThinking = this.#match.isRunning && !position.chance;
      [players, title] = [[mover], `${mover.name} ${isThinking ? "is thinking…" : `to ${verbs}`}`];
    }
    $("turn").replaceChildren(...players.map((player) => icon(player.picture)), title);
    const told = actions.filter((action) => action.about && !this.#match.isRunning);
    const lead = (action) => (actions.length > 1 ? `${spaced(action.name)}: ` : "");
    $("advice").textContent = told.map((action) => lead(action) + action.about).join("\n");
  }

  #offer(picked, choices, refused = null) {
    [this.#picked, this.#choices] = [picked, choices];
    const offers = this.#match.isRunning ? [] : choices.offers;
    const targets = new Map(offers.filter((o) => o.cell).map((o) => [o.cell, o]));
    const wasOnButton = $("offers").contains(document.activeElement);
    this.#board.mark({ targets, picked, hinted: this.#hint?.cells ?? [], refused });
    refill($("offers"), [
      this.#mainButton(),
      offers[0]?.odds && html("small", {}, "or choose:"),
      ...offers.filter((offer) => !offer.cell).map((offer) => this.#offerButton(offer)),
      picked.length > 0 && button("Choose again", () => this.#pick([])),
      choices.more > 0 && html("small", {}, `${choices.more} further moves can be typed.`),
    ]);
    // The keyboard follows play between the board and the buttons, as from a throw to a move.
    const first = $("offers").querySelector("button");
    if (wasOnButton && !first) this.#board.focus();
    else if (this.#board.hasFocus && offers.length && !targets.size && !refused) {
      first.focus({ preventScroll: true });
    }
  }

  #mainButton() {
    const match = this.#match;
    const { position } = match.view;
    if (match.isRunning) return button("Pause", () => match.pause(), { "data-key": "main" });
    const main = { class: "main", "data-key": "main" };
    if (match.isAutomatic) return button("Play on from here", () => match.resume(), main);
    if (!position.chance || position.ending) return null;
    const verb = position.actions.map((action) => spaced(action.name)).join(" or ");
    return button(verb, () => this.#leaveToChance(), main);
  }

  #offerButton(offer) {
    const isHinted = `${this.#hint?.move} `.startsWith(`${offer.key} `);
    const odds = offer.odds && html("small", {}, `(${offer.odds})`);
    const title = offer.odds && `Choose ${offer.label}, whose chance is ${offer.odds}`;
    const label = offer.odds ? offer.label.replace(/^\S+ /, "") : offer.label;
    const kind = offer.odds ? "outcome" : isHinted ? "hinted" : null;
    const attributes = { class: kind, "data-key": offer.key, title };
    return button([label, odds], () => this.#take(offer, this.#picked), attributes);
  }

  #take(offer, picked) {
    return offer.move ? this.#play(offer.move) : this.#pick([...picked, offer.key]);
  }

  /** Calls the server about this position. The answer is null if the game has moved on since. */
  async #ask(name, fields) {
    const { view } = this.#match;
    const answer = await call(name, { ...this.#match.here, ...fields });
    if (view !== this.#match.view) return null;
    if (answer.error || answer.reason) this.complain(answer);
    return answer;
  }

  async #pick(picked) {
    const choices = picked.length ? await this.#ask("pick", { picked }) : this.#match.view?.position;
    if (!choices?.offers) return;
    this.#offer(picked, choices);
    this.say("");
  }

  async #clickCell(cell) {
    const { position } = this.#match.view;
    const on = (choices) => choices.offers.find((offer) => offer.cell === cell);
    if (position.ending) return;
    if (this.#match.isRunning) this.say("Wait for your turn, or pause to make this move yourself.");
    else if (on(this.#choices)) this.#take(on(this.#choices), this.#picked);
    else if (this.#picked.at(-1) === cell) this.#pick(this.#picked.slice(0, -1));
    else if (on(position) && !on(position).move) this.#take(on(position), []);
    else if (await this.#ask("click", { picked: this.#picked, cell })) {
      this.#offer(this.#picked, this.#choices, cell);
    }
  }

  async #leaveToChance() {
    const answer = await this.#ask("bot", { bot: "random" });
    if (answer?.move) this.#play(answer.move);
  }

  async #askHint() {
    this.say("Thinking…");
    const hint = await this.#ask("hint");
    if (!hint?.move) return;
    this.#hint = hint;
    this.#offer(this.#picked, this.#choices);
    this.say(hint.text);
  }

  async #readTyped() {
    const move = $("typed").value.trim();
    const answer = move && this.#match.view && (await this.#ask("read", { move }));
    if (!answer?.move) return;
    $("typed").value = "";
    this.#play(answer.move);
  }
}

const button = (label, onclick, attributes) => html("button", { onclick, ...attributes }, label);
