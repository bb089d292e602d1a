// Opens the file and joins the parts of the page.
import { call } from "./api.js";
import { $, showPane } from "./dom.js";
import { Editor } from "./editor.js";
import { OpenFile, openingText } from "./file.js";
import { drawHistory, wireHistory } from "./history.js";
import { wireKeeping } from "./keeping.js";
import { Match } from "./match.js";
import { notify } from "./notice.js";
import { wirePlaytest } from "./playtest.js";
import { drawSeats } from "./seats.js";
import { drawSettings } from "./settings.js";
import { Table } from "./table.js";

const TYPING_PAUSE = 60; // milliseconds
const CHECK_PAUSE = 300;

function open(disk) {
  let timer;
  const editor = new Editor(disk.name, openingText(disk), disk.keywords, () => {
    file.edited();
    clearTimeout(timer);
    timer = setTimeout(tryRules, TYPING_PAUSE);
  });
  const match = new Match(disk.settings, disk.seed);
  const table = new Table(match, editor);
  const file = new OpenFile(disk, editor, tryRules);

  async function tryRules() {
    const { text } = editor;
    const isCurrent = () => editor.text === text;
    const answer = await match.setRules(text, isCurrent);
    if (!answer || !isCurrent()) return;
    if (answer.error && !match.view) await match.setRules(disk.text, () => text !== disk.text);
    $("stale").hidden = !answer.error;
    $("stale").textContent = match.view
      ? "The rules have an error. This is the last game that worked."
      : "The rules have an error. The game appears when it is mended.";
    if (answer.error && !answer.problems) table.complain(answer);
    if (answer.problems?.length) {
      editor.setProblems(answer.problems);
      return;
    }
    // The checker's warnings can wait, so that they never hold up the board during typing.
    await new Promise((resolve) => setTimeout(resolve, CHECK_PAUSE));
    const checked = isCurrent() && (await call("check", { text }));
    if (isCurrent()) editor.setProblems(checked.problems ?? []);
  }

  match.addEventListener("change", () => {
    $("play").classList.remove("empty");
    editor.setParents(match.view.game.parents);
    drawSeats(match);
    drawSettings(match, (answer) => table.complain(answer));
    drawHistory(match);
  });
  wireHistory(match);
  wirePlaytest(match, editor);
  wireKeeping(match, editor, table, disk.name.replace(/\.game$/, ""));
  $("save").onclick = () => file.save();
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    file.save();
  });
  for (const button of $("panes").children) button.onclick = () => showPane(button.dataset.pane);
  tryRules();
}

const disk = await call("file");
if (disk.error) notify("disk", disk.error, { "Try again": () => location.reload() });
else open(disk);
