// Ways to keep what is on the table: as a record, as a test in the file, or as a rulebook.
import { call } from "./api.js";
import { $, download } from "./dom.js";
import { notify } from "./notice.js";

export function wireKeeping(match, editor, table, stem) {
  /** Calls the server about the position on show, and passes on an answer that is no error. */
  async function ask(name, fields, use) {
    if (!match.view) return;
    const answer = await call(name, { ...match.here, ...fields() });
    if (answer.error) table.complain(answer);
    else await use(answer);
  }

  $("save-record").onclick = () =>
    ask("record", () => ({ moves: match.moves }), ({ record }) => {
      download(`${stem}.json`, record, "application/json");
    });

  $("rulebook").onclick = () =>
    ask("rulebook", () => ({}), ({ page }) => download(`${stem}-rulebook.html`, page, "text/html"));

  $("pin").onclick = () => {
    const { text } = editor;
    ask("pin", () => ({ text }), (answer) => {
      if (editor.text !== text) return;
      editor.replace(answer.text, { reveal: true });
      notify("pin", `Added the test \`${answer.name}\`. Save to keep it.`);
    });
  };

  $("open-record").onclick = () => $("record-file").click();
  $("record-file").onchange = async ({ target }) => {
    const record = await target.files[0].text();
    target.value = "";
    ask("open", () => ({ record }), (opened) => {
      if (opened.rules === null) return match.load(opened);
      return notify("record", "This game was played by other rules than those in the editor.", {
        "Replay it by mine": () => match.load(opened),
        "Put its rules in the editor": async () => {
          editor.replace(opened.rules);
          await match.setRules(opened.rules, () => true);
          match.load(opened);
        },
        Cancel: () => {},
      });
    });
  };
}
