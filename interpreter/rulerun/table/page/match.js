// Plays the sitting's game: every change to it, its view from the host, and the bots' turns.
import { sleep } from "./answers.js";
import { FRIEND, newGame, newSeed, PERSON, wholeLine } from "./sitting.js";

const PACE = 400; // milliseconds that a bot's move takes at least, so that it can be followed
const GOING_ON = { undone: [], shown: null, isPaused: false };

/** Fires `change` for a new position, and `trouble` when a bot or the host fails. */
export class Match extends EventTarget {
  view = null;
  #sitting;
  #bot;
  #queue = Promise.resolve();
  #revision = 0;
  #seesAll = false;
  #uncovered = null; // of several people, the seat of the one who is looking

  /** `call(name, fields)` asks the host. `sitters` names those who may take a seat, of whom `bot`
   * has any that has not been given. */
  constructor(sitting, call, sitters, bot) {
    super();
    this.#bot = bot;
    this.call = call;
    this.sitters = sitters;
    this.#sitting = sitting;
  }

  /** As the host reads them. Those in the view's history are as the viewer saw them. */
  get moves() {
    const { game, history } = this.view;
    const line = this.#sitting.game.line;
    return history.map((entry, index) => (game.secrets ? line[index] : entry.move));
  }

  /** Whose view is on show: a seat, "all", or null for what every seat sees. */
  get viewer() {
    return this.#viewerOf(this.view?.game);
  }

  #viewerOf(game) {
    if (!game?.secrets) return null;
    const people = [...game.players.keys()].filter((seat) => this.sitter(seat) === PERSON);
    if (this.#seesAll || !people.length) return "all";
    return people.length > 1
      ? (people.find((seat) => seat === this.#uncovered) ?? null)
      : people[0];
  }

  /** The seat whose cards lie nearest, where all are on show: a person's, by choice the mover's. */
  get nearest() {
    const seats = [this.view.position.seat, ...this.view.game.players.keys()];
    return seats.find((seat) => seat !== null && this.sitter(seat) === PERSON) ?? null;
  }

  get keepsSecrets() {
    return this.view.game.secrets && this.viewer !== "all" && !this.view.position.ending;
  }

  /** Whether the mover is someone whose view is not on show. */
  get isMoverHidden() {
    return this.keepsSecrets && this.viewer !== this.view.position.seat;
  }

  /** Whether the screen waits to be handed to the person who is to move. */
  get isCovered() {
    return this.isMoverHidden && this.#isAsked(this.view.position, this.view.shown);
  }

  uncover() {
    const { seat } = this.view.position;
    return this.#update(() => ((this.#uncovered = seat), {}));
  }

  seeAll(isOn) {
    return this.#update(() => ((this.#seesAll = isOn), {}));
  }

  /** The fields that name the position on show, for a call. */
  get here() {
    const { rules, settings, seed } = this.#sitting.game;
    return {
      text: rules,
      settings,
      seed,
      viewer: this.viewer,
      moves: this.view ? this.moves.slice(0, this.view.shown) : [],
    };
  }

  get isLatest() {
    return this.view.shown === this.view.history.length;
  }

  /** Whether the next move is made without a click, once play is running. */
  get isAutomatic() {
    const { position, shown } = this.view;
    return !position.ending && !this.#isAsked(position, shown) && !this.isWaiting;
  }

  /** Whether the next move is that of someone elsewhere. */
  get isWaiting() {
    const { seat, ending } = this.view.position;
    return !ending && seat !== null && this.sitter(seat) === FRIEND;
  }

  get isRunning() {
    return this.isAutomatic && this.isLatest && !this.#sitting.game.isPaused && !this.view.stop;
  }

  /** The index of the last move on show that a person was asked for, or -1. */
  get lastAsked() {
    const { history, shown } = this.view;
    return history.slice(0, shown).findLastIndex((entry, index) => this.#isAsked(entry, index));
  }

  /** Whether a person is asked for the move that follows the first `made`. */
  #isAsked({ seat, chance, deal }, made) {
    if (deal || seat === null || this.sitter(seat) !== PERSON) return false;
    // Someone who has just chosen to roll need not ask twice.
    const last = this.view.history[made - 1];
    return !(chance && last?.seat === seat && !last.move.includes(" "));
  }

  sitter(seat) {
    return this.#sitting.seats[seat] ?? this.#bot;
  }

  /** Gives each seat, by its number, to a person or a bot. */
  seat(sitterOf) {
    const seats = this.view.game.players.map((_, seat) => sitterOf(seat));
    this.#sitting.change({ seats: [...seats, ...this.#sitting.seats.slice(seats.length)] });
    return this.refresh();
  }

  refresh() {
    return this.#update(() => ({}));
  }

  /** Tries some rules. The answer has `error` if they make no game, and the old one stays. */
  setRules(rules, isCurrent = () => true) {
    return this.#update(() => isCurrent() && { rules });
  }

  configure(changes) {
    const start = () => ({
      ...GOING_ON,
      line: [],
      settings: { ...this.view.settings, position: undefined, ...changes },
    });
    return this.#update(start, "a setting was changed");
  }

  restart() {
    const start = () => ({ ...GOING_ON, line: [], seed: newSeed() });
    return this.#update(start, "a new game began");
  }

  /** Puts another game on the table, paused, under the rules that are there. */
  load(game, why) {
    const { rules, ...rest } = { ...newGame(), ...game, isPaused: true };
    return this.#update(() => rest, why, { previous: null });
  }

  bringBack(game = this.#sitting.previous.game) {
    return this.load(game, "an earlier game was brought back");
  }

  forgetPrevious() {
    return this.#update(() => ({}), null, { previous: null });
  }

  /** A function that plays moves here, and does nothing once the position has changed. */
  player() {
    const [revision, { moves }, { settings, position }] = [this.#revision, this.here, this.view];
    const rest = this.#isAsked(position, moves.length) ? { previous: null } : {};
    return (...played) => {
      const line = [...moves, ...played];
      const change = () => revision === this.#revision && { ...GOING_ON, line, settings };
      return this.#update(change, `play went another way at move ${moves.length + 1}`, rest);
    };
  }

  show(where) {
    return this.#update(() => {
      const shown = Math.max(0, where(this.view.shown));
      return { shown: shown < this.view.history.length ? shown : null };
    });
  }

  pause() {
    return this.#update(() => ({ isPaused: true }));
  }

  resume() {
    const change = () => ({ ...GOING_ON, line: this.here.moves });
    return this.#update(change, `play went on from move ${this.view.shown}`);
  }

  /** Takes back the last move that a person chose, and all that followed it. Before the first of
   * those, it brings back the game that this one replaced. */
  undo() {
    if (this.lastAsked < 0 && this.#sitting.previous) return this.bringBack();
    return this.#update(({ line, undone }) => {
      const kept = this.lastAsked < 0 ? this.view.shown - 1 : this.lastAsked;
      const back = { line: line.slice(0, kept), undone: [...undone, line.slice(kept)] };
      return kept >= 0 && { ...back, shown: null, isPaused: true };
    });
  }

