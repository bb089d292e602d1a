// Answers the table's calls, as the studio's server does, from what the page carries.
import { following } from "../../table/page/offers.js";
import { unpackEdition, unpackText } from "./cargo.js";
import { randomMove } from "./chance.js";
import { Line } from "./line.js";
import { Fault, Rules } from "./rules.js";
import { Thinker } from "./thinker.js";

const BUDGETS = {
  easy: { simulations: 60, milliseconds: 200 },
  medium: { simulations: 3_000, milliseconds: 700 },
  hard: { simulations: 1e9, milliseconds: 2_500 },
  hint: { simulations: 100_000, milliseconds: 1_000 },
};

const named = ({ players, first, options }) =>
  JSON.stringify([players, first, Object.entries(options).sort()]);

export class Host {
  #cargo;
  #opened = new Map();
  #thinkers = {};

  constructor(cargo) {
    this.#cargo = cargo;
  }

  /** The edition with some settings, or the usual one if those are not offered. */
  offered(settings) {
    const { editions } = this.#cargo;
    return editions.find((each) => named(each.settings) === named(settings)) ?? editions[0];
  }

  /** An edition, its rules, and its line of play. */
  open({ settings }) {
    const offered = this.offered(settings);
    if (!this.#opened.has(offered)) this.#opened.set(offered, this.#unpack(offered));
    return this.#opened.get(offered);
  }

  async #unpack(offered) {
    const edition = await unpackEdition(this.#cargo, offered);
    const rules = await Rules.of(edition);
    return { edition, rules, line: new Line(edition, rules) };
  }

  call = async (name, fields) => {
    const game = await this.open(fields);
    try {
      const stop = game.line.follow(fields.moves);
      if (name === "view") return this.#view(game, fields.shown, stop);
      if (stop || (game.line.isOver && name !== "record")) {
        return { error: stop ?? "The game is over." };
      }
      return await this[name](game, fields);
    } catch (error) {
      if (error instanceof Fault) return { error: error.message };
      throw error;
    }
  };

  #view({ edition: { settings, game }, line }, wanted, stop) {
    const { history } = line;
    const shown = Math.min(wanted, history.length);
    return { settings, game, history, shown, position: line.describe(shown), stop, problems: [] };
  }

  click({ edition, rules, line }, { moves, picked, cell }) {
    const bitOf = (name) => edition.cells.find(({ view }) => view.name === name)?.bit ?? -1;
    const isFollowing = following(line.describe(moves.length), picked);
    return { reason: rules.objection(line.position, isFollowing, [...picked, cell].map(bitOf)) };
  }

  read({ rules, line }, { move }) {
    const { chance } = rules.stage(line.position);
    const words = move.toLowerCase().split(/\s+/).join(" ");
    const fits = ({ text }) =>
      [text, text.replace(/^\S+ /, "")].some((t) => t.toLowerCase() === words);
    const legal = rules.moves(line.position);
    const found = chance ? [] : legal.filter(fits);
    if (found.length === 1) return { move: found[0].text };
    if (chance) return { reason: "The next move is up to chance." };
    return {
      reason: `That is not one of the moves here, such as \`${(found[0] ?? legal[0]).text}\`.`,
    };
  }

  async bot(game, { seed, moves, bot }) {
    const { rules, line } = game;
    const legal = rules.moves(line.position);
    const fallback = { move: randomMove(legal, seed, moves.length).text };
    if (bot === "random" || rules.stage(line.position).chance || legal.length === 1)
      return fallback;
    return { ...fallback, ...(await this.#think("bot", game, BUDGETS[bot] ?? BUDGETS.medium)) };
  }

  async hint(game) {
    const found = await this.#think("hint", game, BUDGETS.hint);
    return found.move ? { ...found, text: `Try ${found.move}.` } : { ...found, text: "" };
  }

  /** A search that has been abandoned gives a `move` of null. */
  async #think(thread, { edition, rules, line }, budget) {
    const { position } = line;
    this.#thinkers[thread] ??= unpackText(this.#cargo.worker).then((code) => new Thinker(code));
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const thinker = await this.#thinkers[thread];
    const { word, error } = await thinker.think(edition, line.past, { ...budget, seed });
    if (word === undefined) return { move: null, error };
    const move = rules.moves(position).find((each) => each.word === word);
    if (move) return { move: move.text, cells: line.cells(position, move) };
    return thread === "bot" ? {} : { error: "The rules fail in a game that the search tried." };
  }

  /** What `rulerun replay` reads. */
  record({ edition, line }, { seed, moves }) {
    const record = { ...edition.record, seed: Number(seed), result: line.result(), moves };
    return { record: `${JSON.stringify(record, null, 2)}\n` };
  }
}
