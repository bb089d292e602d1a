// Highlighting for rule files: YAML's keys, with the rule language in their values.
import { StreamLanguage } from "../vendor/codemirror.min.js";

const KEY = /^[\p{L}\p{N}_][^:#"{}[\]]*?(?=:(\s|$))/u;
const FLOW_KEY = /^[\p{L}\p{N}_][^:#"{}[\],]*?(?=:(\s|$))/u;
const WORD = /^[\p{L}_][\p{L}\p{M}\p{N}_]*/u;
const FREE_TEXT = new Set(["about", "name", "source"]);

export function ruleLanguage(keywords) {
  const reserved = new Set(keywords);
  return StreamLanguage.define({
    languageData: { commentTokens: { line: "#" } },
    // `owner` is the indentation of the last key, which a `|` block has to exceed.
    startState: () => ({ owner: 0, inBlock: false, isText: false, expectsKey: true, depth: 0 }),
    token(stream, state) {
      if (stream.sol()) startLine(stream, state);
      if (stream.eatSpace()) return null;
      if (stream.match(/^#.*/)) return "comment";
      if (state.expectsKey && stream.match("- ")) return "punctuation";
      const key = state.expectsKey && stream.match(state.depth ? FLOW_KEY : KEY);
      state.expectsKey = false;
      if (key) return readKey(stream, state, key[0]);
      if (!state.inBlock && stream.match(/^[|>][-+\d]*(?=\s*(#|$))/)) {
        state.inBlock = true;
        return "punctuation";
      }
      if (stream.match(/^"[^"]*"?/)) return "string";
      if (state.isText && stream.match(state.depth ? /^[^:,}]+/ : /^[^:](?:(?! #).)*/)) {
        return "string";
      }
      if (stream.match(/^\d+/)) return "number";
      const word = stream.match(WORD);
      if (word) return reserved.has(word[0]) ? "keyword" : null;
      return readSign(stream.next(), state);
    },
  });
}

function startLine(stream, state) {
  if (stream.indentation() > state.owner && state.inBlock) return;
  if (!stream.string.trim()) return;
  Object.assign(state, { inBlock: false, isText: false, expectsKey: true, depth: 0 });
}

function readKey(stream, state, key) {
  if (!state.depth) state.owner = stream.column();
  state.isText = FREE_TEXT.has(key);
  return stream.column() === 0 ? "heading" : "propertyName";
}

function readSign(sign, state) {
  if (sign === "{") state.depth += 1;
  if (sign === "}" && state.depth) state.depth -= 1;
  if (state.depth && "{,".includes(sign)) Object.assign(state, { expectsKey: true, isText: false });
  return "punctuation";
}
