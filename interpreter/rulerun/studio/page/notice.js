// The strip under the header, for what needs a decision or concerns the whole page.
import { $, html, prose } from "../../table/page/dom.js";

const shown = new Map(); // each topic has a line of its own, so that none hides a question

/** `choices` maps each button's label to what it does. */
export function notify(about, text, choices = { Dismiss: () => {} }) {
  withdraw(about);
  const buttons = Object.entries(choices).map(([label, act]) => {
    const onclick = () => {
      withdraw(about);
      act();
    };
    return html("button", { onclick }, label);
  });
  shown.set(about, html("div", { "data-text": text }, html("span", {}, prose(text)), buttons));
  $("notice").append(shown.get(about));
  $("notice").hidden = false;
}

export const isNotified = (about, text) => shown.get(about)?.dataset.text === text;

export function withdraw(about) {
  shown.get(about)?.remove();
  shown.delete(about);
  $("notice").hidden = !shown.size;
}
