// Tries the editor's text as it is typed, and says why the game on show is not that of the text.
import { sleep } from "../../table/page/answers.js";
import { $ } from "../../table/page/dom.js";
import { call } from "./api.js";

const TYPING_PAUSE = 60; // milliseconds
const CHECK_PAUSE = 300;

export function wireRules(sitting, file, match, editor) {
  let [timer, tries] = [null, 0];

  async function tryRules() {
    const [{ text }, attempt] = [editor, ++tries];
    const isCurrent = () => attempt === tries && editor.text === text;
    const { parents } = text.includes("extends")
      ? await call("parents", { text })
      : { parents: [] };
    if (parents) editor.setParents(parents);
    const answer = await match.setRules(text, isCurrent);
    if (!answer || !isCurrent()) return;
    for (const earlier of answer.error ? [sitting.game.rules, file.disk.text] : []) {
      if (!match.view && earlier) await match.setRules(earlier);
    }
    $("stale").hidden = !answer.error;
    $("stale").textContent = answer.error ? excuse(answer) : "";
    if (answer.problems?.length) {
      if (isCurrent()) editor.setProblems(answer.problems);
      return;
    }
    // The checker's warnings can wait, so that they never hold up the board during typing.
    await sleep(CHECK_PAUSE);
    const checked = isCurrent() && (await call("check", { text }));
    if (isCurrent()) editor.setProblems(checked.problems ?? []);
  }

  function excuse({ error, problems, isOffline }) {
    const game = match.view ? "This is the last game that worked." : "";
    if (isOffline) return `This text has not been tried, as the studio is not answering. ${game}`;
    if (!problems) return `${error} ${game}`;
    const { file: name } = problems[0];
    const culprit =
      name === file.disk.name ? "The rules have" : `${name.split(/[\\/]/).at(-1)} has`;
    return `${culprit} an error. ${game || "The game appears when it is mended."}`;
  }

  editor.addEventListener("edit", () => {
    clearTimeout(timer);
    timer = setTimeout(tryRules, TYPING_PAUSE);
  });
  file.addEventListener("parents", tryRules);
  file.addEventListener("online", async () => {
    await tryRules();
    if (match.view) match.refresh(); // so that a bot takes up its move again
  });
  tryRules();
}
