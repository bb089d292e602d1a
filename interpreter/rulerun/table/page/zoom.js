// Fits the board's picture to its frame, or enlarges it there to be scrolled.
import { $ } from "./dom.js";

const STEP = 1.6;
const LARGEST = 1.5; // pixels to a unit of the picture, whose cells are 100 units wide

export class Zoom {
  #factor = 1;
  #drawing = null;

  constructor() {
    $("zoom-in").onclick = () => this.#change(this.#factor * STEP);
    $("zoom-out").onclick = () => this.#change(Math.max(1, this.#factor / STEP));
    new ResizeObserver(() => this.#drawing && !$("board").hidden && this.#fit()).observe($("board"));
  }

  show(drawing, hasCells) {
    const { scrollLeft, scrollTop } = $("board");
    // Another board starts in full view.
    if (drawing.getAttribute("viewBox") !== this.#drawing?.getAttribute("viewBox"))
      this.#factor = 1;
    this.#drawing = drawing;
    $("board").replaceChildren(drawing);
    $("zoom").hidden = !hasCells;
    this.#fit();
    $("board").scrollTo(scrollLeft, scrollTop);
  }

  /** Scrolls to where the play is, unless some of it is in view. */
  follow() {
    if (this.#factor === 1) return;
    const frame = $("board").getBoundingClientRect();
    const offsets = this.#inPlay().map((cell) => {
      const { x, y, width, height } = cell.getBoundingClientRect();
      return [
        x + width / 2 - frame.x - frame.width / 2,
        y + height / 2 - frame.y - frame.height / 2,
      ];
    });
    const isInView = ([x, y]) =>
      Math.abs(x) < 0.45 * frame.width && Math.abs(y) < 0.45 * frame.height;
    if (offsets.length && !offsets.some(isInView)) $("board").scrollBy(...offsets[0]);
  }

  #inPlay() {
    const marks = [".target", ".moved", "[data-piece]"];
    return (
      marks.map((mark) => [...$("board").querySelectorAll(mark)]).find((all) => all.length) ?? []
    );
  }

  #change(factor) {
    const board = $("board");
    const grown = factor / this.#factor;
    const left = (board.scrollLeft + board.clientWidth / 2) * grown - board.clientWidth / 2;
    const top = (board.scrollTop + board.clientHeight / 2) * grown - board.clientHeight / 2;
    this.#factor = factor < 1.01 ? 1 : factor;
    this.#fit();
    board.scrollTo(left, top);
    this.follow();
  }

  #fit() {
    const { width, height } = this.#drawing.viewBox.baseVal;
    const board = $("board");
    board.style.setProperty("--shape", width / height);
    const frame = board.getBoundingClientRect();
    const whole = Math.min(frame.width / width, frame.height / height);
    const scale = Math.min(whole * this.#factor, LARGEST);
    Object.assign(this.#drawing.style, {
      width: `${width * scale}px`,
      height: `${height * scale}px`,
    });
    board.classList.toggle("zoomed", this.#factor > 1);
    $("zoom-in").disabled = scale === LARGEST;
    $("zoom-out").disabled = this.#factor === 1;
  }
}
