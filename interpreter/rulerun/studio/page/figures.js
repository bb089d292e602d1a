// A playtest's figures as a table, with a bar for each.
import { html, prose, shape } from "../../table/page/dom.js";

const line = (text) => html("p", {}, prose(text));

export function figures({ labels, measures, findings }) {
  const heads = ["", "", ...labels];
  if (labels.length > 1) heads.push("change");
  const table = html(
    "table",
    {},
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        heads.map((head) => html("th", { scope: "col" }, head)),
      ),
    ),
    html(
      "tbody",
      {},
      measures.map((measure) => row(measure, labels)),
    ),
  );
  const key = "White lines span 95% intervals.";
  const more = labels.length > 1 ? "A change is given only where chance does not explain it." : "";
  // Where there are changes, the table already says all that the findings would.
  const isChanged = measures.some(({ values }) => values[1]?.differs);
  return [...(isChanged ? [] : findings.map(line)), table, line(`${key} ${more}`)];
}

function row({ name, kind, values }, labels) {
  const write = (number) =>
    kind === "share" ? `${(100 * number).toFixed(1)}%` : number.toFixed(1);
  const cells = values.map((each) => html("td", {}, each ? write(each.value) : "–"));
  const [before, after] = values;
  if (values.length > 1) {
    const change = before && after?.differs ? after.value - before.value : 0;
    cells.push(
      html("td", {}, change ? `${change > 0 ? "▲" : "▼"} ${write(Math.abs(change))}` : "–"),
    );
  }
  const ends = values.filter(Boolean).flatMap((each) => [each.value, each.low, each.high]);
  const [least, most] = [Math.min(0, ...ends), kind === "share" ? 1 : Math.max(1, ...ends)];
  const along = (number) => (100 * (number - least)) / (most - least);
  const bars = values.flatMap((each, index) =>
    each ? bar(each, along, index, labels[index]) : [],
  );
  return html(
    "tr",
    { class: after?.differs ? "differs" : null },
    html("th", { scope: "row" }, prose(name)),
    html("td", { class: "plot" }, shape("svg", { "aria-hidden": true }, bars)),
    cells,
  );
}

function bar({ value, low, high }, along, index, label) {
  const y = 2 + 11 * index;
  const [x, width] = [along(Math.min(0, value)), Math.abs(along(value) - along(0))];
  const span = { x1: `${along(low)}%`, x2: `${along(high)}%`, y1: y + 4.5, y2: y + 4.5 };
  return [
    shape("rect", { class: label, x: `${x}%`, y, width: `${width}%`, height: 9, rx: 2 }),
    low !== null && shape("line", span),
  ];
}
