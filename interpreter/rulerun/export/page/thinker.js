// Has a worker search, so that the page goes on answering.

export class Thinker {
  #script;
  #worker = null;
  #edition = null;
  #abandon = null;

  constructor(script) {
    this.#script = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  }

  /** The answer has a `word` or an `error`. It has neither if a later search ends this. */
  think(edition, past, budget) {
    const { modules, bound, called } = edition;
    const isNew = this.#abandon || edition !== this.#edition;
    if (isNew) {
      this.#abandon?.();
      this.#worker?.terminate();
      [this.#worker, this.#edition] = [new Worker(this.#script), edition];
    }
    this.#worker.postMessage({ edition: isNew && { modules, bound, called }, past, budget });
    return new Promise((resolve) => {
      this.#abandon = () => resolve({});
      this.#worker.onerror = () => resolve({ error: "The bot could not run in this browser." });
      this.#worker.onmessage = ({ data }) => {
        if (!data.error) this.#abandon = null;
        resolve(data);
      };
    });
  }
}
