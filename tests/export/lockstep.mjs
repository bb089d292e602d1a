// Runs a page's own modules on the jobs of lockstep.py: one line of JSON in, and one out.
import { createInterface } from "node:readline";

const load = (name) => import(`${process.argv[2]}/${name}.js`);
const { Host } = await load("export/page/host");
const { randomMove } = await load("export/page/chance");
const { assemble } = await load("export/page/machine");
const { searcher } = await load("export/page/search");
const { choices } = await load("table/page/offers");

const hex = (words) =>
  Buffer.from(words.buffer, words.byteOffset, words.byteLength).toString("hex");

let host;
const settings = { options: {} }; // any will do where there is one edition

const JOBS = {
  open({ cargo }) {
    host = new Host(cargo);
  },
  call: ({ name, ...fields }) => host.call(name, { settings, ...fields }),
  /** Each position of a game with its moves, and the move that the seed gives there. */
  async walk({ moves, seed }) {
    const { rules } = await host.open({ settings });
    let position = rules.start;
    return [...moves, null].map((text, made) => {
      const legal = rules.stage(position) ? rules.moves(position) : [];
      const drawn = rules.stage(position)?.chance ? randomMove(legal, seed, made).text : null;
      const seen = [hex(position), legal.map((move) => [move.text, move.weight]), drawn];
      if (text)
        ({ position } = rules.after(
          position,
          legal.find((move) => move.text === text),
        ));
      return seen;
    });
  },
  choices: ({ view, picked }) => choices(view, picked),
  /** The last position of one game from each state of the generator, and how long they took. */
  async playouts({ states, limit, repeats }) {
    const { edition, rules } = await host.open({ settings });
    const { kernels, at, rng } = await assemble(edition, [], { at: rules.start.length, rng: 1 });
    const [most, before] = [BigInt(limit), process.cpuUsage().user];
    const ends = states.map((state) => {
      let made = 0n;
      rng[0] = BigInt(state);
      for (let game = 0; game < repeats; game++) {
        at.set(rules.start);
        made += kernels.playout(at.byteOffset, rng.byteOffset, most);
      }
      return [made < 0 ? null : hex(at), Number(made)];
    });
    return { ends, seconds: (process.cpuUsage().user - before) / 1e6 };
  },
  async search({ moves, simulations }) {
    const { edition, rules, line } = await host.open({ settings });
    line.follow(moves);
    const budget = { seed: 0, simulations, milliseconds: Infinity };
    const word = (await searcher(edition))(line.past, budget);
    return rules.moves(line.position).find((move) => move.word === word).text;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { job, ...fields } = JSON.parse(line);
  console.log(JSON.stringify((await JOBS[job](fields)) ?? null));
}
