// What bench_page.py runs in the browser: random games, with the page's own loader.
import { fromHex, unpackEdition } from "../interpreter/rulerun/export/page/cargo.js";
import { assemble } from "../interpreter/rulerun/export/page/machine.js";

/** Defines `play`, which gives the number of moves in so many games. */
globalThis.prepare = async (cargo) => {
  const edition = await unpackEdition(cargo, cargo.editions[0]);
  const start = new BigInt64Array(fromHex(edition.start).buffer);
  const { kernels, at, rng } = await assemble(edition, [], { at: start.length, rng: 1 });
  const [limit, position, state] = [BigInt(edition.moveLimit), at.byteOffset, rng.byteOffset];
  globalThis.play = (games) => {
    let moves = 0;
    for (let game = 0; game < games; game++) {
      at.set(start);
      moves += Number(kernels.playout(position, state, limit));
    }
    return moves;
  };
};
