// Calls the tree search (search/portable.py) a slice at a time.
import { assemble } from "./machine.js";

const GO_ON = -1;
const SLICE = 20; // milliseconds

/** Fills in the `Past` of search/secret/portable.py. */
function recount(past, positions, moves) {
  const first = moves.length < past.moves.length ? 0 : moves.length;
  positions.slice(first).forEach((words, at) => past.positions.set(words, at * words.length));
  past.moves.set(moves.slice(first));
  past.length[0] = BigInt(moves.length - first);
}

/** Gives a function from `line.past` and a budget to the word of the best move. That is null if a
 * fault in the rules cuts the search short before it has any. */
export async function searcher(edition) {
  const { think } = await assemble(edition, ["think"]);
  const [, , work, , verdict] = think.fields;
  return ({ positions, moves }, { seed, simulations, milliseconds }) => {
    if (work.root) work.root.set(positions.at(-1));
    else recount(work, positions, moves);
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
