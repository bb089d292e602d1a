// What bench_page.py runs in the browser: random games, with the page's own loader.
import { fromBase64, unpackEdition } from "../interpreter/rulerun/export/page/cargo.js";
import { assemble } from "../interpreter/rulerun/export/page/machine.js";

/** Defines `play`, which gives the number of moves in so many games. */
globalThis.prepare = async ([cargo, module, fields]) => {
  const edition = await unpackEdition(cargo, cargo.editions[0]);
  [edition.modules.play, edition.bound.play] = [fromBase64(module), fields];
  const { play } = await assemble(edition, ["play"]);
  globalThis.play = (games) => {
    play(games, edition.moveLimit);
    return Number(play.fields[0].moves[0]);
  };
};
