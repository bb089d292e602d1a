// Plays by the kernels. A position is an array of words, as engine/native/abi.py has it.
import { fromHex } from "./cargo.js";
import { assemble } from "./machine.js";

const [NONE, ITSELF] = [-1, -2]; // as in table/objections.py
const [UNUSED, DEAD_END] = [0, 2];
const MEMBERS = { cells: "cell", cards: "card" }; // of each sort of set
const STAGE_MASK = 0xffffffn;

/** The rules have gone wrong, or past a limit. */
export class Fault extends Error {}

export class Rules {
  #edition;
  #machine;
  #notes;
  #listed = new WeakMap();

  static async of(edition) {
    const { room, row, notes } = edition.sizes;
    const rules = new Rules();
    rules.start = new BigInt64Array(fromHex(edition.start).buffer);
    const [position, names] = [rules.start.length, ["object", "arrange"]];
    const sizes = { position, words: room, weights: room, rows: room * row, values: row };
    rules.#edition = edition;
    rules.#machine = await assemble(
      edition,
      names.filter((name) => edition.bound[name]),
      sizes,
    );
    const { kernels, values } = rules.#machine;
    rules.#notes = new BigInt64Array(values.buffer, Number(kernels.notes()), notes);
    rules.arrange = rules.#machine.arrange;
    return rules;
  }

  /** Undefined once the game is over. */
  stage(position) {
    return this.#edition.stages[Number(position[0] & STAGE_MASK) - 1];
  }

  /** What players call a number or a set. */
  name(sort, value) {
    const { names } = this.#edition;
    if (sort === "number") return String(value);
    if (sort in names) return names[sort][value] ?? names[sort][NONE];
    const members = names[MEMBERS[sort]];
    const bits = Object.keys(members).filter((bit) => bit >= 0 && (value >> BigInt(bit)) & 1n);
    return bits.map((bit) => members[bit]).join(" ") || members[NONE];
  }

  /** The legal moves in order: each one's `text`, `action`, `values`, `weight` and kernel's `word`. */
  moves(position) {
    if (this.#listed.has(position)) return this.#listed.get(position);
    const { kernels, words, weights, rows } = this.#machine;
    const [{ sizes, phrases }, at] = [this.#edition, this.#put(position)];
    const count = Number(kernels.choices(at, rows.byteOffset, BigInt(sizes.room)));
    if (count < 0) throw new Fault(phrases.moves);
    kernels.moves(at, words.byteOffset, weights.byteOffset, BigInt(sizes.room));
    const moves = Array.from({ length: count }, (_, index) => {
      const row = rows.subarray(index * sizes.row, (index + 1) * sizes.row);
      const [weight, action, ...rest] = Array.from(row, Number);
      const { name, sorts } = this.stage(position).actions[action].view;
      const values = rest.slice(0, sorts.length);
      const text = [name, ...values.map((value, n) => this.name(sorts[n], value))].join(" ");
      return { text, action, values, weight, word: words[index] };
    });
    this.#listed = new WeakMap([[position, moves]]); // a long game has too many to keep
    return moves;
  }

  /** The position after a legal move, and the first stage on the way that had no move, if any. */
  after(position, move) {
    const [{ kernels }, notes, at] = [this.#machine, this.#notes, this.#put(position)];
    if (kernels.apply(at, move.word, at) < 0) throw new Fault(this.#failure());
    return { position: this.#machine.position.slice(), stuck: this.#edition.stages[notes[1]] };
  }

  #failure() {
    const [{ faults, phrases, sizes }, notes] = [this.#edition, this.#notes];
    if (notes[0] < 0) return phrases.steps;
    const { words, sorts } = faults[notes[0]];
    const detail = (index) => {
      const held = notes.subarray(2 + index * sizes.set, 2 + (index + 1) * sizes.set);
      const set = held.reduceRight((high, word) => (high << 64n) | BigInt.asUintN(64, word), 0n);
      return this.name(sorts[index], sorts[index] in MEMBERS ? set : held[0]);
    };
    return words.map((word, index) => (index % 2 ? detail(Number(word)) : word)).join("");
  }

  /** The bit of the cell that each choice of a move stands for, or -1. */
  cells(position, { action, values }) {
    const machine = this.#machine;
    return this.stage(position).actions[action].pointers.map((pointer, index) => {
      if (pointer < 0) return pointer === ITSELF ? values[index] : NONE;
      machine.values.set(values.map(BigInt));
      const at = this.#put(position);
      return Number(machine.kernels.probe(at, BigInt(pointer), machine.values.byteOffset));
    });
  }

  /** The reason against a move that is written in full, if its words name one. */
  refusal(position, [name, ...words]) {
    const [{ names, reasons }, machine] = [this.#edition, this.#machine];
    const action = this.stage(position).actions.find(
      ({ view }) => view.name.toLowerCase() === name,
    );
    if (action?.view.sorts.length !== words.length) return null;
    const values = action.view.sorts.map((sort, index) =>
      Object.keys(names[sort] ?? {}).find(
        (n) => n >= 0 && names[sort][n].toLowerCase() === words[index],
      ),
    );
    if (values.includes(undefined)) return null;
    const broken = action.guards.find(([, probe]) => {
      machine.values.set(values.map(BigInt));
      return !machine.kernels.probe(this.#put(position), BigInt(probe), machine.values.byteOffset);
    });
    return broken ? reasons[broken[0]] : null;
  }

  /** Why the last of the `clicked` bits is refused. `following` marks the moves that begin with
   * the clicks before it, and `seen` is the mover's view. */
  objection(position, seen, following, clicked) {
    const [{ phrases, reasons, deadEnds, sizes }, { object }] = [this.#edition, this.#machine];
    const [{ chance, first, actions }, moves] = [this.stage(position), this.moves(position)];
    if (chance) return phrases.chance;
    const [, asked] = object.fields;
    moves.forEach((move, index) => {
      const coming = this.cells(seen, move)[clicked.length - 1] ?? NONE;
      const cell = this.#edition.names.cell[coming] ? coming : NONE;
      const row = [first + move.action, following[index], cell, ...move.values];
      asked.moves.set(row.map(BigInt), index * sizes.question);
    });
    asked.position.set(seen);
    asked.clicked.set(clicked.map(BigInt));
    object(first, first + actions.length, moves.length, clicked.length);
    const [finding, action, guard] = Array.from(asked.found, Number);
    if (finding === UNUSED) return phrases.unused;
    return [finding === DEAD_END && deadEnds[action], reasons[guard]].filter(Boolean).join(": ");
  }

  #put(position) {
    this.#machine.position.set(position);
    return this.#machine.position.byteOffset;
  }
}
