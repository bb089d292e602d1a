// Sending a game to someone, as a link or as a record, and opening a link.
import { $, download } from "../../table/page/dom.js";
import { FRIEND, PERSON } from "../../table/page/sitting.js";
import { BadLink, hasGame, readLink, writeLink } from "./link.js";

export function wireSharing(cargo, host, match) {
  const seats = () => match.view.game.players.map((_, seat) => match.sitter(seat));

  $("share").onclick = async () => {
    const { fingerprint: rules, name } = match.view.game;
    const game = { rules, name, seed: match.here.seed, seats: seats(), moves: match.moves };
    $("link").value = cargo.secrets ? "" : await writeLink(location.href, game);
    $("on-disk").hidden = location.protocol !== "file:";
    $("send").hidden = !navigator.share || location.protocol === "file:";
    $("copied").textContent = $("refusal").textContent = $("pasted").value = "";
    $("sharing").showModal();
  };
  $("send").onclick = () => navigator.share({ url: $("link").value }).catch(() => {});
  $("copy").onclick = async () => {
    $("link").select();
    try {
      await navigator.clipboard.writeText($("link").value);
      $("copied").textContent = "Copied.";
    } catch {
      $("copied").textContent = "The link is selected: copy it by hand.";
    }
  };
  $("save-record").onclick = async () => {
    const { record } = await match.call("record", { ...match.here, moves: match.moves });
    download(`${match.view.game.name}.json`, record, "application/json");
  };
  $("open-link").onsubmit = async (event) => {
    event.preventDefault();
    const refusal = await open($("pasted").value.trim());
    if (refusal) $("refusal").textContent = refusal;
    else $("sharing").close();
  };

  /** Says why, if the link is refused. The game on the table then stays. */
  async function open(address) {
    if (cargo.secrets) return "This game has secrets, which a link would show.";
    try {
      await load(await readLink(address, cargo.longestLink));
      return null;
    } catch (error) {
      if (error instanceof BadLink) return error.message;
      throw error;
    }
  }

  async function load({ rules, name, seed, seats: sent, moves }) {
    const { settings } = cargo.editions.find((each) => each.fingerprint === rules) ?? {};
    if (!settings) {
      const other =
        name === match.view.game.name ? "another version or setting" : name.slice(0, 60);
      const advice = "Both players need the same page.";
      throw new BadLink(`This link was made for other rules (${other}). ${advice}`);
    }
    const { stop, position } = await host.call("view", { settings, moves, shown: Infinity });
    if (stop) throw new BadLink(`This link is not a game by these rules: ${stop}.`);
    // The sender's friend is the person here, and the sender is now the friend.
    const own = sent[position?.seat] === FRIEND ? position.seat : sent.indexOf(FRIEND);
    const sitterOf = (seat) => {
      if (seat === own || !Object.hasOwn(match.sitters, sent[seat])) return PERSON;
      return own >= 0 && sent[seat] === PERSON ? FRIEND : sent[seat];
    };
    await match.load({ settings, seed, line: moves }, "a link was opened");
    await match.seat(sitterOf);
    await match.resume();
  }

  /** The address loses its game, or a reload would go back to it. */
  async function openAddress() {
    const address = location.href;
    if (!hasGame(address)) return;
    history.replaceState(null, "", address.split("#")[0]);
    const refusal = await open(address);
    if (!refusal) return;
    $("trouble").querySelector("p").textContent = refusal;
    $("trouble").showModal();
  }
  addEventListener("hashchange", openAddress);
  return openAddress();
}
