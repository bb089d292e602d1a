// The strip under the header, for what needs a decision or concerns the whole page.
import { $, html, prose } from "./dom.js";

let topic = null;

/** `choices` maps each button's label to what it does. */
export function notify(about, text, choices = { Dismiss: () => {} }) {
  topic = about;
  const buttons = Object.entries(choices).map(([label, act]) => {
    const onclick = () => {
      withdraw(about);
      act();
    };
    return html("button", { onclick }, label);
  });
  $("notice").replaceChildren(html("span", {}, prose(text)), ...buttons);
  $("notice").hidden = false;
}

export const isNotified = (about) => topic === about;

export function withdraw(about) {
  if (!isNotified(about)) return;
  topic = null;
  $("notice").hidden = true;
}
