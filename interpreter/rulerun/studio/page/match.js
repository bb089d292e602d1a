// The game in progress: its rules, settings and moves, and the bots that take their turns.
import { call, token } from "./api.js";
import { recall, remember } from "./storage.js";

export const PERSON = "person";
const FIRST_BOT = "mcts:0.1s";
const PACE = 400; // milliseconds that a bot's move takes at least, so that it can be followed
const MEMORY = `rulerun match ${token}`;

/** Fires `change` for a new position, and `trouble` when a bot or the server fails. */
export class Match extends EventTarget {
  view = null;
  isPaused = false;
  #text = ""; // the last rules that made a game
  #state;
  #queue = Promise.resolve();
  #revision = 0;

  constructor(settings, seed) {
    super();
    // `line` may go on past the moves that are legal now: mending an edit brings them back.
    this.#state = recall("sessionStorage", MEMORY) ?? { settings, seed, line: [], seats: [PERSON] };
  }

  get moves() {
    return this.view.history.map((entry) => entry.move);
  }

  /** The fields that name the position on show, for a call. */
  get here() {
    const { settings, seed } = this.#state;
    return { text: this.#text, settings, seed, moves: this.moves.slice(0, this.view.shown) };
  }

  get isLatest() {
    return this.view.shown === this.view.history.length;
  }

  /** Whether the next move is made without a click, once play is running. */
  get isAutomatic() {
    const { position, history, shown } = this.view;
    if (position.ending) return false;
    if (position.seat === null || this.sitter(position.seat) !== PERSON) return true;
    // A person who has just chosen to roll need not ask twice.
    const last = history[shown - 1];
    return position.chance && last?.seat === position.seat && !last.move.includes(" ");
  }

  get isRunning() {
    return this.isAutomatic && this.isLatest && !this.isPaused;
  }

  sitter(seat) {
    return this.#state.seats[seat] ?? FIRST_BOT;
  }

  seat(seat, sitter) {
    const seats = this.view.game.players.map((_, at) => (at === seat ? sitter : this.sitter(at)));
    this.#state.seats = seats;
    return this.#update(() => ({}));
  }

  /** Tries some rules. The answer has `error` if they make no game, and the old one stays. */
  setRules(text, isCurrent) {
    return this.#update(() => isCurrent() && { text });
  }

  configure(changes) {
    return this.#update(({ settings }) => ({ settings: { ...settings, ...changes }, line: [] }));
  }

  restart() {
    const seed = String(crypto.getRandomValues(new Uint32Array(1))[0]);
    return this.#update(() => ({ seed, line: [] }));
  }

  load({ settings, seed, moves }) {
    return this.#update(() => ({ settings, seed, line: moves, isPaused: true }));
  }

  /** A function that plays a move here, and does nothing once the position has changed. */
  player() {
    const [revision, { moves }] = [this.#revision, this.here];
    return (move) => this.#update(() => revision === this.#revision && { line: [...moves, move] });
  }

  show(where) {
    return this.#update(() => ({ shown: Math.max(0, where(this.view.shown)) }));
  }

  pause() {
    return this.#update(() => ({ isPaused: true }));
  }

  resume() {
    return this.#update(() => ({ line: this.here.moves }));
  }

  /** Takes back the last move that a person chose, and all that followed it. */
  undo() {
    return this.#update(() => {
      const made = this.view.history.slice(0, this.view.shown);
      const own = made.findLastIndex(({ seat }) => seat !== null && this.sitter(seat) === PERSON);
      return { line: this.moves.slice(0, own < 0 ? made.length - 1 : own), isPaused: true };
    });
  }

  // Changes are made one at a time, each from the state that the one before left.
  #update(makeChange) {
    const done = this.#queue.then(() => {
      const change = makeChange(this.#state);
      return change ? this.#apply(change) : null;
    });
    this.#queue = done.catch(reportError);
    return done;
  }

  async #apply(change) {
    const { text = this.#text, isPaused, shown, ...rest } = change;
    const { settings, seed, line } = { ...this.#state, ...rest };
    const stays = this.view && !this.isLatest && !("line" in change);
    const wanted = shown ?? (stays ? this.view.shown : line.length);
    const view = await call("view", { text, settings, seed, moves: line, shown: wanted });
    if (view.error) {
      if (!("text" in change)) this.#fire("trouble", view);
      return view;
    }
    const isSame = text === this.#text && JSON.stringify(view) === JSON.stringify(this.view);
    if (isSame && "text" in change) return view;
    this.#text = text;
    this.view = view;
    this.isPaused = Boolean(view.stop) || (isPaused ?? (this.isPaused && !("line" in change)));
    this.#state = { ...this.#state, settings: view.settings, seed, line };
    this.#revision += 1;
    remember("sessionStorage", MEMORY, this.#state);
    this.#fire("change");
    if (this.isRunning) this.#think();
    return view;
  }

  async #think() {
    const [revision, play] = [this.#revision, this.player()];
    const { seat } = this.view.position;
    const isBot = seat !== null && this.sitter(seat) !== PERSON;
    // Waiting first means that typing, or stepping about, does not start one search after another.
    await new Promise((resolve) => setTimeout(resolve, isBot ? PACE : 0));
    if (revision !== this.#revision) return;
    const answer = await call("bot", { ...this.here, bot: isBot ? this.sitter(seat) : "random" });
    if (revision !== this.#revision) return;
    if (answer.move) {
      play(answer.move);
    } else {
      await this.pause();
      this.#fire("trouble", answer);
    }
  }

  #fire(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
