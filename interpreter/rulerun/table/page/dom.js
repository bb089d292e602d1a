// Making elements. Strings only ever become text nodes, so a rule file cannot inject markup.

export const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** One of the host's drawings. */
export const picture = (svg) =>
  document.adoptNode(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);

/** A drawing that only repeats the words beside it. */
export const icon = (svg) => fill(picture(svg), { "aria-hidden": true }, []);

/** A message, with what it has between backticks set as code. */
export const prose = (text) =>
  text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

export const spaced = (name) => name.replaceAll("_", " ");

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Replaces an element's children. The keyboard stays on the one with the same `data-key`. */
export function refill(parent, children) {
  const hadFocus = parent.contains(document.activeElement);
  const key = document.activeElement?.dataset.key;
  parent.replaceChildren(...children.filter(Boolean));
  if (!hadFocus) return;
  const keyed = [...parent.querySelectorAll("[data-key]")];
  const heir = keyed.find((element) => element.dataset.key === key) ?? keyed[0] ?? parent;
  heir.focus({ preventScroll: true });
}

export function download(name, text, type) {
  const address = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
