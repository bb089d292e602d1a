// Ways to keep what is on the table: as a record, a test in the file, a rulebook or a page.
import { cause } from "../../table/page/answers.js";
import { $, counted, download } from "../../table/page/dom.js";
import { PERSON } from "../../table/page/sitting.js";
import { call } from "./api.js";
import { notify, withdraw } from "./notice.js";

export function wireKeeping(match, editor, stem) {
  /** Calls the server about the position on show. If that fails, it says so and gives null. */
  async function ask(name, failure, fields) {
    withdraw("keeping");
    const answer = await call(name, { ...match.here, ...fields });
    if (answer.error) notify("keeping", `${failure} ${cause(answer)}`);
    return answer.error ? null : answer;
  }

  $("save-record").onclick = async () => {
    const answer = await ask("record", "No record was saved.", { moves: match.moves });
    if (answer) download(`${stem}.json`, answer.record, "application/json");
  };

  $("rulebook").onclick = async () => {
    const answer = await ask("rulebook", "No rulebook was made.", { text: editor.text });
    if (answer) download(`${stem}-rulebook.html`, answer.page, "text/html");
  };

  $("export").onclick = async () => {
    $("export").disabled = true;
    const answer = await ask("export", "No page was made.", { text: editor.text });
    $("export").disabled = false;
    if (answer) download(`${stem}.html`, answer.page, "text/html");
  };

  $("pin").onclick = async () => {
    const { text } = editor;
    const answer = await ask("pin", "No test was made.", { text });
    if (!answer || editor.text !== text) return;
    editor.replace(answer.text, { reveal: true });
    notify("pin", `Added the test \`${answer.name}\`. Save to keep it.`);
  };

  $("open-record").onclick = () => $("record-file").click();
  $("record-file").onchange = async ({ target }) => {
    const record = await target.files[0].text();
    target.value = "";
    const opened = await ask("open", "The record was not opened.", { record });
    if (!opened) return;
    if (opened.same) return replay(opened);
    const what = `This is a game of ${opened.name}, of ${counted(opened.moves.length, "move")}`;
    notify("record", `${what}, played by other rules than those in the editor.`, {
      "Put its rules in the editor": async () => {
        editor.replace(opened.rules);
        await match.setRules(opened.rules);
        replay(opened);
      },
      "Replay it by mine": () => replay(opened),
      Cancel: () => {},
    });
  };

  async function replay({ name, rules, settings, seed, moves }) {
    const known = match.view.game.players.length;
    const game = { name, playedBy: rules, settings, seed, line: moves };
    if ((await match.load(game, "a record was opened")).error) return;
    await match.seat((seat) => (seat < known ? match.sitter(seat) : PERSON));
    const bots = match.view.game.players.filter((_, seat) => match.sitter(seat) !== PERSON);
    if (!bots.length || match.view.position.ending) return;
    const names = bots.map((player) => player.name).join(" and ");
    notify(
      "record",
      `The game is paused. A record does not say who played, so a bot still has ${names}.`,
      {
        "Seat people": () => match.seat(() => PERSON),
        Dismiss: () => {},
      },
    );
  }
}
