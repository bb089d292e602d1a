// The editor for the open file, and a read-only one for the files that it extends.
import { $, html, prose, refill } from "../../table/page/dom.js";
import { showPane } from "./panes.js";
import * as cm from "../vendor/codemirror.min.js";
import { call } from "./api.js";
import { complete } from "./completion.js";
import { ruleLanguage } from "./language.js";

const LARGE_CUT = 40; // characters

const setCited = cm.StateEffect.define();
const citedMark = cm.Decoration.mark({ class: "cited" });
const cited = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(marks, transaction) {
    const effect = transaction.effects.find((each) => each.is(setCited));
    if (effect) return cm.Decoration.set(effect.value);
    return transaction.docChanged ? cm.Decoration.none : marks;
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

async function explain(view, offset) {
  const found = await call("hover", { text: view.state.doc.toString(), offset });
  if (!found.title) return null;
  const dom = html("div", { class: "explained" }, html("code", {}, found.title));
  dom.append(...prose(found.about ?? ""));
  return { pos: found.from, end: found.to, create: () => ({ dom }) };
}

function newView(parent, label, language, doc, more) {
  const extensions = [
    more,
    language,
    cited,
    cm.lineNumbers(),
    cm.EditorView.lineWrapping,
    cm.drawSelection(),
    cm.highlightSpecialChars(),
    cm.highlightSelectionMatches(),
    cm.syntaxHighlighting(cm.classHighlighter),
    cm.keymap.of([...cm.defaultKeymap, ...cm.searchKeymap]),
    cm.EditorView.theme({}, { dark: true }),
    cm.EditorView.contentAttributes.of({ "aria-label": label }),
  ];
  return new cm.EditorView({ parent, doc, extensions });
}

/** The text before an edit, if that was made by the studio or cut much, and otherwise null. */
function lostBy({ changes, transactions, startState }) {
  let cut = 0;
  changes.iterChangedRanges((from, to) => (cut += to - from));
  const isReplaced = transactions.some((each) => each.isUserEvent("replace"));
  return isReplaced || cut >= LARGE_CUT ? startState.doc.toString() : null;
}

/** Where a rule now stands, since the text may have changed. Empty if the rule is gone. */
function find({ from, quote }, doc) {
  const plain = (text) => text.replace(/[^\S\n]/g, " ");
  const [text, wanted] = [plain(doc.toString()), plain(quote)];
  const found = [text.indexOf(wanted, from), text.lastIndexOf(wanted, from)].filter(
    (at) => at >= 0,
  );
  const [start] = found.sort((one, other) => Math.abs(one - from) - Math.abs(other - from));
  return start === undefined ? [] : [start, start + wanted.length];
}

/** Fires `edit`, whose `detail` is the text before it if much of that is gone. */
export class Editor extends EventTarget {
  #name;
  #own;
  #other;
  #parents = [];
  #showing;

  constructor(name, text, keywords) {
    super();
    const language = ruleLanguage(keywords);
    const tab = { key: "Tab", run: cm.acceptCompletion };
    this.#name = this.#showing = name;
    this.#own = newView($("editor"), "Rules. Escape, then Tab, leaves them.", language, text, [
      cm.history(),
      cm.bracketMatching(),
      cm.highlightActiveLine(),
      cm.lintGutter(),
      cm.autocompletion({ override: [complete], icons: false }),
      cm.hoverTooltip(explain),
      cm.keymap.of([tab, cm.indentWithTab, ...cm.historyKeymap, ...cm.lintKeymap]),
      cm.EditorView.updateListener.of((update) => {
        if (update.docChanged)
          this.dispatchEvent(new CustomEvent("edit", { detail: lostBy(update) }));
      }),
    ]);
    const readOnly = cm.EditorState.readOnly.of(true);
    this.#other = newView($("parent"), "Inherited rules", language, "", readOnly);
    this.#drawTabs();
  }

  get text() {
    return this.#own.state.doc.toString();
  }

  /** Changes only what differs, so that the cursor stays and the change can be undone. */
  replace(text, { reveal = false } = {}) {
    const old = this.text;
    if (text === old) return;
    const most = Math.min(old.length, text.length);
    let [from, tail] = [0, 0];
    while (from < most && old[from] === text[from]) from += 1;
    while (tail < most - from && old.at(-1 - tail) === text.at(-1 - tail)) tail += 1;
    const insert = text.slice(from, text.length - tail);
    this.#own.dispatch({ changes: { from, to: old.length - tail, insert }, userEvent: "replace" });
    if (reveal) this.cite({ file: this.#name, from, quote: insert });
  }

  setParents(parents) {
    if (JSON.stringify(parents) === JSON.stringify(this.#parents)) return;
    this.#parents = parents;
    this.#open(this.#showing);
  }

  setProblems(problems) {
    const length = this.#own.state.doc.length;
    const marks = problems
      .filter((problem) => problem.file === this.#name)
      .map(({ from, to, severity, message, hint }) => ({
        from: Math.min(from, length),
        to: Math.min(to, length),
        severity,
        message: hint ? `${message}\n${hint}` : message,
      }));
    this.#own.dispatch(cm.setDiagnostics(this.#own.state, marks));
    // The list takes its room from the editor, where it must not cover the line being typed.
    const { head } = this.#own.state.selection.main;
    const [cursor, frame] = [this.#own.coordsAtPos(head), $("editor").getBoundingClientRect()];
    const isInView = this.#own.hasFocus && cursor?.top >= frame.top && cursor.top < frame.bottom;
    $("problems").replaceChildren(...problems.map((problem) => this.#problemItem(problem)));
    if (isInView) this.#own.dispatch({ effects: cm.EditorView.scrollIntoView(head) });
  }

  /** Highlights a rule and scrolls to it; with none, takes the highlight away. Says where. */
  cite(place) {
    for (const view of [this.#own, this.#other]) view.dispatch({ effects: setCited.of([]) });
    if (!place) return undefined;
    const view = this.#open(place.file);
    const [from, to] = find(place, view.state.doc);
    if (from === undefined) return undefined;
    const marks = from < to ? [citedMark.range(from, to)] : [];
    const scroll = cm.EditorView.scrollIntoView(from, { y: "center" });
    view.dispatch({ effects: [setCited.of(marks), scroll] });
    return from;
  }

  /** Takes the reader, and the cursor, to a rule. */
  visit(place) {
    showPane("rules");
    const anchor = this.cite(place);
    const view = this.#showing === this.#name ? this.#own : this.#other;
    if (anchor !== undefined) view.dispatch({ selection: { anchor } });
    view.focus();
  }

  #open(name) {
    const parent = this.#parents.find((each) => each.name === name);
    this.#showing = parent ? name : this.#name;
    $("editor").hidden = Boolean(parent);
    $("parent").hidden = !parent;
    this.#drawTabs();
    if (!parent) return this.#own;
    const { doc } = this.#other.state;
    if (doc.toString() !== parent.text) {
      this.#other.dispatch({ changes: { from: 0, to: doc.length, insert: parent.text } });
    }
    return this.#other;
  }

  #drawTabs() {
    const tabs = [this.#name, ...this.#parents.map((parent) => parent.name)].map((name, index) => {
      const label = index ? `${name.split(/[\\/]/).at(-1)} (read-only)` : name;
      const pressed = { "aria-pressed": name === this.#showing, "data-key": name };
      return html("button", { ...pressed, title: name, onclick: () => this.#open(name) }, label);
    });
    refill($("files"), tabs);
  }

  #problemItem(problem) {
    const where = problem.file === this.#name ? "line" : `${problem.file}, line`;
    const button = html(
      "button",
      { class: problem.severity, onclick: () => this.visit(problem) },
      html("b", {}, `${problem.severity}, ${where} ${problem.line}`),
      prose(problem.message),
      problem.hint && html("small", {}, prose(problem.hint)),
    );
    return html("li", {}, button);
  }
}
