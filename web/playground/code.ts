// What the editor and the output have in common: CodeMirror, with GLSL's words and the page's look.

import { defaultKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const BLOCK_WORDS = "do else for if struct switch while";
const KEYWORDS = `${BLOCK_WORDS} attribute break buffer case centroid const constant continue default
  discard flat fragment highp in inout invariant layout lowp mediump noperspective out patch precise
  precision readonly return shared smooth thread uniform using varying vertex writeonly`;
const TYPES =
  /^(void|(bool|u?int|float|half|double)([234](x[234])?)?|[biud]?vec[234]|d?mat[234](x[234])?|[iu]?(sampler|image)([123]D|Cube|Buffer)\w*)$/;

function wordSet(words: string): Record<string, boolean> {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, true]));
}

const language = clike({
  name: "glsl",
  keywords: wordSet(KEYWORDS),
  blockKeywords: wordSet(BLOCK_WORDS),
  atoms: wordSet("true false"),
  types: (word: string) => TYPES.test(word),
  builtin: (word: string) => word.startsWith("gl_"),
  hooks: {
    "#": (stream: { skipToEnd(): void }) => {
      stream.skipToEnd();
      return "meta";
    },
  },
} as never);

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--keyword)" },
  { tag: [tags.typeName, tags.standard(tags.variableName)], color: "var(--type)" },
  { tag: [tags.number, tags.atom], color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
]);

const raised = { background: "var(--raised)", color: "var(--text)", borderColor: "var(--line)" };

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--code)" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--accent)" },
  ".cm-gutters": { background: "var(--pane)", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px" },
  ".cm-activeLine": { background: "#8881" },
  ".cm-tooltip, .cm-panels, .cm-button, .cm-textfield": raised,
  ".cm-traced": { background: "var(--wash)" },
  ".cm-traced[data-step]::after": {
    content: "'↳ ' attr(data-step)",
    display: "block",
    color: "var(--accent)",
  },
});

export function codeView(label: string): Extension {
  return [
    lineNumbers(),
    highlightSpecialChars(),
    StreamLanguage.define(language),
    syntaxHighlighting(colors),
    theme,
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}
