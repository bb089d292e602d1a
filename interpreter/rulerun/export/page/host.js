// Answers the table's calls, as the studio's server does, from what the page carries.
import { following } from "../../table/page/offers.js";
import { unpackEdition, unpackText } from "./cargo.js";
import { randomMove } from "./chance.js";
import { Line } from "./line.js";
import { Fault, Rules } from "./rules.js";
import { supposed, viewOf } from "./secrets.js";
import { Thinker } from "./thinker.js";

const BUDGETS = {
  easy: { simulations: 60, milliseconds: 200 },
  medium: { simulations: 3_000, milliseconds: 700 },
  hard: { simulations: 1e9, milliseconds: 2_500 },
  hint: { simulations: 100_000, milliseconds: 1_000 },
};

const named = ({ players, first, options }) =>
  JSON.stringify([players, first, Object.entries(options).sort()]);

const MOVERS_OWN = ["click", "read", "hint"]; // calls whose answers tell what the mover sees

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
      const viewer = game.edition.secrets.length ? (fields.viewer ?? null) : "all";
      if (name === "view") return this.#view(game, fields.shown, viewer, stop);
      if (stop || (game.line.isOver && name !== "record")) {
        return { error: stop ?? "The game is over." };
      }
      if (MOVERS_OWN.includes(name) && !game.line.isToChoose(viewer)) {
        return { error: "This move is not yours to choose." };
      }
      return await this[name](game, { ...fields, viewer });
    } catch (error) {
      if (error instanceof Fault) return { error: error.message };
      throw error;
    }
  };

  #view({ edition: { settings, game }, line }, wanted, viewer, stop) {
    const history = line.history(viewer);
    const shown = Math.min(wanted, history.length);
    const position = line.describe(shown, viewer);
    return { settings, game, history, shown, position, stop, problems: [] };
  }

  click({ edition, rules, line }, { moves, picked, cell, viewer }) {
    const bitOf = (name) => edition.cells.find(({ view }) => view.name === name)?.bit ?? -1;
    const isFollowing = following(line.describe(moves.length, viewer), picked);
    const seen = viewOf(edition, line.position, viewer).position;
    const clicked = [...picked, cell].map(bitOf);
    return { reason: rules.objection(line.position, seen, isFollowing, clicked) };
  }

  read({ edition, rules, line }, { move, viewer }) {
    const { chance } = rules.stage(line.position);
    const words = move.toLowerCase().split(/\s+/).join(" ");
    const fits = ({ text }) =>
      [text, text.replace(/^\S+ /, "")].some((t) => t.toLowerCase() === words);
    const legal = rules.moves(line.position);
    const found = chance ? [] : legal.filter(fits);
    if (found.length === 1) return { move: found[0].text };
    if (chance) return { reason: "The next move is up to chance." };
    const seen = supposed(edition, viewOf(edition, line.position, viewer));
    const why = rules.refusal(seen, words.split(" "));
    if (why) return { reason: `\`${move}\` is not allowed: ${why}` };
    return {
      reason: `That is not one of the moves here, such as \`${(found[0] ?? legal[0]).text}\`.`,
    };
  }

  async bot(game, { seed, moves, bot }) {
    const { rules, line } = game;
    if (line.isDealing) return deal(game, seed, moves);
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

/** Its first card's move, and the `rest`. */
function deal({ rules, line }, seed, before) {
  const moves = [...before];
  do moves.push(randomMove(rules.moves(line.position), seed, moves.length).text);
  while (!line.follow(moves) && line.isDealing);
  const [move, ...rest] = moves.slice(before.length);
  return { move, rest };
}
