// Where sittings, and what they set aside, are kept: on the server's disk. Until the server has an
// entry it waits in the browser's storage, so nothing is lost while the studio is stopped.
import { newId } from "../../table/page/sitting.js";
import { keysFrom, recall, remember } from "../../table/page/storage.js";
import { call } from "./api.js";
import { isNotified, notify, withdraw } from "./notice.js";

const SEND_AFTER = 400; // milliseconds
const OLD_DRAFT = "rulerun draft ";

/** An entry has an `id`, a `kind` and a `time`. Fires `change` when there are others to list. */
export class Store extends EventTarget {
  #path;
  #prefix;
  #entries = new Map();
  #unsent = new Map();
  #isBackedUp = true;
  #timer = null;

  constructor(path) {
    super();
    [this.#path, this.#prefix] = [path, `rulerun unsent ${path}\n`];
    addEventListener("beforeunload", (event) => {
      if (this.#unsent.size && !this.#isBackedUp) event.preventDefault();
    });
  }

  /** The latest first. */
  get entries() {
    return [...this.#entries.values()].sort((one, other) => other.time - one.time);
  }

  /** Reads what this tab and all the others have kept. */
  async refresh() {
    this.#takeOldDrafts();
    // These are read first, since another tab may send them and clear them at any moment.
    const waiting = keysFrom("localStorage", this.#prefix).map((key) =>
      recall("localStorage", key),
    );
    const { entries = [] } = await call("kept");
    for (const entry of waiting.filter(Boolean)) {
      if (!this.#unsent.has(entry.id)) this.#unsent.set(entry.id, entry);
    }
    for (const entry of [...entries, ...this.#unsent.values()]) {
      if (!(this.#entries.get(entry.id)?.time >= entry.time)) this.#entries.set(entry.id, entry);
    }
    this.dispatchEvent(new Event("change"));
    this.send();
  }

  keep(fields) {
    const earlier = this.#entries.get(fields.id);
    const entry = { ...fields, time: Math.max(Date.now(), (earlier?.time ?? 0) + 1) };
    this.#entries.set(entry.id, entry);
    this.#unsent.set(entry.id, entry);
    this.#isBackedUp = remember("localStorage", this.#prefix + entry.id, entry);
    this.#timer ??= setTimeout(() => this.send(), SEND_AFTER);
    if (!earlier) this.dispatchEvent(new Event("change"));
  }

  async send() {
    clearTimeout(this.#timer);
    this.#timer = null;
    let failure = null;
    for (const entry of [...this.#unsent.values()]) {
      const { error, isOffline } = await call("keep", { entry });
      if (isOffline) return;
      failure ??= error;
      if (error) continue;
      const key = this.#prefix + entry.id;
      if (this.#unsent.get(entry.id) === entry) this.#unsent.delete(entry.id);
      if (recall("localStorage", key)?.time === entry.time) remember("localStorage", key, null);
    }
    if (!failure) return withdraw("store");
    const warning = `Only this browser is keeping your game and unsaved text. ${failure}`;
    if (!isNotified("store", warning)) notify("store", warning, {});
  }

  /** Release 0.1.0 kept one draft for each path, and numbered its copies of a shipped game. */
  #takeOldDrafts() {
    const stem = OLD_DRAFT + this.#path.replace(/\.game$/, "");
    for (const key of keysFrom("localStorage", stem)) {
      const { text, version = null } = recall("localStorage", key) ?? {};
      const isOwn = key === OLD_DRAFT + this.#path;
      const isOfUnmadeCopy = version === null && /^-\d+\.game$/.test(key.slice(stem.length));
      if (typeof text !== "string" || !(isOwn || isOfUnmadeCopy)) continue;
      const kind = isOwn ? "sitting" : "text";
      this.keep({
        id: newId(),
        kind,
        why: "an earlier release left it unsaved",
        draft: { text, base: version },
      });
      if (this.#isBackedUp) remember("localStorage", key, null);
    }
  }
}
