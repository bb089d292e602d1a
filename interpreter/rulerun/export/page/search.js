// Calls the tree search (search/portable.py) a slice at a time.
import { assemble } from "./machine.js";

const GO_ON = -1;
const SLICE = 20; // milliseconds

/** Gives a function from a position and a budget to the word of the best move. That is null if a
 * fault in the rules cuts the search short before it has any. */
export async function searcher(edition) {
  const { think } = await assemble(edition, ["think"]);
  const [, , work, , verdict] = think.fields;
  return (position, { seed, simulations, milliseconds }) => {
    work.root.set(position);
    const deadline = performance.now() + milliseconds;
    let [effort, start, word] = [200, seed, null];
    do {
      const before = performance.now();
      if (think(start, simulations, effort)) break;
      [start, word] = [GO_ON, verdict.move[0]];
      if (performance.now() - before < SLICE / 2) effort *= 2;
    } while (!verdict.is_final[0] && performance.now() < deadline);
    return word;
  };
}
