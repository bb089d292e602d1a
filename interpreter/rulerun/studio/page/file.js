// Keeps the editor's text and the file on disk in step.
import { sleep } from "../../table/page/answers.js";
import { $, download } from "../../table/page/dom.js";
import { call } from "./api.js";
import { isNotified, notify, withdraw } from "./notice.js";

const LOOK_EVERY = 600; // milliseconds

/** Fires `change` when the text or the file does, `parents` when a file that it extends does, and
 * `online` when the server is back. */
export class OpenFile extends EventTarget {
  disk;
  #sitting;
  #editor;
  #saves = 0;
  #isSaving = false;
  #isOffline = false;

  constructor(disk, sitting, editor) {
    super();
    [this.disk, this.#sitting, this.#editor] = [disk, sitting, editor];
    editor.addEventListener("edit", ({ detail: lost }) => {
      if (lost && lost !== this.disk.text) sitting.setTextAside(lost, "it was replaced or cut");
      this.#record();
    });
    this.#reconcile();
    this.#watch();
  }

  /** The version that the editor's text was made from. */
  get #base() {
    return this.#sitting.draft ? this.#sitting.draft.base : this.disk.version;
  }

  async save(version = this.#base) {
    if (this.#isSaving) return;
    const [{ text }, before] = [this.#editor, this.disk];
    if (before.version && before.text !== text) {
      this.#sitting.setTextAside(before.text, "it was saved over");
    }
    this.#isSaving = true;
    const answer = await call("save", { text, version });
    this.#isSaving = false;
    this.#saves += 1;
    if (answer.status === 409) {
      if (await this.#look()) this.#askAboutConflict("Not saved: ");
    } else if (answer.error) {
      notify("save", `Not saved. ${answer.error}`, {
        "Download the text": () => download(before.name, this.#editor.text, "text/plain"),
        Dismiss: () => {},
      });
    } else {
      this.disk = { ...before, text, version: answer.version, guessed: false };
      for (const settled of ["save", "conflict", "encoding", "pin"]) withdraw(settled);
      this.#record(answer.version);
    }
  }

  #record(base = this.#base) {
    const [{ text }, { name, version, guessed }] = [this.#editor, this.disk];
    const isEdited = text !== this.disk.text;
    this.#sitting.change({ draft: isEdited ? { text, base } : null });
    const state = version === null ? "New file" : guessed ? "Not in UTF-8" : "Saved";
    $("file-state").textContent = isEdited ? "Unsaved changes" : state;
    $("save").disabled = !isEdited && state === "Saved";
    $("save").classList.toggle("main", isEdited);
    document.title = `${isEdited ? "• " : ""}${name} – rulerun`;
    this.dispatchEvent(new Event("change"));
  }

  async #watch() {
    for (;;) {
      await this.#look();
      await sleep(LOOK_EVERY);
    }
  }

  /** Says whether the file could be read. */
  async #look() {
    const saves = this.#saves;
    const disk = await call("file");
    if (this.#isSaving || saves !== this.#saves) return false; // it may be the file before that
    const wasOffline = this.#isOffline;
    this.#isOffline = Boolean(disk.isOffline);
    if (wasOffline && !disk.isOffline) this.dispatchEvent(new Event("online"));
    if (disk.error) {
      if (!isNotified("disk", disk.error)) notify("disk", disk.error, {});
      return false;
    }
    withdraw("disk");
    const before = this.disk;
    this.disk = disk;
    if (disk.version !== before.version) this.#reconcile();
    if (disk.parents !== before.parents) this.dispatchEvent(new Event("parents"));
    return true;
  }

  #reconcile() {
    const { draft } = this.#sitting;
    if (!draft || draft.text === this.disk.text) return this.#takeDisk();
    if (this.disk.version && draft.base !== this.disk.version) this.#askAboutConflict("");
    return this.#record();
  }

  #takeDisk() {
    const { name, text, guessed } = this.disk;
    for (const settled of ["conflict", "encoding"]) withdraw(settled);
    this.#editor.replace(text);
    this.#record();
    if (!guessed) return;
    const advice = "Check its accented letters and save it, or the other commands will refuse it.";
    notify("encoding", `${name} is not in UTF-8. ${advice}`);
  }

  #askAboutConflict(lead) {
    const { name, version } = this.disk;
    notify("conflict", `${lead}${name} changed on disk while you were editing it.`, {
      "Load the file": () => this.#takeDisk(),
      "Overwrite it with mine": () => this.save(version),
    });
  }
}
