// The one record of what a tab is doing. Every part of the page reads it here and changes it by
// `change`, which keeps it, and sets aside a game that the change would lose.
//
//   draft     the editor's text and the `base` version it was made from; null if it is the file's
//   flags     the settings and seed on the command line, when they last started a game
//   seats     who plays each seat
//   game      see `newGame`
//   previous  the game just set aside, with why, while one click still brings it back
//   playtest  the latest one, with the texts, settings and seed that its figures are of
import { recall, remember } from "./storage.js";

export const PERSON = "person";
export const FRIEND = "friend"; // a person elsewhere, whose moves come by link

const TAB = "rulerun tab";

// Not `randomUUID`, which a page that is served without encryption lacks.
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// Too long for a player to find it from their cards, but exact as a number in JSON.
export const newSeed = () => String(crypto.getRandomValues(new BigUint64Array(1))[0] >> 11n);

export const newGame = (settings, seed) => ({
  settings, // only those that override the text
  seed,
  name: "",
  rules: null, // the last text that made a game
  playedBy: null, // the last text under which every move of the line was legal
  line: [], // it may go on past the moves that are legal now: mending an edit brings them back
  undone: [], // a list of moves for each Undo, the latest last
  shown: null, // the number of moves before the position on show; null for the latest
  isPaused: false,
});

/** The moves of a game, with those that Redo would bring back. */
export const wholeLine = ({ line, undone }) => [...line, ...undone.toReversed().flat()];

/** Whether a game has every move of another. */
export function includes(game, other) {
  const [moves, others] = [wholeLine(game), wholeLine(other)];
  const isSameStart = game.seed === other.seed;
  return !others.length || (isSameStart && others.every((move, index) => move === moves[index]));
}

/** Fires `change`. */
export class Sitting extends EventTarget {
  id;
  #store;
  #state;

  /** A reloaded tab goes on with its own sitting, and any other with a copy of the latest. */
  constructor(store, flags) {
    super();
    const sittings = store.entries.filter((entry) => entry.kind === "sitting");
    // A duplicated tab inherits this note too, but from a tab that is still open.
    const tab = recall("sessionStorage", TAB);
    const own = sittings.find((entry) => entry.id === tab?.id);
    this.id = own && !tab.isOpen ? own.id : newId();
    const note = (isOpen) => remember("sessionStorage", TAB, { id: this.id, isOpen });
    note(true);
    addEventListener("pagehide", () => note(false));
    addEventListener("pageshow", () => note(true));

    const game = newGame(flags.settings, flags.seed ?? newSeed());
    const fresh = { draft: null, flags, seats: [PERSON], game, previous: null, playtest: null };
    this.#store = store;
    this.#state = { ...fresh, ...(own ?? sittings[0]) };
    const { players, options, first, position } = flags.settings;
    const hasFlags = players || first || position || Object.keys(options).length || flags.seed;
    const areNew = hasFlags && JSON.stringify(flags) !== JSON.stringify(this.#state.flags);
    this.change(areNew ? { flags, game } : {}, "the studio was started with other settings");
  }

  get draft() {
    return this.#state.draft;
  }

  get seats() {
    return this.#state.seats;
  }

  get game() {
    return this.#state.game;
  }

  get previous() {
    return this.#state.previous;
  }

  get playtest() {
    return this.#state.playtest;
  }

  /** `why` completes "Set aside when …", in case the change loses moves. */
  change(changes, why) {
    const { game } = this.#state;
    this.#state = { ...this.#state, ...changes };
    if (!includes(this.game, game)) {
      // A line that was left for another comes back whole, also if some of it was undone first.
      const isBranch = this.game.seed === game.seed && this.game.line.length > 0;
      const whole = isBranch ? { line: wholeLine(game), undone: [], shown: null } : {};
      const left = { ...game, ...whole, rules: null };
      this.#store.keep({ id: newId(), kind: "game", why, game: left });
      this.#state.previous = { why, game: left };
    }
    this.#store.keep({ ...this.#state, id: this.id, kind: "sitting", why: null });
    this.dispatchEvent(new Event("change"));
  }

  setTextAside(text, why) {
    const same = this.#store.entries.find(
      ({ kind, draft }) => kind === "text" && draft.text === text,
    );
    this.#store.keep({ id: same?.id ?? newId(), kind: "text", why, draft: { text } });
  }
}
