// What bench_page.py runs in the browser: random games, with the page's own loader.
import { fromHex, unpackEdition } from "../interpreter/rulerun/export/page/cargo.js";
import { assemble } from "../interpreter/rulerun/export/page/machine.js";

/** The most moves a second in any of some rounds. */
globalThis.playAtRandom = async (cargo, games, rounds) => {
  const edition = await unpackEdition(cargo, cargo.editions[0]);
  const start = new BigInt64Array(fromHex(edition.start).buffer);
  const { kernels, at, rng } = await assemble(edition, [], { at: start.length, rng: 1 });
  const [limit, position, state] = [BigInt(edition.moveLimit), at.byteOffset, rng.byteOffset];
  let best = 0;
  for (let round = 0; round < rounds; round++) {
    await new Promise((resolve) => setTimeout(resolve, 10)); // lets the optimised code take over
    let moves = 0;
    const before = performance.now();
    for (let game = 0; game < games; game++) {
      at.set(start);
      moves += Number(kernels.playout(position, state, limit));
    }
    best = Math.max(best, (1000 * moves) / (performance.now() - before));
  }
  return best;
};
