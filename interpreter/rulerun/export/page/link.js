// A game as the end of a web address. It never reaches a server, as it follows the `#`.
import { fromBase64, through } from "./cargo.js";

const MARK = "#game=";
const ASK_AGAIN = "Ask for it again, and copy all of it.";

/** A link that cannot be opened, with why. */
export class BadLink extends Error {}

export const hasGame = (address) => address.includes(MARK);

/** `game` has the fingerprint of its `rules`, and its `seed`, `seats` and `moves`. */
export async function writeLink(address, game) {
  const bytes = await through(new CompressionStream("gzip"), JSON.stringify(game));
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const safe = text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return address.split("#")[0] + MARK + safe;
}

/** The game, if it has the form of one. Its compression has a checksum, which shows damage. */
export async function readLink(address, longest) {
  if (!hasGame(address)) throw new BadLink(`This link holds no game. ${ASK_AGAIN}`);
  const text = address.split(MARK)[1].replaceAll("-", "+").replaceAll("_", "/");
  let game;
  try {
    const bytes = await through(new DecompressionStream("gzip"), fromBase64(text), longest);
    game = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    if (error instanceof RangeError) {
      throw new BadLink(`This link holds more than the ${longest} bytes that a page opens.`);
    }
  }
  const areTexts = (list) => Array.isArray(list) && list.every((each) => typeof each === "string");
  const { rules, name, seed, seats, moves } = game ?? {};
  if (![[rules, name, seed], seats, moves].every(areTexts) || !/^\d{1,16}$/.test(seed)) {
    throw new BadLink(`This link is damaged or cut short. ${ASK_AGAIN}`);
  }
  return game;
}
