// Keeps three texts in step: the editor's, the file's on disk, and the browser's unsaved draft.
import { call } from "./api.js";
import { $ } from "./dom.js";
import { isNotified, notify, withdraw } from "./notice.js";
import { recall, remember } from "./storage.js";

const LOOK_EVERY = 600; // milliseconds

const draftKey = (disk) => `rulerun draft ${disk.path}`;

/** The text to open with: what was left unsaved, or else the file's. */
export const openingText = (disk) => recall("localStorage", draftKey(disk))?.text ?? disk.text;

export class OpenFile {
  #editor;
  #disk;
  #base; // the version that the editor's text was made from
  #onParents;
  #saves = 0;
  #isSaving = false;
  #isDraftSafe = true;

  constructor(disk, editor, onParents) {
    this.#editor = editor;
    this.#disk = disk;
    this.#onParents = onParents;
    this.#base = (recall("localStorage", draftKey(disk)) ?? disk).version;
    addEventListener("beforeunload", (event) => this.#isDraftSafe || event.preventDefault());
    this.#reconcile(false);
    this.#watch();
  }

  get #isEdited() {
    return this.#editor.text !== this.#disk.text;
  }

  edited() {
    const draft = this.#isEdited ? { text: this.#editor.text, version: this.#base } : null;
    this.#isDraftSafe = remember("localStorage", draftKey(this.#disk), draft) || !draft;
    const exists = this.#disk.version !== null;
    const state = exists ? "Saved" : "New file";
    $("file-state").textContent = this.#isEdited ? "Unsaved changes" : state;
    $("save").disabled = exists && !this.#isEdited;
    $("save").classList.toggle("main", this.#isEdited);
    document.title = `${this.#isEdited ? "• " : ""}${this.#disk.name} – rulerun`;
  }

  async save() {
    if (this.#isSaving) return;
    const text = this.#editor.text;
    this.#isSaving = true;
    const answer = await call("save", { text, version: this.#base });
    this.#isSaving = false;
    this.#saves += 1;
    if (answer.status === 409) {
      await this.#look();
      this.#askAboutConflict("Not saved: ");
    } else if (answer.error) {
      notify("save", `Not saved. ${answer.error}`);
    } else {
      this.#base = answer.version;
      this.#disk = { ...this.#disk, text, version: answer.version };
      for (const settled of ["save", "conflict", "pin"]) withdraw(settled);
      this.edited();
    }
  }

  async #watch() {
    await this.#look();
    setTimeout(() => this.#watch(), LOOK_EVERY);
  }

  async #look() {
    const saves = this.#saves;
    const disk = await call("file");
    if (this.#isSaving || saves !== this.#saves) return; // it may have seen the file before that
    if (disk.error) {
      if (!isNotified("disk")) notify("disk", disk.error, {});
      return;
    }
    withdraw("disk");
    const [before, wasClean] = [this.#disk, !this.#isEdited];
    this.#disk = disk;
    if (disk.version !== before.version) this.#reconcile(wasClean);
    if (disk.parents !== before.parents) this.#onParents();
  }

  #reconcile(wasClean) {
    if (wasClean || !this.#isEdited) this.#takeDisk();
    else if (this.#disk.version && this.#base !== this.#disk.version) this.#askAboutConflict("");
    this.edited();
  }

  #takeDisk() {
    this.#base = this.#disk.version;
    withdraw("conflict");
    this.#editor.replace(this.#disk.text);
    this.edited();
  }

  #askAboutConflict(lead) {
    const { name, version } = this.#disk;
    notify("conflict", `${lead}${name} changed on disk while you were editing it.`, {
      "Load the file": () => this.#takeDisk(),
      "Overwrite it with mine": () => {
        this.#base = version;
        this.save();
      },
    });
  }
}