  redo() {
    return this.#update(({ line, undone }) => {
      const again = {
        line: wholeLine({ line, undone: undone.slice(-1) }),
        undone: undone.slice(0, -1),
      };
      return undone.length > 0 && { ...again, shown: null };
    });
  }

  // Changes are made one at a time, each from the game that the one before left.
  #update(makeChange, why, rest = {}) {
    const done = this.#queue.then(() => {
      const change = makeChange(this.#sitting.game);
      return change ? this.#apply(change, why, rest) : null;
    });
    this.#queue = done.catch(reportError);
    return done;
  }

  async #apply(change, why, rest) {
    const game = { ...this.#sitting.game, ...change };
    const text = game.rules;
    const view = await this.#look(game);
    if (view.error) {
      if (!("rules" in change)) this.#fire("trouble", view);
      return view;
    }
    const isSame =
      text === this.#sitting.game.rules && JSON.stringify(view) === JSON.stringify(this.view);
    if (isSame && "rules" in change) return view;
    if (!view.stop) Object.assign(game, { name: view.game.name, playedBy: text });
    // An edit only suspends a setting that it does not allow, since it may be half typed.
    if (!view.stop && "settings" in change) game.settings = view.settings;
    this.view = view;
    this.#revision += 1;
    this.#sitting.change({ ...rest, game }, why);
    this.#fire("change");
    if (this.isRunning) this.#think();
    return view;
  }

  /** Who may look depends on the answer: its players, and whether the turn has passed to another. */
  async #look({ rules: text, settings, seed, line: moves, shown }) {
    const ask = (viewer) =>
      this.call("view", { text, settings, seed, moves, shown: shown ?? moves.length, viewer });
    const asked = this.viewer;
    const view = await ask(asked);
    if (view.error || !view.game.secrets) return view;
    const { seat, deal } = view.position;
    const isAnothers = !deal && seat !== null && this.sitter(seat) === PERSON;
    if (isAnothers && shown === null && seat !== this.#uncovered) this.#uncovered = null;
    const viewer = this.#viewerOf(view.game);
    return viewer === asked ? view : ask(viewer);
  }

  async #think() {
    const [revision, play] = [this.#revision, this.player()];
    const { seat } = this.view.position;
    const isBot = seat !== null && this.sitter(seat) !== PERSON;
    // Waiting first means that typing, or stepping about, does not start one search after another.
    await sleep(isBot ? PACE : 0);
    if (revision !== this.#revision) return;
    const bot = isBot ? this.sitter(seat) : "random";
    const answer = await this.call("bot", { ...this.here, bot });
    if (revision !== this.#revision) return;
    if (answer.move) {
      play(answer.move, ...(answer.rest ?? []));
    } else if (!answer.isOffline) {
      await this.pause();
      this.#fire("trouble", answer);
    }
  }

  #fire(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
