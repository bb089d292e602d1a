// The number of players, who starts, and the game's options. Changing one starts a new game.
// The text decides, except where a setting is marked as overriding it.
import { $, html, refill, spaced } from "../../table/page/dom.js";
import { call } from "./api.js";

let drawn = null;

export function drawSettings(match, complain) {
  const { game, settings } = match.view;
  const names = game.players.map((player) => player.name);
  $("seed").textContent = match.keepsSecrets ? "" : `Seed ${match.here.seed}`;
  const outline = JSON.stringify([game.counts, game.count, names, game.options, settings]);
  if (outline === drawn) return;
  drawn = outline;

  async function setOption({ name, value: before }, control) {
    const options = { ...settings.options, [name]: control.value };
    const answer = await call("allows", { ...match.here, settings: { ...settings, options } });
    if (!answer.error) return match.configure({ options });
    control.value = before;
    const { message = answer.error, hint } = answer.problems?.[0] ?? {};
    return complain({ error: hint ? `${message}: ${hint}` : message });
  }

  /** A line under a setting that overrides the text, with the way back. */
  function override(name, usual, changes) {
    const attributes = { onclick: () => match.configure(changes), "data-key": `usual ${name}` };
    const button = html(
      "button",
      { ...attributes, "aria-label": `Use the text's ${name}` },
      "Use that",
    );
    return html("p", { class: "override" }, `The text has ${usual}.`, button);
  }

  function optionFields(option) {
    const { [option.name]: chosen, ...others } = settings.options;
    const control = option.choices.length ? menu(option.choices, option.value) : box(option);
    return [
      field(spaced(option.name), control, () => setOption(option, control), option.about),
      chosen !== undefined && override(spaced(option.name), option.default, { options: others }),
    ];
  }

  const count = menu(game.counts.map(String), String(names.length));
  const first = menu(["", ...names], settings.first ?? "");
  first.firstChild.textContent = "as usual";
  refill($("settings"), [
    game.counts.length > 1 &&
      field("players", count, () => match.configure({ players: Number(count.value) })),
    settings.players && override("players", game.count, { players: null }),
    names.length > 1 &&
      field("first", first, () => match.configure({ first: first.value || null })),
    ...game.options.flatMap(optionFields),
  ]);
}

function menu(values, chosen) {
  const select = html(
    "select",
    {},
    values.map((value) => html("option", { value }, value)),
  );
  select.value = chosen;
  return select;
}

const box = ({ value, range }) =>
  html("input", { value, ...(range && { type: "number", min: range[0], max: range[1] }) });

function field(name, control, onchange, title) {
  Object.assign(control, { onchange, ariaLabel: name }).dataset.key = name;
  return html("label", { title }, name, control);
}
