// The source: its text, the marks and the list of its problems, and the line of a traced step.

import { history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField, type Text } from "@codemirror/state";
import type { DecorationSet, ViewUpdate } from "@codemirror/view";
import { Decoration, EditorView, highlightActiveLine, keymap } from "@codemirror/view";
import type { Diagnostic } from "../src/api.ts";
import { codeView } from "./code.ts";
import { byId, clamp, element, shortened } from "./dom.ts";

export const FILE_NAME = "shader";

const setStep = StateEffect.define<DecorationSet>();

const stepField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setStep))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

/** The compiler counts columns in bytes of UTF-8, and #line can name a line that is not there. */
function offsetOf(text: Text, line: number, column: number): number {
  const { from, text: content } = text.line(clamp(line, 1, text.lines));
  const bytes = new Uint8Array(Math.max(column - 1, 0));
  return from + new TextEncoder().encodeInto(content, bytes).read;
}

function rangeOf(text: Text, diagnostic: Diagnostic): { from: number; to: number } | undefined {
  const { file, line, column = 1, end_line = 0, end_column = 1 } = diagnostic;
  if (file !== FILE_NAME || line === undefined) return undefined;
  const from = offsetOf(text, line, column);
  return { from, to: Math.max(from, offsetOf(text, end_line, end_column)) };
}

function describe({ message, notes }: Diagnostic): string {
  return shortened([message, ...notes.map((note) => note.message)].join("; "));
}

/** Whether pasted text has taken the place of all that there was. */
function pastesWhole({ transactions, startState }: ViewUpdate): boolean {
  const { from, to } = startState.selection.main;
  const isPaste = transactions.some((each) => each.isUserEvent("input.paste"));
  return isPaste && to - from === startState.doc.length;
}

export class Editor {
  readonly #view: EditorView;
  readonly #problems = byId("problems", HTMLUListElement);

  constructor(text: string, onChange: (isPastedWhole: boolean) => void) {
    this.#view = new EditorView({
      parent: byId("editor", HTMLDivElement),
      doc: text,
      extensions: [
        codeView("Shader source"),
        history(),
        lintGutter(),
        bracketMatching(),
        highlightActiveLine(),
        indentOnInput(),
        indentUnit.of("    "),
        stepField,
        keymap.of([...historyKeymap, ...lintKeymap, indentWithTab]),
        EditorView.updateListener.of(
          (update) => update.docChanged && onChange(pastesWhole(update)),
        ),
      ],
    });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** One undo brings the old text back. */
  replace(text: string): void {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
  }

  showProblems(diagnostics: Diagnostic[]): void {
    const { state } = this.#view;
    const marks = diagnostics.flatMap((diagnostic) => {
      const range = rangeOf(state.doc, diagnostic);
      const severity = diagnostic.severity === "note" ? "info" : diagnostic.severity;
      return range ? [{ ...range, severity, message: describe(diagnostic) } as const] : [];
    });
    this.#view.dispatch(setDiagnostics(state, marks));
    this.#problems.replaceChildren(...diagnostics.map((each) => this.#problemRow(each)));
  }

  /** Marks a line and writes under it. With no line, removes the mark. */
  showStep(line?: number, text = ""): void {
    const { doc } = this.#view.state;
    if (!line || line > doc.lines) {
      this.#view.dispatch({ effects: setStep.of(Decoration.none) });
      return;
    }
    const { from } = doc.line(line);
    const attributes = text ? { "data-step": text } : {};
    const mark = Decoration.line({ class: "cm-traced", attributes });
    const scroll = EditorView.scrollIntoView(from, { yMargin: 80 });
    this.#view.dispatch({ effects: [setStep.of(Decoration.set(mark.range(from))), scroll] });
  }

  #problemRow(diagnostic: Diagnostic): HTMLElement {
    const { severity, line } = diagnostic;
    const heading = element("span", severity, line ? `line ${line}: ${severity}` : severity);
    const button = element("button", "", heading, " ", describe(diagnostic));
    button.onclick = () => {
      const range = rangeOf(this.#view.state.doc, diagnostic);
      if (range)
        this.#view.dispatch({
          selection: { anchor: range.from, head: range.to },
          scrollIntoView: true,
        });
      this.#view.focus();
    };
    return element("li", "", button);
  }
}
