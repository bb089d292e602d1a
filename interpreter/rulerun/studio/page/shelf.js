// The list of games and texts that were set aside, or that other tabs have.
import { $, counted, html, refill } from "../../table/page/dom.js";
import { includes, wholeLine } from "../../table/page/sitting.js";

const WHEN = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

export function wireShelf(store, sitting, match, editor) {
  /** Each is listed once, and not while it is in the editor or on the table. */
  function* items() {
    const [games, texts] = [[sitting.game], new Set([editor.text])];
    for (const { id, kind, time, why, draft, game } of store.entries) {
      if (id === sitting.id) continue;
      const origin = kind === "sitting" ? "From another tab" : `Set aside when ${why}`;
      const note = `${origin}, ${WHEN.format(time)}`;
      if (draft && !texts.has(draft.text)) {
        texts.add(draft.text);
        const title = textTitle(draft.text, editor.text);
        yield item(`text ${id}`, title, note, () => editor.replace(draft.text, { reveal: true }));
      }
      if (game && !games.some((listed) => includes(listed, game))) {
        games.push(game);
        const title = `${game.name}, ${counted(wholeLine(game).length, "move")}`;
        yield item(`game ${id}`, title, note, () => match.bringBack(game));
      }
    }
  }

  let drawn = null;
  function draw() {
    const listed = [...items()];
    // Drawing it again at every move would take a button from under the pointer.
    const outline = listed.map(({ outerHTML }) => outerHTML).join();
    if (outline !== drawn) refill($("shelf"), listed);
    drawn = outline;
    $("shelf-count").textContent = listed.length;
    $("set-aside").hidden = !listed.length;
  }

  store.addEventListener("change", draw);
  sitting.addEventListener("change", draw);
  addEventListener("focus", () => store.refresh());
  draw();
}

/** Texts are told apart by the first line in which they differ from the editor's. */
function textTitle(text, present) {
  const [lines, others] = [text, present].map((each) => each.trimEnd().split("\n"));
  const at = lines.findIndex((line, index) => line !== others[index]);
  const sample = at < 0 ? "" : `; line ${at + 1} is “${lines[at].trim().slice(0, 50)}”`;
  return `Text of ${counted(lines.length, "line")}${sample}`;
}

function item(key, title, note, onclick) {
  const button = html("button", { "data-key": key, title: "Bring it back", onclick }, title);
  button.append(html("small", {}, note));
  return html("li", {}, button);
}
