// Joins the table to this page's host, and keeps the game in the browser.
import { $, html, refill, spaced } from "../../table/page/dom.js";
import { wireHistory } from "../../table/page/history.js";
import { drawKey } from "../../table/page/key.js";
import { Match } from "../../table/page/match.js";
import { drawSeats } from "../../table/page/seats.js";
import { FRIEND, PERSON, Sitting } from "../../table/page/sitting.js";
import { recall, remember } from "../../table/page/storage.js";
import { Table } from "../../table/page/table.js";
import { Host } from "./host.js";
import { wireSharing } from "./sharing.js";

const SITTERS = {
  [PERSON]: "Person",
  easy: "Easy bot",
  medium: "Medium bot",
  hard: "Hard bot",
};
const MOST_TABS = 4; // whose games are kept

/** Only sittings are kept: each holds the one game that it last set aside. */
function storeFor(key) {
  const entries = () => [recall("localStorage", key) ?? []].flat();
  return {
    entries: entries(),
    keep(entry) {
      if (entry.kind !== "sitting") return;
      const others = entries().filter(({ id }) => id !== entry.id);
      remember("localStorage", key, [entry, ...others].slice(0, MOST_TABS));
    },
  };
}

/** A menu for each setting that the author offers. */
function drawSettings({ editions }, host, match) {
  const { choices } = host.offered(match.view.settings);
  if ($("settings").dataset.drawn === JSON.stringify(choices)) return;
  $("settings").dataset.drawn = JSON.stringify(choices);
  const fields = choices.map(([name, chosen], index) => {
    const values = [...new Set(editions.map((edition) => edition.choices[index][1]))];
    const menu = html(
      "select",
      { "data-key": name, "aria-label": spaced(name) },
      values.map((value) => html("option", { value }, spaced(value))),
    );
    menu.value = chosen;
    menu.onchange = () => {
      const wanted = JSON.stringify(choices.with(index, [name, menu.value]));
      match.configure(editions.find((each) => JSON.stringify(each.choices) === wanted).settings);
    };
    const title = match.view.game.options.find((option) => option.name === name)?.about;
    return html("label", { title }, spaced(name), menu);
  });
  refill($("settings"), fields);
}

async function open() {
  const cargo = JSON.parse($("cargo").textContent);
  const [host, [{ fingerprint, settings }]] = [new Host(cargo), cargo.editions];
  const store = storeFor(`rulerun game ${fingerprint}`);
  const sitting = new Sitting(store, { settings, seed: null });
  const sitters = cargo.secrets ? SITTERS : { ...SITTERS, [FRIEND]: "Friend, by link" };
  const match = new Match(sitting, host.call, sitters, "medium");
  new Table(match);
  match.addEventListener("change", () => {
    drawSeats(match);
    host.open(match.here).then(({ edition: { facts, out } }) => {
      const isTold = out.length > 0 || facts.some(({ owner }) => owner !== null);
      $("seats").classList.toggle("told", isTold);
    });
    drawKey(match.view);
    drawSettings(cargo, host, match);
  });
  wireHistory(sitting, match);
  $("rules").onclick = async () => {
    const { edition } = await host.open(match.here);
    $("book").querySelector("iframe").srcdoc = edition.rulebook;
    $("book").showModal();
  };
  const { error } = await match.setRules(fingerprint);
  if (error) throw new Error(error);
  document.body.classList.remove("waiting");
  await wireSharing(cargo, host, match);
}

open().catch((error) => {
  $("needs").textContent += ` (${error.message})`;
  document.body.classList.add("failed");
  reportError(error);
});
