// Completes the name at the cursor.
import { html, prose } from "../../table/page/dom.js";
import { call } from "./api.js";

const WORD = /^[\p{L}\p{M}\p{N}_]*/u;

const restOfWord = (state, at) => WORD.exec(state.sliceDoc(at, state.doc.lineAt(at).to))[0];

/** Replaces the whole word, also the part of it that follows the cursor. */
function apply(view, { label }, from, to) {
  view.dispatch({
    changes: { from, to: to + restOfWord(view.state, to).length, insert: label },
    selection: { anchor: from + label.length },
    userEvent: "input.complete",
  });
}

export async function complete(context) {
  const { state, pos, explicit } = context;
  // Unasked, it keeps out of the middle of a word, where Enter would then take the rest away.
  if (!explicit && (!context.matchBefore(/[\p{L}_]/u) || restOfWord(state, pos))) return null;
  const found = await call("complete", { text: state.doc.toString(), offset: pos });
  if (!found.options?.length) return null;
  const options = found.options.map(({ info, boost, ...option }) => ({
    ...option,
    apply,
    boost: explicit && option.label === found.closest ? 9 : boost,
    info: info && (() => html("div", {}, prose(info))),
  }));
  const typed = state.sliceDoc(found.from, pos);
  // The list closes on a name that is complete, so that Enter starts a new line.
  const isComplete = (word) => options.some(({ label }) => label === word);
  if (!explicit && isComplete(typed)) return null;
  if (explicit && found.closest && !options.some(({ label }) => label.includes(typed))) {
    const meant = options.filter(({ label }) => label === found.closest);
    return { from: found.from, options: meant, filter: false };
  }
  const validFor = (word) => WORD.exec(word)[0] === word && !isComplete(word);
  return { from: found.from, options, validFor };
}
