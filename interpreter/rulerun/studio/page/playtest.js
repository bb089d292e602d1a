// Plays the edited rules against the saved ones, and says which texts the figures are of.
import { cause, sleep } from "../../table/page/answers.js";
import { $, html, prose, refill } from "../../table/page/dom.js";
import { showPane } from "./panes.js";
import { call } from "./api.js";
import { figures } from "./figures.js";

const ASK_EVERY = 200; // milliseconds
const PLAYTESTERS = { random: "at random", "mcts:100": "by bots" };

const line = (...parts) =>
  html(
    "p",
    {},
    parts.flatMap((part) => (part?.split ? prose(part) : part)),
  );

export function wirePlaytest(sitting, file, match, editor) {
  let runs = 0;
  const note = (changes) => sitting.change({ playtest: { ...sitting.playtest, ...changes } });

  async function start() {
    const [run, { settings }] = [++runs, match.here];
    const seed = match.view?.game.secrets ? "1" : match.here.seed; // it is shown with the figures
    const asked = { seed, games: Number($("games").value), playtester: $("playtester").value };
    showPane("rules");
    sitting.change({ playtest: { ...asked, isOpen: true } });
    const answer = await call("playtest", { ...asked, settings, text: editor.text });
    if (run !== runs) return;
    const { id, versions, broken } = answer;
    note(answer.error ? { outcome: { error: cause(answer) } } : { id, versions, broken });
    follow();
  }

  async function follow() {
    const run = runs;
    while (!sitting.playtest.outcome) {
      const { done, total, outcome } = await call("progress", {
        id: sitting.playtest.id ?? "none",
      });
      if (run !== runs) return;
      if (done) Object.assign($("progress"), { max: total, value: done });
      if (outcome?.rule) editor.cite(outcome.rule);
      if (outcome) note({ outcome });
      else await sleep(ASK_EVERY);
    }
  }

  function cancel() {
    const { id, outcome } = sitting.playtest;
    if (outcome) return;
    runs += 1;
    note({ outcome: { error: "Cancelled." } });
    if (id) call("cancel", { id });
  }

  /** What a playtested text is now, since it may have been edited or saved over. */
  function standing({ text, fingerprint }) {
    const [isEdited, isSaved] = [text === editor.text, text === file.disk.text];
    if (!isEdited) return isSaved ? "the saved file" : "an earlier text";
    const words = isSaved ? "the saved file, which is in the editor" : "the text in the editor";
    const hasChanged = sitting.game.rules === text && match.view?.game.fingerprint !== fingerprint;
    return hasChanged && match.view ? `${words}, before a setting or a parent changed` : words;
  }

  function provenance({ versions, broken, games, playtester, seed }) {
    const lines = versions.map((version) => {
      const { label, text, settings } = version;
      const onclick = () => editor.replace(text, { reveal: true });
      const isGone = text !== editor.text && text !== file.disk.text;
      return line(
        html("b", { class: label }, versions.length > 1 ? label : "Played"),
        `: ${standing(version)}; ${settings.join(", ")}. `,
        isGone && html("button", { onclick, "data-key": label }, "Put it in the editor"),
      );
    });
    const each = versions.length > 1 ? " of each" : "";
    const lone = broken
      ? `The saved file was not played, as it had an error on line ${broken.line}: ${broken.message}.`
      : "Edit the rules to compare.";
    const how = `${games.toLocaleString("en")} games${each} ${PLAYTESTERS[playtester]}, from seed ${seed}.`;
    return [...lines, line(versions.length > 1 ? how : `${how} ${lone}`)];
  }

  let drawn = {};
  function draw() {
    const { playtest } = sitting;
    $("playtest").hidden = !playtest?.isOpen;
    if (!playtest?.isOpen) return;
    const { versions, outcome } = playtest;
    const standings = versions?.map(standing).join();
    if (playtest === drawn.playtest && standings === drawn.standings) return;
    drawn = { playtest, standings };
    $("run").hidden = !outcome;
    $("cancel").hidden = $("progress").hidden = Boolean(outcome);
    if (outcome) $("progress").removeAttribute("value");
    refill($("provenance"), versions ? provenance(playtest) : []);
    const { comparison, error } = outcome ?? {};
    refill($("findings"), comparison ? figures(comparison) : [error && line(error)]);
  }

  $("open-playtest").onclick = $("run").onclick = start;
  $("cancel").onclick = cancel;
  $("close-playtest").onclick = () => {
    cancel();
    note({ isOpen: false });
  };
  // Bots take thousands of times longer over a game.
  $("playtester").onchange = ({ target }) => {
    $("games").value = target.value === "random" ? "20000" : "200";
  };
  sitting.addEventListener("change", draw);
  draw();
  if (!sitting.playtest) return;
  $("games").value = sitting.playtest.games;
  $("playtester").value = sitting.playtest.playtester;
  follow();
}
