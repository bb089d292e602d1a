// A bot's thread. The first message has the edition.
import { searcher } from "./search.js";

let search = null;

onmessage = async ({ data: { edition, past, budget } }) => {
  try {
    search ??= await searcher(edition);
    postMessage({ word: search(past, budget) });
  } catch (error) {
    postMessage({ error: `The bot could not run: ${error.message}` });
  }
};
